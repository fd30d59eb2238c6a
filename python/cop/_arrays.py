"""Turning users' arrays and lists into the library's 32-bit words, and back."""

import contextlib
import ctypes
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._library import Error, Handle

Words: TypeAlias = npt.NDArray[np.uint32]
MaskedWords: TypeAlias = "np.ma.MaskedArray[Any, np.dtype[np.uint32]]"

_NUMBERS = "give floats, or integers from -2**31 to 2**32 - 1"
_NOT_TABLES = (str, bytes, bytearray, memoryview, Mapping)  # though they can be iterated


def _too_wide(place: list[int], value: object) -> Error:
    return Error(
        f"the value at {place}, {value}, does not fit 32 bits",
        "give a 64-bit integer as two words: array.view(numpy.uint32)",
    )


def _refuse_masked(values: object, depth: int = 0) -> None:
    """NumPy would use whatever lies under the mask. It looks into `depth` levels of lists."""
    parts = [values]
    for _ in range(depth):
        parts = [
            item for part in parts for item in (part if isinstance(part, Sequence) else [part])
        ]
    if any(map(np.ma.is_masked, parts)):
        raise Error("some values are masked", "give them a value, as with array.filled(0)")


def _integer_words(array: npt.NDArray[Any]) -> Words:
    if array.dtype.kind not in "biu":
        raise Error(f"values of type {array.dtype} do not fit a register", _NUMBERS)
    if array.itemsize > 4 and array.size and not -(2**31) <= array.min() <= array.max() < 2**32:
        place = np.argwhere((array < -(2**31)) | (array >= 2**32))[0]
        raise _too_wide(place.tolist(), array[tuple(place)])
    return np.ascontiguousarray(array, np.uint32)


def _array_words(array: npt.NDArray[Any]) -> Words:
    if array.dtype.kind != "f" or array.itemsize > 8:
        return _integer_words(array)
    native = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    if native.itemsize == 2:
        return native.view(np.uint16).astype(np.uint32)
    return native.view(np.uint32)


def _word(value: Any, place: list[int]) -> int:  # noqa: ANN401
    """One value of a list. A NumPy float keeps its bits, even those of a signalling NaN."""
    if isinstance(value, np.float16 | np.float32):
        return int.from_bytes(value.tobytes(), "little")
    if isinstance(value, float):
        try:
            return int.from_bytes(struct.pack("<f", value), "little")
        except OverflowError:
            raise Error(
                f"the value at {place}, {value}, does not fit an f32",
                "write math.inf, or give an array of float64",
            ) from None
    if not isinstance(value, int | np.integer | np.bool_):
        raise Error(f"the value at {place}, {value!r}, is not a number", _NUMBERS)
    if not -(2**31) <= int(value) < 2**32:
        raise _too_wide(place, value)
    return int(value) % 2**32


def _cells(row: Any) -> list[Any]:  # noqa: ANN401
    """One row of a list. An array of floats gives its words, and a masked value None."""
    if row is np.ma.masked:
        return [None]
    if isinstance(row, np.ndarray):
        row = np.atleast_1d(row)
    if isinstance(row, np.ndarray) and row.dtype.kind == "f" and row.ndim == 1 and row.size:
        words, is_open = as_results(row[np.newaxis])
        return list(np.where(is_open, np.array(None), words[0]))
    cells = row if isinstance(row, Iterable) and not isinstance(row, _NOT_TABLES) else [row]
    return [None if np.ma.is_masked(value) else value for value in cells]


def _table(rows: Any, padding: int | None) -> list[list[Any]]:  # noqa: ANN401
    """A list of rows of one length, from one of rows or of single values."""
    if not isinstance(rows, Iterable) or isinstance(rows, _NOT_TABLES):
        raise Error("the rows are not a table of numbers", "give a list for each lane")
    table = [_cells(row) for row in rows]
    width = max(map(len, table), default=0)
    return [row + [padding] * (width - len(row)) for row in table]


def _list_array(rows: Any) -> npt.NDArray[Any]:  # noqa: ANN401
    """Reads a list as a rows file is read: short rows get zeros, and each float is an f32."""
    with contextlib.suppress(ValueError, np.ma.MaskError), np.errstate(invalid="ignore"):
        # NumPy reads a bytearray as uint8, of which each would get a register.
        if (array := np.array(rows)).dtype.kind in "biu" and array.dtype != np.uint8:
            return array
    # NumPy would give all the values one type, and so turn integers into floats.
    table = _table(rows, 0)
    words = [[_word(value, [i, j]) for j, value in enumerate(row)] for i, row in enumerate(table)]
    return np.array(words, np.uint32)


def as_rows(rows: npt.ArrayLike) -> Words:
    """A row a lane. A float goes in as its bits, so an array's float64 fills two registers."""
    _refuse_masked(rows, 1)
    array = np.asarray(rows) if hasattr(rows, "dtype") else _list_array(rows)
    if array.ndim not in (1, 2) or not array.size:
        raise Error(
            f"the rows have the shape {array.shape}",
            "give a value for each lane, or a row of values for each",
        )
    return _array_words(array.reshape(len(array), -1))


def as_results(out: npt.ArrayLike) -> tuple[Words, npt.NDArray[np.bool_]]:
    """Rows of results, and which of their words are masked, None or left off a short row."""
    if hasattr(out, "dtype"):
        array: Any = np.ma.asarray(out)
        words, is_open = as_rows(array.data), array.mask | np.zeros(array.shape, bool)
    else:
        table = _table(out, None)
        words = as_rows([[0 if value is None else value for value in row] for row in table])
        is_open = np.array([[value is None for value in row] for row in table])
    return words, np.repeat(is_open.ravel(), words.size // is_open.size)


def as_words(words: npt.ArrayLike) -> Words:
    """Integers in one dimension, or bytes that hold little-endian words."""
    if isinstance(words, bytes | bytearray | memoryview):
        if len(data := bytes(words)) % 4:
            raise Error(f"{len(data)} bytes are not whole words", "give a multiple of 4")
        return np.frombuffer(data, np.uint32)
    given = np.asarray(words)
    _refuse_masked(words, given.ndim - 1)
    array = given.ravel()
    if array.size and array.dtype.kind not in "biu":
        raise Error(f"values of type {array.dtype} are not words", "give integers of 32 bits")
    return _integer_words(array) if array.size else np.empty(0, np.uint32)


def as_code(words: npt.ArrayLike) -> Words:
    """The same for instructions, of which an array of uint8 holds the bytes."""
    if isinstance(words, np.ndarray) and words.itemsize == 1:
        return as_words(as_bytes(words))
    return as_words(words)


def as_bytes(array: npt.NDArray[Any]) -> bytes:
    """The elements end to end, each little-endian."""
    _refuse_masked(array)
    if array.dtype.kind not in "biuf" or array.itemsize > 8:
        raise Error(
            f"values of type {array.dtype} do not suit a GPU", "give integers, floats or bytes"
        )
    if array.dtype.kind == "i" and array.itemsize == 8:  # NumPy's default, so seldom meant
        raise Error(
            "values of type int64 could be meant as one word each, or as two",
            "write array.astype(numpy.uint32) for one, or array.astype(numpy.uint64) for two",
        )
    return np.asarray(array, array.dtype.newbyteorder("<")).tobytes()


def view(owner: Handle, address: int | None, count: int, kind: npt.DTypeLike) -> npt.NDArray[Any]:
    """The library's memory as an array, which keeps its owner alive."""
    if not address or not count:
        return np.empty(0, kind)
    memory: Any = (ctypes.c_char * (count * np.dtype(kind).itemsize)).from_address(address)
    memory.owner = owner
    array = np.frombuffer(memory, kind)
    array.flags.writeable = False
    return array
