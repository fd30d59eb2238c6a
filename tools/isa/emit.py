"""Writes the packed tables as C. Equal things are stored once, and named by their index."""

import textwrap
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import groupby
from typing import Generic, TypeVar

from forms import Form, Item, bit_set
from indexes import NAME_SLOTS, PREFIX_BITS, Encoding, Entry, index_encodings, perfect_hash
from layouts import Bits
from registers import COUNTS, Registers
from tables import Row, Sets, Targets

Key = TypeVar("Key", bound=Hashable)
HEADER = "/* Made by tools/isa/generate.py from src/isa/tables. Do not edit. */\n"
HEADER += "/* clang-format off */\n"
SEVERAL_ROWS = 0x8000  # as in tables.h


class Pool(Generic[Key]):
    """Gives each distinct value an index."""

    def __init__(self, *first: Key) -> None:
        self.indexes = {value: index for index, value in enumerate(first)}

    def add(self, value: Key) -> int:
        return self.indexes.setdefault(value, len(self.indexes))


class Runs:
    """One array that holds many short ones."""

    def __init__(self) -> None:
        self.values: list[int] = []
        self.starts: dict[tuple[int, ...], int] = {}

    def add(self, values: Iterable[int]) -> int:
        run = tuple(values)
        if run not in self.starts:
            self.starts[run] = len(self.values)
            self.values += run
        return self.starts[run]


def bits_text(bits: Bits) -> str:
    runs = groupby(enumerate(bits), key=lambda pair: (pair[1] - pair[0], pair[1] // 32))
    pieces = [[bit for _, bit in run] for _, run in runs] or [[]]
    return "{{" + ", ".join(f"{{{min(p, default=0)}, {len(p)}}}" for p in pieces) + "}}"


def lines(declaration: str, values: Iterable[str]) -> str:
    return f"\n{declaration} = {{\n" + "".join(f"    {value},\n" for value in values) + "};\n"


def packed(declaration: str, values: Iterable[object]) -> str:
    text = " ".join(str(value).replace(" ", "") + "," for value in values)
    return f"\n{declaration} = {{\n{textwrap.fill(text, 100)}\n}};\n"


def enum(name: str, values: Iterable[str]) -> str:
    return lines(f"enum {name}", values).replace(" = {", " {", 1)


class Emitter:
    def __init__(
        self, targets: Targets, rows: list[Row], entries: list[Entry], older: list[str]
    ) -> None:
        self.targets, self.rows, self.entries = targets, rows, entries
        self.first_rows: dict[str, int] = {}
        for index, entry in enumerate(entries):
            self.first_rows.setdefault(entry.mnemonic, index)
        self.meanings: dict[str, dict[str, Sets]] = defaultdict(lambda: defaultdict(frozenset))
        for row in rows:
            for member in row.codes:
                for name in row.names_on(member):
                    self.meanings[name][row.name] |= {member}
        for name in older:
            self.meanings[name][""] = frozenset()
        self.offsets: dict[str, int] = {}
        offset = 1
        for name in sorted(self.meanings):
            self.offsets[name] = offset
            offset += len(name) + 2
        self.sets, self.behaviours, self.masks = Pool[Sets](), Pool[str](), Pool(0)
        self.layouts, self.items, self.forms = Pool[str](), Pool[Item](), Pool[str]()
        self.form_flags = Pool[str]()
        self.item_lists, self.form_lists = Runs(), Runs()
        self.known_forms: dict[int, int] = {}

    def files(self, registers: Registers) -> dict[str, str]:
        rows = self.rows_text() + self.names_text()
        rows += packed("const uint32_t opcode_sets[]", map(self.set_bits, self.sets.indexes))
        include = '#include "isa/tables.h"\n'
        return {
            "mnemonics.h": self.header("MNEMONICS", self.mnemonics_text()),
            "sets.h": self.header("SETS", self.sets_text()),
            "fields.h": self.header("FIELDS", self.fields_text()),
            "rows.c": HEADER + include + rows,
            "forms.c": HEADER + include + self.forms_text(),
            "registers.c": HEADER + include + self.registers_text(registers),
            "encodings.c": HEADER + include + self.encodings_text(),
        }

    @staticmethod
    def header(name: str, body: str) -> str:
        guard = f"ISA_GENERATED_{name}_H"
        return f"{HEADER}#ifndef {guard}\n#define {guard}\n{body}\n#endif\n"

    def set_bits(self, sets: Sets) -> str:
        return hex(sum(1 << self.targets.order.index(member) for member in sets))

    def mnemonics_text(self) -> str:
        later = {e.name: e.mnemonic for e in self.entries if e.name not in self.first_rows}
        values = [f"OP_{name.upper()}" for name in self.first_rows] + ["MNEMONIC_COUNT"]
        values += [f"OP_{name.upper()} = OP_{first.upper()}" for name, first in later.items()]
        return enum("mnemonic", values)

    def sets_text(self) -> str:
        values = [f"SET_{member.upper()}" for member in self.targets.order]
        return enum("instruction_set", [*values, "SET_COUNT"])

    def fields_text(self) -> str:
        fields = sorted({item.field for item in self.items.indexes if item.field})
        return enum("field", [*(f"FIELD_{field.upper()}" for field in fields), "FIELD_COUNT"])

    def add_form(self, form: Form) -> int:
        if id(form) not in self.known_forms:
            self.known_forms[id(form)] = self.forms.add(self.form_text(form))
        return self.known_forms[id(form)]

    def form_text(self, form: Form) -> str:
        written, printed = (f"SUFFIX{s.upper()}".replace("-", "_NONE") for s in form.suffixes)
        layout = f"{{{bits_text(form.opcode)}, {form.opcode_bias}, "
        layout += f"{bit_set('RULE_', set(form.rules))}, FORMAT_{form.format}, "
        layout += f"EXTENSION_{form.extension}, {written}, {printed}}}"
        lists = (self.item_lists.add(map(self.items.add, part)) for part in form.parts())
        masks = (self.masks.add(mask) for mask in (form.template, form.checked, form.stray))
        members = [*lists, *masks, self.layouts.add(layout), *map(len, form.parts())]
        flags = self.form_flags.add(bit_set("FORM_", form.flags()))
        return "{" + ", ".join(map(str, [*members, form.words, f"F{flags}"])) + "}"

    def rows_text(self) -> str:
        rows = []
        for entry in self.entries:
            indexes = list(map(self.add_form, entry.forms))
            forms = self.form_lists.add([len(indexes), *indexes])
            acts, sets = self.behaviours.add(entry.behaviour), self.sets.add(entry.sets)
            name, mnemonic = self.offsets[entry.name], f"OP_{entry.mnemonic.upper()}"
            rows.append(f"{{{name}, {mnemonic}, {entry.code}, {forms}, {acts}, {sets}}}")
        return (
            lines("const struct opcode opcodes[]", rows)
            + "const size_t opcode_count = COUNT_OF(opcodes);\n"
            + packed("const uint16_t first_opcodes[]", [*self.first_rows.values(), len(rows)])
            + lines("const struct behaviour behaviours[]", self.behaviours.indexes)
        )

    def names_text(self) -> str:
        spellings, first = list[str](), dict[str, int]()
        for name, offset in self.offsets.items():
            first[name] = len(spellings)
            for mnemonic, sets in self.meanings[name].items():
                value = f"OP_{mnemonic.upper()}" if mnemonic else "MNEMONIC_COUNT"
                spellings.append(f"{{{offset}, {value}, {self.sets.add(sets)}}}")
        displacements, slots = perfect_hash(list(self.offsets))
        strings = "".join(f'    "\\{len(name):03o}{name}\\0"\n' for name in self.offsets)
        by_slot = (first[slots[at]] if at in slots else 0 for at in range(NAME_SLOTS))
        return (
            '\n#pragma GCC diagnostic ignored "-Woverlength-strings"\n'
            + f"const char opcode_names[{sum(len(n) + 2 for n in self.offsets)} + NAME_ROOM] =\n"
            + f"{strings};\n"
            + lines("const struct spelling spellings[]", spellings)
            + "const size_t spelling_count = COUNT_OF(spellings);\n"
            + packed("const uint16_t name_displacements[NAME_BUCKETS]", displacements)
            + packed("const uint16_t name_slots[NAME_SLOTS]", by_slot)
        )

    def forms_text(self) -> str:
        names = Pool[str]()
        items = []
        for item in self.items.indexes:
            members = [f".bits = {bits_text(item.bits)}", f".name = {names.add(item.name)}"]
            members += [f".{name} = {value}" for name, value in item.members if value != "0"]
            items.append("{" + ", ".join(members) + "}")
        masks = (
            "{{" + ", ".join(hex(mask >> 64 * half & 2**64 - 1) for half in range(2)) + "}}"
            for mask in self.masks.indexes
        )
        return (
            lines("const struct item form_items[]", items)
            + lines(
                "const struct item_name item_names[]",
                (f'{{"{n}", {len(n)}}}' for n in names.indexes),
            )
            + lines("const struct layout form_layouts[]", self.layouts.indexes)
            + lines("const struct word_mask word_masks[]", masks)
            + enum("form_flags", (f"F{n} = {text}" for text, n in self.form_flags.indexes.items()))
            + packed("const struct form forms[]", self.forms.indexes)
            + packed("const uint16_t item_lists[]", self.item_lists.values)
            + packed("const uint16_t form_lists[]", self.form_lists.values)
        )

    def registers_text(self, registers: Registers) -> str:
        named = [
            f'{{"{name}", {len(name)}, {r.code}, {r.count}, KIND_{r.kind.upper()}, '
            f"{self.set_bits(r.sets)}}}"
            for r in registers.named
            for name in (r.name, *r.aliases)
        ]
        entries, tables, by_set = Pool(("", False)), Pool[str](), []
        for member in self.targets.order:
            kinds = (map(entries.add, registers.kinds(member, count)) for count in COUNTS)
            rows = (textwrap.fill(" ".join(f"K{index}," for index in row), 96) for row in kinds)
            by_set.append(tables.add("{" + ",\n".join(f"{{{row}}}" for row in rows) + "}"))
        abbreviations = (
            f"K{index} = {bit_set('KIND_', {kind, 'askew' * is_askew} - {''})}"
            for (kind, is_askew), index in entries.indexes.items()
        )
        texts = (
            "{" + textwrap.fill(" ".join(f'{{"{text}",{len(text)}}},' for text in row), 96) + "}"
            for row in map(registers.texts, COUNTS)
        )
        return (
            lines("const struct named_register named_registers[]", [*named, "{{0}}"])
            + enum("kind_entry", abbreviations)
            + lines("const kind_table kind_tables[]", tables.indexes)
            + packed("const uint8_t kind_table_of_set[SET_COUNT]", by_set)
            + lines("const struct operand_text operand_texts[TABLED_COUNTS][REG_A0]", texts)
        )

    @staticmethod
    def encoding_text(encoding: Encoding, cells: Runs, several: Runs) -> str:
        def cell(rows: list[int]) -> int:
            numbers = [row + 1 for row in rows]
            return SEVERAL_ROWS | several.add([*numbers, 0]) if rows[1:] else sum(numbers)

        count = max(encoding.rows) + 1
        start = cells.add(cell(encoding.rows.get(key, [])) for key in range(count))
        usual = min(encoding.forms, key=lambda form: (form.words, -len(form.literal_fields())))
        sources = ", ".join(map(bits_text, usual.literal_fields())) or bits_text(())
        members = [bits_text(encoding.key), start, count, f"FORMAT_{usual.format}", usual.words]
        return "{" + ", ".join(map(str, members)) + f", {{{sources}}}}}"

    def encodings_text(self) -> str:
        cells, several = Runs(), Runs()
        several.add([0])
        encodings = Pool(f"{{{bits_text(())}, 0, 0, FORMAT_OTHER, 1}}")
        prefix_tables = Pool[str]()
        by_set = []
        for generation, members in self.targets.generations.items():
            halves = []
            for second in False, True:
                found = index_encodings(self.entries, generation, second)
                texts = {id(e): self.encoding_text(e, cells, several) for e in found.values()}
                table = (
                    encodings.add(texts[id(found[prefix])]) if prefix in found else 0
                    for prefix in range(2**PREFIX_BITS)
                )
                text = textwrap.fill(" ".join(f"{index}," for index in table), 96)
                halves.append(prefix_tables.add(f"{{{text}}}"))
            by_set += [
                f"[SET_{member.upper()}] = {{{halves[0]}, {halves[1]}}}" for member in members
            ]
        return (
            lines("const struct encoding encodings[]", encodings.indexes)
            + lines("const uint8_t prefix_tables[][1 << PREFIX_BITS]", prefix_tables.indexes)
            + lines("const uint8_t prefix_tables_of_set[SET_COUNT][2]", by_set)
            + packed("const uint16_t encoding_cells[]", cells.values)
            + packed("const uint16_t several_rows[]", several.values)
        )
