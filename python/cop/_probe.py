"""Describing a probe to the library."""

from collections.abc import Mapping
from ctypes import c_char_p, c_size_t, c_void_p
from typing import TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import as_bytes, as_rows
from ._library import Error, Handle, Source, c_string, checked, source_bytes

Setting: TypeAlias = int | str | bytes | npt.NDArray[np.generic] | None

_set = checked("probe_set", c_void_p, c_char_p, c_char_p)
_set_body = checked("probe_set_body", c_void_p, c_char_p, c_size_t)
_set_rows = checked("probe_set_wide_rows", c_void_p, c_void_p, c_size_t, c_size_t)
_set_bytes = {
    "lds_fill": checked("probe_set_fill", c_void_p, c_char_p, c_size_t),
    "extra": checked("probe_set_extra", c_void_p, c_char_p, c_size_t),
}


def describe(
    probe: Handle | int, body: Source, rows: npt.ArrayLike | None, settings: Mapping[str, Setting]
) -> None:
    for name, value in settings.items():
        if value is None:
            continue
        if name in _set_bytes and isinstance(value, bytes | bytearray | memoryview | np.ndarray):
            data = as_bytes(value) if isinstance(value, np.ndarray) else bytes(value)
            _set_bytes[name](probe, data, len(data))
        elif name == "extra":
            raise Error(f"extra cannot be {value!r}", "give bytes, or an array")
        else:
            text = str(int(value) if isinstance(value, bool | np.bool_) else value)
            _set(probe, c_string(name), c_string(text))
    source = source_bytes(body)
    _set_body(probe, source, len(source))
    if rows is not None:
        words = as_rows(rows)
        _set_rows(probe, words.ctypes.data, *words.shape)
