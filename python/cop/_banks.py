"""Bank conflicts in LDS."""

import ctypes
from collections.abc import Iterable
from ctypes import POINTER, c_char, c_char_p, c_size_t, c_uint, c_uint32, c_void_p
from dataclasses import dataclass

import numpy.typing as npt

from ._arrays import as_words
from ._library import c_string, checked, unsigned, warn_of


class _Access(ctypes.Structure):
    _fields_ = [("instruction", c_char_p), ("addresses", POINTER(c_uint32)), ("lanes", c_size_t)]


class _Cost(ctypes.Structure):
    _fields_ = [("cycles", c_uint32), ("ways", c_uint32), ("basis", c_char * 248)]


_predict = checked("banks_predict", c_char_p, c_uint, POINTER(_Access), POINTER(_Cost))
_suggest = checked(
    "banks_suggest", c_char_p, c_uint, c_void_p, c_size_t, c_uint32, c_void_p, POINTER(_Cost)
)


@dataclass(frozen=True)
class BankCost:
    """A prediction: `cycles` over all phases, `ways` of the worst, and the measured `basis`."""

    cycles: int
    ways: int
    basis: str


def _access(instruction: str, addresses: npt.ArrayLike) -> _Access:
    words = as_words(addresses)
    copy = (c_uint32 * words.size).from_buffer_copy(words.data)
    return _Access(c_string(instruction), copy, words.size)


def banks(
    target: str, instruction: str, addresses: npt.ArrayLike, *, wave: int | None = None
) -> BankCost:
    """The cost of a DS instruction, such as "ds_read_b128", with a byte address for each lane."""
    cost = _Cost()
    access = _access(instruction, addresses)
    warn_of(_predict(c_string(target), unsigned("wave", wave), access, cost))
    return BankCost(cost.cycles, cost.ways, cost.basis.decode())


def suggest_layout(
    target: str,
    accesses: Iterable[tuple[str, npt.ArrayLike]],
    *,
    pitch: int | None = None,
    wave: int | None = None,
) -> tuple[str, BankCost]:
    """The padding or swizzle that suits all the accesses to a tile, and their cost under it.

    Each access is an instruction and its addresses, and `pitch` is the bytes in a row. The layout
    is a C expression in `address`.
    """
    given = [_access(*access) for access in accesses]
    expression, cost = ctypes.create_string_buffer(256), _Cost()
    isa = c_string(target), unsigned("wave", wave)
    array = (_Access * len(given))(*given)
    warn_of(_suggest(*isa, array, len(given), unsigned("pitch", pitch), expression, cost))
    return expression.value.decode(), BankCost(cost.cycles, cost.ways, cost.basis.decode())
