#!/usr/bin/env python3
"""Packs src/isa/tables into src/isa/generated. With --check it only compares."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from emit import Emitter
from forms import FormMaker, bit_set
from indexes import Entry, check_overlaps
from layouts import Formats
from registers import Registers
from tables import Row, Signatures, TableError, Targets, Traits, read_lines, read_rows

ISA = Path(__file__).resolve().parents[2] / "src" / "isa"

# enum trait in opcode.h
BEHAVIOUR_NAMES = """loads stores moves_lds controls_cache prefetches async tensor samples traces
    branches conditional jumps calls ends waits barrier messages transcendental dot matrix
    compares crosses_lanes relative reads_scc writes_scc reads_vcc reads_m0 writes_m0 reads_exec
    writes_exec ignores_exec"""
BEHAVIOURS = set(BEHAVIOUR_NAMES.split())
OTHER_TRAITS = {"unit", "space", "bytes", "stride64", "later", "renamed", "alias"}
OTHER_TRAITS |= {"no_true16", "only_true16"}


def behaviour(traits: Traits) -> str:
    named = BEHAVIOURS & traits.keys() | ({"loads", "stores"} if "atomic" in traits else set())
    unit, space = traits["unit"].upper(), traits.get("space", "none").upper()
    rest = f"{traits.get('bytes', 0)}, {int('stride64' in traits)}"
    return f"{{{bit_set('', named)}, UNIT_{unit}, SPACE_{space}, {rest}}}"


def make_entries(rows: list[Row], maker: FormMaker) -> list[Entry]:
    """Sorted so that the entries of a mnemonic are neighbours."""
    by_mnemonic: dict[str, dict[object, Entry]] = defaultdict(dict)
    known = BEHAVIOURS | OTHER_TRAITS | maker.formats.traits
    for row in rows:
        if unknown := {text.partition("=")[0] for text, _ in row.traits} - known:
            raise row.line.error(f"no table knows the trait '{min(unknown)}'")
        for generation, members in maker.formats.targets.generations.items():
            for member in (member for member in members if member in row.codes):
                forms = tuple(maker.forms(row, member))
                if not forms:
                    raise row.line.error(f"{row.name} has no form on {member}")
                name, acts = row.names_on(member)[0], behaviour(row.traits_on(member))
                made = Entry(row.line, row.name, name, generation, row.codes[member], forms, acts)
                key = (name, generation, made.code, tuple(map(id, forms)), acts)
                by_mnemonic[row.name].setdefault(key, made).sets |= {member}
    return [entry for entries in by_mnemonic.values() for entry in merge(list(entries.values()))]


def merge(entries: list[Entry]) -> list[Entry]:
    merged: dict[object, Entry] = {}
    for entry in entries:
        key = (entry.name, entry.generation, entry.code, entry.forms, entry.behaviour)
        merged.setdefault(key, entry).sets |= entry.sets
    return list(merged.values())


def generate() -> dict[str, str]:
    targets = Targets(ISA / "tables" / "sets.txt")
    signatures = Signatures(ISA / "tables" / "signatures.txt")
    formats = Formats(ISA / "tables" / "formats.txt", targets)
    rows = list(read_rows(ISA / "tables" / "opcodes", targets, signatures))
    entries = make_entries(rows, FormMaker(formats, signatures))
    check_overlaps(entries)
    older = [name for line in read_lines(ISA / "tables" / "older.txt") for name in line.words]
    registers = Registers(ISA / "tables" / "registers.txt", targets)
    return Emitter(targets, rows, entries, older).files(registers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    check = parser.parse_args().check
    try:
        files = generate()
    except TableError as error:
        print(error, file=sys.stderr)
        return 1
    for name, text in files.items():
        path = ISA / "generated" / name
        if path.exists() and path.read_text() == text:
            continue
        if check:
            print(f"{path} is out of date: run {sys.argv[0]}", file=sys.stderr)
            return 1
        path.write_text(text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
