"""The conformance suite."""

import ctypes
from collections.abc import Iterable, Iterator
from ctypes import POINTER, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p

from ._library import Handle, c_string, checked, comma_list, function, opened, unsigned
from ._records import Record, new_handle


class _Options(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("only", c_char_p),
        ("seed", c_uint64),
        ("exhaustive", c_uint32),
        ("reserved", c_uint32),
    ]


_open = checked("suite_open", c_char_p, POINTER(_Options), c_void_p)
_close = function("suite_close", None, c_void_p)
_count = function("suite_count", c_size_t, c_void_p)
_probe = checked("suite_probe", c_void_p, c_size_t, c_void_p)


def _record(suite: Handle, index: int) -> Record:
    _probe(suite, index, handle := new_handle())
    return Record._of(handle)


def conformance_suite(
    target: str, *, only: Iterable[str] | None = None, seed: int = 0, exhaustive: bool = False
) -> Iterator[Record]:
    """The probes that `cop conform` runs, as records without results; `replay` gives those.

    `only` holds mnemonics or patterns, as a list or like "v_cvt_*,s_add_u32".
    """
    patterns = c_string(comma_list(only)) if only is not None else None
    options = _Options(ctypes.sizeof(_Options), patterns, unsigned("seed", seed, 64), exhaustive)
    suite = opened(_open, _close, c_string(target), options)
    return (_record(suite, index) for index in range(_count(suite)))
