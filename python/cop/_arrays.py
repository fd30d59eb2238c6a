"""Turning users' arrays and lists into the library's 32-bit words, and back."""

import ctypes
import itertools
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._library import Error, Handle

Words: TypeAlias = npt.NDArray[np.uint32]
MaskedWords: TypeAlias = "np.ma.MaskedArray[Any, np.dtype[np.uint32]]"


def _integer_words(array: npt.NDArray[Any]) -> Words:
    if array.dtype.kind not in "biu":
        raise Error(
            f"values of type {array.dtype} do not fit a register",
            "give floats, or integers from -2**31 to 2**32 - 1",
        )
    if array.itemsize > 4 and array.size and not -(2**31) <= array.min() <= array.max() < 2**32:
        place = np.argwhere((array < -(2**31)) | (array >= 2**32))[0]
        raise Error(
            f"the value at {place.tolist()}, {array[tuple(place)]}, does not fit 32 bits",
            "give a 64-bit integer as two words: array.view(numpy.uint32)",
        )
    return np.ascontiguousarray(array, np.uint32)


def _array_words(array: npt.NDArray[Any]) -> Words:
    if array.dtype.kind != "f" or array.itemsize > 8:
        return _integer_words(array)
    native = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    if native.itemsize == 2:
        return native.view(np.uint16).astype(np.uint32)
    return native.view(np.uint32)


def _list_array(rows: Any) -> npt.NDArray[Any]:  # noqa: ANN401
    """Reads a list as a rows file is read: short rows get zeros, and each float is an f32."""
    try:
        array = np.array(rows)
    except ValueError:
        rows = list(zip(*itertools.zip_longest(*rows, fillvalue=0), strict=True))
        array = np.array(rows)
    if array.dtype != np.float64:
        return array
    is_float = np.frompyfunc(lambda value: isinstance(value, float | np.floating), 1, 1)
    floats = np.asarray(is_float(np.array(rows, object)), bool)
    integers = _integer_words(np.where(floats, 0, array).clip(-(2**62), 2**62).astype(np.int64))
    return np.where(floats, array.astype(np.float32).view(np.uint32), integers)


def as_rows(rows: npt.ArrayLike) -> Words:
    """A row a lane. A float goes in as its bits, so an array's float64 fills two registers."""
    if np.ma.is_masked(rows):
        raise Error("some values are masked", "give them a value, as with array.filled(0)")
    try:
        array = np.asarray(rows) if hasattr(rows, "dtype") else _list_array(rows)
    except (TypeError, ValueError) as error:
        raise Error("the rows are not a table of numbers", "give a list for each lane") from error
    if array.ndim not in (1, 2) or not array.size:
        raise Error(
            f"the rows have the shape {array.shape}",
            "give a value for each lane, or a row of values for each",
        )
    return _array_words(array.reshape(len(array), -1))


def as_words(words: npt.ArrayLike) -> Words:
    """Integers in one dimension, or bytes that hold little-endian words."""
    if isinstance(words, bytes | bytearray | memoryview):
        if len(data := bytes(words)) % 4:
            raise Error(f"{len(data)} bytes are not whole words", "give a multiple of 4")
        return np.frombuffer(data, np.uint32)
    array = np.ravel(words)
    return _integer_words(array) if array.size else np.empty(0, np.uint32)


def view(owner: Handle, address: int | None, count: int, kind: npt.DTypeLike) -> npt.NDArray[Any]:
    """The library's memory as an array, which keeps its owner alive."""
    if not address or not count:
        return np.empty(0, kind)
    memory: Any = (ctypes.c_char * (count * np.dtype(kind).itemsize)).from_address(address)
    memory.owner = owner
    array = np.frombuffer(memory, kind)
    array.flags.writeable = False
    return array
