"""Reads the text tables. Each explains its notation at its top."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Sets = frozenset[str]
Traits = dict[str, str]


class TableError(Exception):
    """A mistake in a table. Its text starts with the place."""


@dataclass(frozen=True)
class Line:
    place: str
    words: tuple[str, ...]

    def error(self, problem: str) -> TableError:
        return TableError(f"{self.place}: error: {problem}")


def read_lines(path: Path) -> Iterator[Line]:
    for number, text in enumerate(path.read_text().splitlines(), 1):
        if words := text.partition("#")[0].split():
            yield Line(f"{path}:{number}", tuple(words))


class Targets:
    """The instruction sets, and the names that stand for several."""

    def __init__(self, path: Path) -> None:
        self.generations: dict[str, list[str]] = {}
        self.named: dict[str, Sets] = {}
        for line in read_lines(path):
            kind, name, *rest = line.words
            if kind == "generation":
                self.generations[name] = rest
                self.named |= {member: frozenset([member]) for member in rest}
                self.named[name] = frozenset(rest)
            else:
                self.named[name] = self.parse(rest[0], line)
        self.order = [member for members in self.generations.values() for member in members]
        self.all = frozenset(self.order)

    def names_some(self, word: str) -> bool:
        return re.split(r"[-,+.]", word)[0] in self.named

    def parse(self, text: str, line: Line) -> Sets:
        wanted, *unwanted = text.split("-")
        found = Sets().union(*(self._parse_term(term, line) for term in wanted.split(",")))
        return found.difference(*(self.parse(other, line) for other in unwanted))

    def _parse_term(self, term: str, line: Line) -> Sets:
        if term in self.named:
            return self.named[term]
        order = list(self.generations)
        first, _, last = term.replace("+", ".." + order[-1]).partition("..")
        if first not in order or last not in order:
            raise line.error(f"sets.txt has no '{term}'")
        run = order[order.index(first) : order.index(last) + 1]
        return Sets().union(*(self.named[generation] for generation in run))

    def split(self, word: str, line: Line) -> tuple[str, Sets]:
        """Takes WORD@TARGETS apart. Without the @ it holds everywhere."""
        text, _, where = word.partition("@")
        return text, self.parse(where, line) if where else self.all


@dataclass(frozen=True)
class Role:
    slot: str
    is_written: bool
    description: str


@dataclass(frozen=True)
class Operand:
    role: str
    kinds: frozenset[str]  # empty for a value
    type: str  # for a value, its style
    count: str
    constants: str
    marks: str


@dataclass
class Signature:
    operands: tuple[Operand, ...]
    traits: list[str]


class Signatures:
    def __init__(self, path: Path) -> None:
        self.roles: dict[str, Role] = {}
        self.classes: dict[str, frozenset[str]] = {}
        self.by_name: dict[str, Signature] = {}
        for line in read_lines(path):
            kind, *rest = line.words
            if kind == "role":
                name, slot, use, *description = rest
                self.roles[name] = Role(slot, use == "written", " ".join(description))
            elif kind == "class":
                self.classes[rest[0]] = self.kinds(rest[1:])
            elif kind in self.by_name:
                raise line.error(f"there is another signature {kind}")
            else:
                operands = tuple(self._operand(word, line) for word in rest if ":" in word)
                self.by_name[kind] = Signature(operands, [w for w in rest if ":" not in w])

    def kinds(self, names: list[str]) -> frozenset[str]:
        return frozenset().union(*(self.classes.get(name, [name]) for name in names))

    def _operand(self, word: str, line: Line) -> Operand:
        match = re.fullmatch(r"(\w+):(?:(\w+):)?(\w+)(?:\*([\w/|]+))?(?:=(\w+))?([+~!^]*)", word)
        if not match or (match[2] and match[1] not in self.roles):
            raise line.error(f"'{word}' is not ROLE:CLASS:TYPE or FIELD:STYLE")
        role, kind, *rest = match.groups("")
        return Operand(role, self.kinds([kind] if kind else []), *rest)


@dataclass
class Row:
    line: Line
    name: str
    format: str
    signature: Signature
    codes: dict[str, int] = field(default_factory=dict)  # by instruction set
    traits: list[tuple[str, Sets]] = field(default_factory=list)

    def traits_on(self, member: str) -> Traits:
        pairs = (text.partition("=") for text, sets in self.traits if member in sets)
        return {name: value for name, _, value in pairs}

    def names_on(self, member: str) -> list[str]:
        """The name that LLVM prints, then the others that it takes."""
        traits = self.traits_on(member)
        printed = traits.get("renamed") or traits.get("later") or self.name
        earlier = [self.name] if "later" in traits else []
        aliases = [t[6:] for t, sets in self.traits if t.startswith("alias=") and member in sets]
        return [printed, *earlier, *aliases]


def read_row(line: Line, defaults: list[str], targets: Targets, signatures: Signatures) -> Row:
    name, format_name, signature_name, *rest = line.words
    if signature_name not in signatures.by_name:
        raise line.error(f"signatures.txt has no '{signature_name}'")
    row = Row(line, name, format_name, signatures.by_name[signature_name])
    for word in [*defaults, *row.signature.traits, *rest]:
        text, sets = targets.split(word, line)
        if not text.isdigit():
            row.traits.append((text, sets))
        elif sets & row.codes.keys():
            raise line.error(f"{name} has two opcodes on {min(sets & row.codes.keys())}")
        else:
            row.codes |= dict.fromkeys(sets, int(text))
    return row


def read_rows(folder: Path, targets: Targets, signatures: Signatures) -> Iterator[Row]:
    for path in sorted(folder.glob("*.txt")):
        defaults: list[str] = []
        for line in read_lines(path):
            if line.words[0] == "with":
                defaults = list(line.words[1:])
            else:
                yield read_row(line, defaults, targets, signatures)
