"""Instructions taken apart, and the lists of them."""

import ctypes
import enum
from ctypes import POINTER, c_char, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint32, c_void_p
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from ._arrays import Words, as_code
from ._code import open_codec
from ._library import Handle, c_string, checked, function, unsigned


class _Operand(ctypes.Structure):
    _fields_ = [
        ("kind", c_int),
        ("flags", c_uint32),
        ("first", c_uint32),
        ("count", c_uint32),
        ("value", c_int64),
        ("name", c_char * 32),
    ]


class _Opcode(ctypes.Structure):
    _fields_ = [("mnemonic", c_char_p), ("is_modelled", c_uint32), ("example", c_char * 516)]


_KINDS = ("vgpr", "agpr", "sgpr", "special", "constant", "field")
_MOST_OPERANDS = 64

_decode = function("decode", c_size_t, c_void_p, c_void_p, c_size_t, POINTER(c_char_p))
_mnemonic = function("decode_mnemonic", c_char_p, c_void_p, c_void_p, c_size_t, c_uint)
_operands = function("decode_operands", c_size_t, c_void_p, c_void_p, c_size_t, c_void_p)
_opcode = function("target_opcode", c_int, c_char_p, c_size_t, POINTER(_Opcode))
_layout = checked(
    "matrix_layout", c_char_p, c_uint, c_char_p, c_char_p, c_void_p, c_size_t, POINTER(c_size_t)
)


class Use(enum.Flag):
    """How an instruction uses an operand. `SECOND_HALF` is that of a VOPD pair."""

    READ = 1
    WRITTEN = 2
    IMPLICIT = 4
    NEG = 8
    ABS = 16
    SEXT = 32
    HIGH = 64
    SECOND_HALF = 128


@dataclass(frozen=True)
class Operand:
    """`count` registers from `first` on, or the bits of a constant in `value`.

    `kind` is "vgpr", "agpr", "sgpr", "special" (such as "vcc_lo" or "off") or "constant".
    """

    kind: str
    name: str
    first: int
    count: int
    value: int
    use: Use


@dataclass(frozen=True)
class Instruction:
    """Operands are in the order of the text, and then the implicit ones.

    `fields` has every modifier that the instruction takes, as it is encoded, with the sign of a
    signed one. The mnemonic of a VOPD pair is both halves' with " :: " between, and that of unknown
    words is empty.
    """

    text: str
    mnemonic: str
    words: tuple[int, ...]
    operands: tuple[Operand, ...]
    fields: dict[str, int]


def _operand(item: _Operand) -> Operand:
    kind, bits = _KINDS[item.kind], item.value % 2**64
    return Operand(kind, item.name.decode(), item.first, item.count, bits, Use(item.flags))


def _take_apart(codec: Handle, words: Words) -> Instruction:
    start = codec, words.ctypes.data, words.size
    text, room = c_char_p(), (_Operand * _MOST_OPERANDS)()
    length = _decode(*start, text)
    items = room[: _operands(*start, room)]
    return Instruction(
        (text.value or b"").decode(),
        " :: ".join(name.decode() for half in (0, 1) if (name := _mnemonic(*start, half))),
        tuple(words[:length].tolist()),
        tuple(_operand(item) for item in items if _KINDS[item.kind] != "field"),
        {item.name.decode(): item.value for item in items if _KINDS[item.kind] == "field"},
    )


def instructions(
    target: str, words: npt.ArrayLike, *, wave: int | None = None
) -> list[Instruction]:
    """Like `decode`, but with each instruction's operands and modifiers."""
    codec, rest = open_codec(target, wave), as_code(words)
    found: list[Instruction] = []
    while rest.size:
        found.append(_take_apart(codec, rest))
        rest = rest[len(found[-1].words) :]
    return found


@dataclass(frozen=True)
class Opcode:
    """An instruction of a target, with a line that uses it, and whether the model runs it."""

    mnemonic: str
    example: str
    modelled: bool


def opcodes(target: str) -> list[Opcode]:
    """Every instruction of a target."""
    open_codec(target, None)  # which explains a bad name
    item = _Opcode()
    found: list[Opcode] = []
    while _opcode(c_string(target), len(found), item):
        found.append(Opcode(item.mnemonic.decode(), item.example.decode(), bool(item.is_modelled)))
    return found


def layout(target: str, instruction: str, *, wave: int | None = None) -> dict[str, Words]:
    """Where the elements of a matrix instruction lie, for "A", "B", "C", "D" and any other operand.

    Each array has a row for an element: its lane, bit, block, row and column. The bit counts from
    the operand's first register. `instruction` is a mnemonic, or a whole line with modifiers.
    """
    given = c_string(target), unsigned("wave", wave), c_string(instruction)
    count = c_size_t()
    found = {}
    for name in ("A", "B", "C", "D", "index", "scale_a", "scale_b"):
        _layout(*given, name.encode(), None, 0, count)
        if count.value:
            found[name] = np.empty((count.value, 5), np.uint32)
            _layout(*given, name.encode(), found[name].ctypes.data, count.value, count)
    return found
