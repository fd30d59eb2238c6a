"""Works out what each operand code is, and how it is written, on each instruction set."""

from dataclasses import dataclass
from pathlib import Path

from tables import Sets, Targets, read_lines

# enum operand_code in operand.h
TTMPS = range(108, 124)
M0, NULL, LDS_DIRECT, LITERAL64, LITERAL = 124, 125, 209, 254, 255
INLINE = {128 + n: str(n) for n in range(65)} | {192 + n: str(-n) for n in range(1, 17)}
INLINE |= dict(enumerate(["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", ""], 240))
VGPRS = range(256, 512)
COUNTS = range(1, 5)  # up to TABLED_COUNTS
SHORT_TEXT = 15  # struct operand_text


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
        if code == LITERAL:
            return "literal"
        if code == LITERAL64:
            return "literal64" if count <= 2 and self._is_on(member, "gfx125") else ""
        matches = (r for r in self.named if r.code == code and r.count in (0, count))
        return next((register.kind for register in matches if member in register.sets), "")

    def _is_askew(self, member: str, code: int, count: int) -> bool:
        if count == 1:
            return False
        if code not in VGPRS:
            return code < M0 and code % (2 if count == 2 else 4) != 0
        return code + count - 1 not in VGPRS or (
            self._is_on(member, "even_tuples") and code % 2 == 1
        )

    def kinds(self, member: str, count: int) -> list[tuple[str, bool]]:
        """The kind of each value of a field, in the set's numbering, and whether it is askew."""
        swaps = {} if self._is_on(member, "gfx125") else {LITERAL64: LDS_DIRECT}
        swaps |= {} if self._is_on(member, "gfx9", "gfx10") else {M0: NULL}
        swaps |= {code: value for value, code in swaps.items()}
        kinds = [self._kind(member, swaps.get(value, value), count) for value in range(256)]
        kinds += ["vgpr"] * len(VGPRS)
        return [(k, bool(k) and self._is_askew(member, at, count)) for at, k in enumerate(kinds)]

    def texts(self, count: int) -> list[str]:
        """Empty where it is long, or depends on the target or on the type."""

        def numbered(file: str, codes: range) -> dict[int, str]:
            numbers = range(len(codes) - count + 1)
            ranges = (f"[{n}:{n + count - 1}]" if count > 1 else str(n) for n in numbers)
            return {code: file + text for code, text in zip(codes, ranges, strict=False)}

        texts = numbered("s", range(102)) | numbered("ttmp", TTMPS) | numbered("v", VGPRS) | INLINE
        named = [r for r in self.named if r.count in (0, count) and r.code >= 106]
        for code in {register.code for register in named}:
            name, *others = {register.name for register in named if register.code == code}
            texts[code] = "" if others or len(name) >= SHORT_TEXT else name
        return [texts.get(code, "") for code in range(VGPRS.stop)]
