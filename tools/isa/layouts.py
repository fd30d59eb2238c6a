"""Reads formats.txt, and works out which of its lines count for one instruction."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tables import Line, Sets, Targets, Traits, read_lines

Bits = tuple[int, ...]  # the place of each bit of a value, from its lowest
Options = dict[str, str]
BIT_OPTIONS = ("neg", "abs", "sext", "high", "when")


def parse_bits(text: str, shift: int) -> Bits:
    ranges = (piece.partition("-") for piece in text.split(","))
    return tuple(
        bit + shift for low, _, high in ranges for bit in range(int(low), int(high or low) + 1)
    )


def spread(value: int, bits: Bits) -> int:
    return sum((value >> index & 1) << bit for index, bit in enumerate(bits))


def mask_of(bits: Bits) -> int:
    return spread(-1, bits)


@dataclass(frozen=True)
class Step:
    """A line of a block, with the traits that it needs and the shift of its include."""

    line: Line
    words: tuple[str, ...]
    conditions: tuple[str, ...]
    shift: int


@dataclass
class Place:
    """Where an operand or a modifier lies, and how it is written there."""

    bits: Bits = ()
    options: Options = field(default_factory=dict)

    def amend(self, words: tuple[str, ...], shift: int) -> None:
        for word in words:
            name, _, value = word.partition("=")
            if word == "-":
                self.bits = ()
            elif word[0].isdigit():
                self.bits = parse_bits(word, shift)
            elif name in CODINGS:
                self.options["coding"] = name
            else:
                self.options[name] = str(int(value) + shift) if name in BIT_OPTIONS else value


CODINGS = {"vgpr", "source", "pair", "quad", "sdwa", "sdwa_mask", "vcc", "constant", "paired"}
SETTINGS = {
    "format",
    "extension",
    "words",
    "suffix",
    "wave",
    "second",
    "halves",
    "never",
    "ambiguous",
}


@dataclass
class Layout:
    settings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    opcode: Bits = ()
    opcode_bias: int = 0
    key: Bits = ()
    template: int = 0
    masks: dict[str, int] = field(default_factory=lambda: {"fixed": 0, "ignored": 0, "other": 0})
    lists: dict[str, set[str]] = field(default_factory=lambda: {"refuse": set(), "rule": set()})
    places: dict[str, Place] = field(default_factory=dict)
    modifiers: list[tuple[str, str, Place]] = field(default_factory=list)

    def apply(self, step: Step) -> None:
        kind, *rest = step.words
        if kind in SETTINGS:
            self.settings[kind] = tuple(rest)
        elif kind in self.lists:
            self.lists[kind].update(rest)
        elif kind in (*self.masks, "preset", "opcode", "key"):
            self._apply_bits(kind, parse_bits(rest[0], step.shift), rest[1:])
        elif kind == "modifier":
            name, bits, style, *options = rest
            self.modifiers.append((name, style, Place()))
            self.modifiers[-1][2].amend((bits, *options), step.shift)
        else:
            self.places.setdefault(kind, Place()).amend(tuple(rest), step.shift)

    def _apply_bits(self, kind: str, bits: Bits, rest: list[str]) -> None:
        number = int(rest[0], 0) if rest else 0
        if kind == "opcode":
            self.opcode, self.opcode_bias = bits, number
        elif kind == "key":
            self.key = bits
        elif rest:
            self.template = self.template & ~mask_of(bits) | spread(number, bits)
        if kind in self.masks:
            self.masks[kind] |= mask_of(bits)


def holds(conditions: tuple[str, ...], traits: Traits) -> bool:
    return all((wanted.lstrip("!") in traits) != wanted.startswith("!") for wanted in conditions)


class Formats:
    def __init__(self, path: Path, targets: Targets) -> None:
        self.targets = targets
        self.forms: dict[str, Line] = {}
        self.blocks: dict[str, list[Line]] = {}
        self.traits: set[str] = set()  # that some condition asks for
        self.steps = cache(self._steps)
        self._interned: dict[tuple[Step, ...], int] = {}
        self._step_lists: list[tuple[Step, ...]] = []
        block: list[Line] = []
        for line in read_lines(path):
            kind, *rest = line.words
            if kind == "forms":
                self.forms[rest[0]] = line
                self.traits.update(c.lstrip("!") for form in rest for c in form.split("?")[1:])
            elif kind == "layout":
                block = self.blocks.setdefault(rest[0], [])
            else:
                block.append(line)
                self.traits.update(c.lstrip("!") for c in self._split(line)[1])

    @staticmethod
    def _split(line: Line) -> tuple[tuple[str, ...], tuple[str, ...]]:
        at = line.words.index("if") if "if" in line.words else len(line.words)
        return line.words[:at], line.words[at + 1 :]

    def _narrow(self, conditions: tuple[str, ...], line: Line) -> tuple[Sets, tuple[str, ...]]:
        """The sets that meet the conditions, and the conditions on traits that are left."""
        sets, rest = self.targets.all, []
        for condition in conditions:
            name = condition.lstrip("!")
            if not self.targets.names_some(name):
                rest.append(condition)
            elif condition.startswith("!"):
                sets -= self.targets.parse(name, line)
            else:
                sets &= self.targets.parse(name, line)
        return sets, tuple(rest)

    def _flatten(self, name: str, member: str, outer: Step) -> Iterator[Step]:
        if name not in self.blocks:
            raise outer.line.error(f"there is no layout {name}")
        for line in self.blocks[name]:
            words, conditions = self._split(line)
            sets, conditions = self._narrow(conditions, line)
            shift = int(words[2]) if words[0] == "include" and words[2:] else 0
            step = Step(line, words, outer.conditions + conditions, outer.shift + shift)
            if member in sets and words[0] == "include":
                yield from self._flatten(words[1], member, step)
            elif member in sets:
                yield step

    def _steps(self, name: str, member: str, line: Line) -> int | None:
        """A number for the lines that count on this set; None if it lacks the layout."""
        steps = tuple(self._flatten(name, member, Step(line, (), (), 0)))
        limits = (step for step in steps if step.words[0] == "only")
        if any(member not in self.targets.parse(step.words[1], step.line) for step in limits):
            return None
        if steps not in self._interned:
            self._interned[steps] = len(self._step_lists)
            self._step_lists.append(steps)
        return self._interned[steps]

    def choices(self, name: str, member: str, traits: Traits) -> Iterator[tuple[int, Traits]]:
        """The forms of a format: each is a number for layout(), and the traits with its own."""
        line = self.forms[name]
        for form in line.words[2:]:
            head, *conditions = form.split("?")
            layout, *added = head.split("+")
            sets, rest = self._narrow(tuple(conditions), line)
            steps = self.steps(layout, member, line)
            if steps is not None and member in sets and holds(rest, traits):
                yield steps, traits | dict.fromkeys(added, "")

    def layout(self, steps: int, traits: Traits) -> Layout:
        layout = Layout()
        for step in self._step_lists[steps]:
            if step.words[0] != "only" and holds(step.conditions, traits):
                layout.apply(step)
        return layout
