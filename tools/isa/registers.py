"""Works out what each operand code is, and how it is written, on each instruction set."""

from dataclasses import dataclass
from pathlib import Path

from tables import Sets, Targets, read_lines

# enum operand_code in operand.h
TTMPS = range(108, 124)
M0, NULL, LDS_DIRECT, LITERAL64, LITERAL = 124, 125, 209, 254, 255
INLINE = {128 + n: str(n) for n in range(65)} | {192 + n: str(-n) for n in range(1, 17)}
INLINE |= dict(enumerate(["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", ""], 240))
SHORT_TEXT = 7  # struct operand_text


@dataclass(frozen=True)
class Register:
    name: str
    code: int
    count: int  # 0 for any
    kind: str
    sets: Sets
    aliases: tuple[str, ...]


class Registers:
    def __init__(self, path: Path, targets: Targets) -> None:
        self.targets = targets
        self.named = []
        for line in read_lines(path):
            name, code, count, kind, where, *aliases = line.words
            width, sets = int(count.replace("any", "0")), targets.parse(where, line)
            self.named.append(Register(name, int(code), width, kind, sets, tuple(aliases)))

    def _is_on(self, member: str, *generations: str) -> bool:
        return any(member in self.targets.named[generation] for generation in generations)

    def _kind(self, member: str, code: int, count: int) -> str:
        sgprs = 102 if self._is_on(member, "gfx9") else 106
        if code + count <= sgprs or (code in TTMPS and code + count - 1 in TTMPS):
            return "numbered"
        if code in INLINE:
            return "inline"
        if code in (LITERAL, LITERAL64):
            return "literal" if code == LITERAL else "literal64" * self._is_on(member, "gfx125")
        matches = (r for r in self.named if r.code == code and r.count in (0, count))
        return next((register.kind for register in matches if member in register.sets), "")

    def kinds(self, member: str, count: int) -> list[str]:
        """By the value in a field, as renumber_operand gives it; then a VGPR."""
        swaps = {} if self._is_on(member, "gfx125") else {LITERAL64: LDS_DIRECT}
        swaps |= {} if self._is_on(member, "gfx9", "gfx10") else {M0: NULL}
        swaps |= {code: value for value, code in swaps.items()}
        kinds = [self._kind(member, swaps.get(value, value), count) for value in range(256)]
        return [*kinds, "vgpr"]

    def texts(self) -> list[str]:
        """For one register. Empty where it is long, or depends on the target or on the type."""
        texts = {code: f"s{code}" for code in range(102)} | INLINE
        texts |= {code: f"ttmp{code - TTMPS[0]}" for code in TTMPS}
        texts |= {r.code: r.name for r in self.named if r.count != 2 and len(r.name) <= SHORT_TEXT}
        scalars = [texts.get(code, "") for code in range(256)]
        return scalars + [f"{file}{number}" for file in "va" for number in range(256)]
