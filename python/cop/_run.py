"""Patching probes and running them."""

import ctypes
import os
import threading
from collections.abc import Iterable
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p

import numpy.typing as npt

from ._library import (
    Handle,
    Message,
    Source,
    c_string,
    checked,
    function,
    listed,
    opened,
    unsigned,
    warn,
    warn_of,
)
from ._probe import Setting, describe
from ._records import Record, named_like, new_handle, probe_of


class _RunOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("backend", c_char_p),
        ("timeout", c_double),
        ("has_device", c_uint32),
        ("device", c_uint32),
    ]


_probe_new = function("probe_new", c_void_p)
_probe_free = function("probe_free", None, c_void_p)
_patcher_new = function("patcher_new", c_void_p)
_patcher_free = function("patcher_free", None, c_void_p)
_patcher_warning = function("patcher_warning", POINTER(Message), c_void_p, c_size_t)
_patch = checked("patch", c_void_p, c_void_p, c_void_p, c_void_p)
_runner_open = checked("runner_open", POINTER(_RunOptions), c_void_p)
_runner_close = function("runner_close", None, c_void_p)
_run = function("run", c_int, c_void_p, c_void_p, c_void_p)
_run_many = function("run_many", None, c_void_p, c_void_p, c_void_p, c_size_t)


class _PerThread(threading.local):
    """Starting a runtime costs far more than a probe, so each thread keeps its last runner."""

    def __init__(self) -> None:
        self.patcher = Handle(_patcher_new(), _patcher_free)
        self.runners: dict[tuple[object, ...], Handle] = {}


_per_thread = _PerThread()


def _runner(backend: str | None, device: int | None, timeout: float | None) -> Handle:
    name = c_string(backend or os.environ.get("COP_BACKEND") or "auto")
    owner = os.getpid()  # a forked child must neither use nor stop its parent's worker
    key = (owner, name, device, timeout)

    def close(pointer: int) -> None:
        if os.getpid() == owner:
            _runner_close(pointer)

    if key not in _per_thread.runners:
        size = ctypes.sizeof(_RunOptions)
        number = unsigned("device", device)
        options = _RunOptions(size, name, timeout or 0, device is not None, number)
        _per_thread.runners = {key: opened(_runner_open, close, options)}
    return _per_thread.runners[key]


def patch(body: Source, *, target: str, **settings: Setting) -> bytes:
    """The code object of a probe. Settings are those of `run`."""
    probe, patcher = Handle(_probe_new(), _probe_free), _per_thread.patcher
    describe(probe, body, None, {"target": target, **settings})
    start, size = c_void_p(), c_size_t()
    _patch(patcher, probe, byref(start), byref(size))
    code = ctypes.string_at(start, size.value)
    for message in listed(_patcher_warning, patcher):
        warn_of(message.contents)
    return code


def run(
    body: Source,
    rows: npt.ArrayLike | None = None,
    *,
    target: str | None = None,
    backend: str | None = None,
    device: int | None = None,
    timeout: float | None = None,
    **settings: Setting,
) -> Record:
    """Runs a body with a row of values for each lane, which arrive in v4 to v7.

    An array of floats goes in as its bits: a float64 fills two registers, and a float16 the lower
    half of one. In a list, a Python float is an f32. Without rows there is one wave.

    `backend` is "model", "hip", "hsa" or "auto", which takes a GPU of the target if there is one;
    the result says which ran. Settings are the command's options, such as `lds=8192`, `wave=64`,
    `denorm32=0` or `inputs="v[4:9]"`. `lds_fill` and `extra` also take bytes, or an array,
    whose elements lie end to end.
    """
    handle = new_handle()
    describe(probe_of(handle), body, rows, {"target": target, **settings})
    _run(_runner(backend, device, timeout), probe_of(handle), handle)
    result = Record._of(handle)
    for warning in result.warnings:
        warn(warning)
    if error := result.error:
        raise error
    return result


def replay(
    records: Iterable[Record],
    *,
    backend: str | None = None,
    device: int | None = None,
    timeout: float | None = None,
) -> list[Record]:
    """Runs the probes of records, in batches on a GPU. A failure has an `error`.

    Each result has the id of its record, and what a sweep called it.
    """
    given = list(records)
    results = [new_handle() for _ in given]
    pointers = c_void_p * len(given)
    _run_many(
        _runner(backend, device, timeout),
        pointers(*(probe_of(record._handle) for record in given)),
        pointers(*(handle._as_parameter_ for handle in results)),
        len(given),
    )
    return [named_like(*pair) for pair in zip(results, given, strict=True)]
