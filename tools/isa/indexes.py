"""The indexes that find a row by its words or by its name."""

from collections import defaultdict
from dataclasses import dataclass, field

from forms import Form
from layouts import Bits, mask_of
from tables import Line, Sets

PREFIX_BITS = 9  # the top bits of the first word, which tell the encodings apart
NAME_SLOTS = 4096
NAME_BUCKETS = 1024
MULTIPLIER = 0x9E3779B97F4A7C15


@dataclass
class Entry:
    """An instruction on the sets of one generation where it is the same: struct opcode."""

    line: Line
    mnemonic: str
    name: str
    generation: str
    code: int
    forms: tuple[Form, ...]
    behaviour: str
    sets: Sets = frozenset()


@dataclass
class Encoding:
    """The rows that one value of the prefix may stand for, by the value of their key."""

    key: Bits
    forms: list[Form] = field(default_factory=list)
    rows: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


def gather(words: int, bits: Bits) -> int:
    return sum((words >> bit & 1) << index for index, bit in enumerate(bits))


def marks(form: Form) -> int:
    """The bits of the prefix that the form fixes."""
    return form.fixed & ~mask_of(form.key) & ((1 << PREFIX_BITS) - 1) << 32 - PREFIX_BITS


def matches(form: Form, words: int) -> bool:
    return not (words ^ form.template) & marks(form)


def check_overlaps(entries: list[Entry]) -> None:
    seen: dict[tuple[str, bool, int], Entry] = {}
    for entry in entries:
        for form in entry.forms:
            words = form.words_with(entry.code) & (form.fixed | mask_of(form.opcode))
            for member in entry.sets:
                other = seen.setdefault((member, form.is_second, words), entry)
                if other is not entry:
                    raise entry.line.error(f"on {member} {other.name} has this opcode too")


def index_encodings(entries: list[Entry], generation: str, second: bool) -> dict[int, Encoding]:
    """For each prefix that the generation uses, its encoding."""
    plain = [
        (row, entry, form)
        for row, entry in enumerate(entries)
        for form in entry.forms
        if entry.generation == generation and form.is_second == second and form.extension == "NONE"
    ]
    found: list[Encoding] = []
    for row, entry, form in sorted(plain, key=lambda each: marks(each[2]).bit_count()):
        words = form.words_with(entry.code)
        matching = (e for e in found if e.key == form.key and matches(e.forms[0], words))
        if not (encoding := next(matching, None)):
            found.append(encoding := Encoding(form.key))
        encoding.forms.append(form)
        rows = encoding.rows[gather(words, form.key)]
        if row not in rows:
            # A scaled matrix product starts with another instruction, so it is tried first.
            rows.insert(0 if form.words == 4 else len(rows), row)
    # Where two encodings match, as VOP1 and VOP2 do, the one with more marks wins.
    return {
        prefix: encoding
        for encoding in found
        for prefix in range(2**PREFIX_BITS)
        if matches(encoding.forms[0], prefix << 32 - PREFIX_BITS)
    }


def name_hash(name: str) -> int:
    """The same as hash_name in opcode.c."""
    data = bytes(byte | 0x20 for byte in name.encode().ljust(8, b" "))
    state = len(name)
    for at in [*range(0, len(data) - 8, 8), len(data) - 8]:
        state = (state ^ int.from_bytes(data[at : at + 8], "little")) * MULTIPLIER % 2**64
        state ^= state >> 32
    return state


def perfect_hash(names: list[str]) -> tuple[list[int], dict[int, str]]:
    """Returns a displacement for each bucket, and the name in each slot."""
    buckets = defaultdict(list)
    for name in names:
        buckets[name_hash(name) >> 32 & NAME_BUCKETS - 1].append(name)
    displacements, slots = [0] * NAME_BUCKETS, dict[int, str]()
    for bucket, members in sorted(buckets.items(), key=lambda pair: -len(pair[1])):
        starts = {name: name_hash(name) >> 48 for name in members}
        for displacement in range(NAME_SLOTS):
            placed = {(at + displacement) % NAME_SLOTS: name for name, at in starts.items()}
            if len(placed) == len(members) and not placed.keys() & slots.keys():
                break
        else:
            raise ValueError(f"no perfect hash separates {members}: change MULTIPLIER")
        displacements[bucket] = displacement
        slots |= placed
    return displacements, slots
