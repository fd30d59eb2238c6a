"""Records: probes with their results, files of them, and comparisons."""

import ctypes
import os
import threading
from collections.abc import Iterable, Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt

from ._arrays import MaskedWords, Words, as_results, view
from ._library import (
    CodeWarning,
    Error,
    Handle,
    Message,
    Source,
    c_string,
    checked,
    function,
    listed,
    opened,
    report,
    unsigned,
)
from ._probe import Setting, describe


class _Values(ctypes.Structure):
    _fields_ = [("words", c_void_p), ("undefined", c_void_p), ("count", c_size_t)]


class _Comparison(ctypes.Structure):
    _fields_ = [
        ("compared", ctypes.c_uint64),
        ("differing", ctypes.c_uint64),
        ("uncompared", ctypes.c_uint64),
        ("row", ctypes.c_uint64),
        ("column", c_uint32),
        ("in_lds", c_uint32),
    ]


_new = function("record_new", c_void_p)
_free = function("record_free", None, c_void_p)
_parse = checked("record_parse", c_void_p, c_char_p, c_size_t)
_format = checked("record_format", c_void_p, c_void_p, c_void_p)
_text = function("record_text", c_char_p, c_void_p, c_char_p)
_error = function("record_error", POINTER(Message), c_void_p)
_out = function("record_out", _Values, c_void_p, c_void_p)
_about = function("record_about", _Values, c_void_p)
_lds = function("record_lds", _Values, c_void_p)
_warning = function("record_warning", POINTER(Message), c_void_p, c_size_t)
_note = function("record_note", POINTER(Message), c_void_p, c_size_t)
_set_out = checked("record_set_out", c_void_p, POINTER(_Values), c_size_t)
_set_text = checked("record_set_text", c_void_p, c_char_p, c_char_p)
_write = checked("records_write", c_char_p, c_void_p, c_size_t)
_copy_names = checked("record_copy_names", c_void_p, c_void_p)
_compare = function("record_compare", c_int, c_void_p, c_void_p, c_int64, POINTER(_Comparison))
_body = function("probe_body", c_char_p, c_void_p)
_target = function("probe_target", c_char_p, c_void_p)
_get = function("probe_get", c_int32, c_void_p, c_char_p)
_rows = function("probe_rows", c_void_p, c_void_p, c_void_p)
_row_count = function("probe_row_count", c_size_t, c_void_p)
_output_name = function("probe_output_name", c_int, c_void_p, c_size_t, c_void_p)
_reader_open = checked("reader_open", c_char_p, c_void_p)
_reader_close = function("reader_close", None, c_void_p)
_reader_next = function("reader_next", c_uint32, c_void_p, c_void_p, POINTER(Message))
probe_of = function("record_probe", c_void_p, c_void_p)

_EVERY_BYTE = 0xF

# Formatting is the one call that writes to a finished record.
_formatting = threading.Lock()


def new_handle() -> Handle:
    return Handle(_new(), _free)


class Record:
    """A probe and its result: what `run` returns, and a line of a file of records.

    A record never changes. Its arrays are read-only, masks too; `copy()` gives one to edit.
    """

    def __init__(
        self,
        body: Source,
        rows: npt.ArrayLike | None = None,
        out: npt.ArrayLike | None = None,
        *,
        id: str | None = None,
        backend: str | None = None,
        device: str | None = None,
        **settings: Setting,
    ) -> None:
        """Makes a test case, or a result of your own.

        A value of `out` that is masked, None or left off a short row may be anything.
        """
        self._handle = new_handle()
        describe(probe_of(self._handle), body, rows, settings)
        if out is not None:
            self._set_out(out)
        for key, text in ((b"id", id), (b"backend", backend), (b"device", device)):
            _set_text(self._handle, key, c_string(text or ""))

    def _set_out(self, out: npt.ArrayLike) -> None:
        words, is_open = as_results(out)
        undefined = np.where(is_open, _EVERY_BYTE, 0).astype(np.uint8)
        values = _Values(words.ctypes.data, undefined.ctypes.data, words.size)
        _set_out(self._handle, values, words.shape[1])

    @classmethod
    def _of(cls, handle: Handle) -> "Record":
        record = cls.__new__(cls)
        record._handle = handle
        return record

    @classmethod
    def from_json(cls, text: str) -> "Record":
        """Reads one record, or a report of hw-oracle."""
        handle = new_handle()
        data = text.encode(errors="surrogateescape")
        _parse(handle, data, len(data))
        return cls._of(handle)

    def to_json(self) -> str:
        """The record as one line, without its line feed."""
        text, length = c_void_p(), c_size_t()
        with _formatting:
            _format(self._handle, byref(text), byref(length))
            return ctypes.string_at(text, length.value).decode().rstrip("\n")

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return Record.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        outcome = f"error {self.error.kind}" if self.error else f"out {self.out.shape}"
        return f"<cop.Record {self.body!r} for {self.target} on {self.backend}: {outcome}>"

    def _masked(self, values: _Values, shape: tuple[int, ...]) -> MaskedWords:
        words = view(self._handle, values.words, values.count, np.uint32).reshape(shape)
        undefined = view(self._handle, values.undefined, values.count, np.uint8).reshape(shape)
        mask = undefined != 0
        mask.flags.writeable = False
        return np.ma.MaskedArray(words, mask)

    def _optional_text(self, key: bytes) -> str | None:
        text = _text(self._handle, key)
        return str(text.decode(errors="replace")) if text else None

    @cached_property
    def out(self) -> MaskedWords:
        """The results, a row a lane. A value is masked if any byte of it is undefined."""
        columns = c_size_t()
        values = _out(self._handle, byref(columns))
        shape = (values.count // columns.value if columns.value else 0, columns.value)
        return self._masked(values, shape)

    @cached_property
    def about(self) -> "MaskedWords | None":
        """Like `out`, the correctly rounded values of the results that hardware approximates."""
        values = _about(self._handle)
        return self._masked(values, self.out.shape) if values.count else None

    @cached_property
    def lds(self) -> MaskedWords:
        """With `lds_dump`, the words of LDS after the body, one workgroup's after another."""
        values = _lds(self._handle)
        return self._masked(values, (values.count,))

    @property
    def rows(self) -> Words:
        """The input, a row a lane. Edge rows are made by a run, and only its result has them."""
        probe, width = probe_of(self._handle), c_size_t()
        address = _rows(probe, byref(width))
        words = view(self._handle, address, _row_count(probe) * width.value, np.uint32)
        return words.reshape(-1, width.value)

    @property
    def columns(self) -> list[str]:
        """The register of each column of `out`, such as "v10"."""
        name, probe = ctypes.create_string_buffer(16), probe_of(self._handle)
        return [
            name.value.decode()
            for column in range(self.out.shape[1])
            if _output_name(probe, column, name)
        ]

    @property
    def body(self) -> str:
        """The instructions."""
        return str(_body(probe_of(self._handle)).decode(errors="replace"))

    @property
    def target(self) -> str | None:
        """The GPU's name, without suffixes."""
        name = _target(probe_of(self._handle))
        return str(name.decode()) if name else None

    def setting(self, name: str) -> int | None:
        """A numeric setting, such as "wave" or "denorm32", or None if it is not given."""
        value = int(_get(probe_of(self._handle), c_string(name)))
        return value if value >= 0 else None

    @property
    def id(self) -> str | None:
        """The name of a test case."""
        return self._optional_text(b"id")

    @property
    def backend(self) -> str | None:
        """What gave the result: "hip" and "hsa" measure, and "model" only predicts."""
        return self._optional_text(b"backend")

    @property
    def device(self) -> str | None:
        """The GPU that gave the result."""
        return self._optional_text(b"device")

    @property
    def evidence(self) -> str | None:
        """The weakest basis of the model's result: "measured", "related" or "manual"."""
        return self._optional_text(b"evidence")

    @property
    def error(self) -> Error | None:
        """Why the probe gave no result."""
        message = _error(self._handle)
        return report(Error, message.contents) if message else None

    @property
    def warnings(self) -> list[CodeWarning]:
        """What is doubtful in the body."""
        return [report(CodeWarning, item.contents) for item in listed(_warning, self._handle)]

    @property
    def notes(self) -> list[str]:
        """Why values are undefined."""
        return [str(report(CodeWarning, item.contents)) for item in listed(_note, self._handle)]


def named_like(handle: Handle, original: Record) -> Record:
    """The record in a handle, with the names of another."""
    _copy_names(handle, original._handle)
    return Record._of(handle)


def _read(reader: Handle, path: str) -> Iterator[Record]:
    message = Message()
    while _reader_next(reader, handle := new_handle(), message):
        yield Record._of(handle)
    if message.status:
        error = report(Error, message)
        error.file = "" if error.kind == "io" else path  # whose text names it
        raise error


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The records in a file, one at a time."""
    name = os.fspath(path)
    return _read(opened(_reader_open, _reader_close, c_string(name)), name)


def write_records(path: str | os.PathLike[str], records: Iterable[Record]) -> None:
    """Writes one or more records to a file, whole or not at all. "-" is standard output.

    They may come from the file that it replaces, but a record holds neither that file's comments
    nor the keys that cop does not know.
    """
    given = list(records)
    handles = (c_void_p * len(given))(*(record._handle._as_parameter_ for record in given))
    _write(c_string(os.fspath(path)), handles, len(given))


@dataclass(frozen=True)
class Comparison:
    """Counts of values. It is true if some were compared and all agree, or if two errors do.

    `verdict` is "same", "different" or "nothing compared". `first` is the index of the first value
    that differs: a row and a column of `out`, or one word of `lds`.
    """

    verdict: str
    compared: int
    differing: int
    uncompared: int
    first: tuple[int, ...] | None

    def __bool__(self) -> bool:
        return self.verdict == "same"


def compare(expected: Record, result: Record, *, ulps: int | None = None) -> Comparison:
    """Compares as `cop check` does. An approximate value may be up to `ulps` off."""
    found = _Comparison()
    limit = -1 if ulps is None else unsigned("ulps", ulps, 63)
    verdict = _compare(expected._handle, result._handle, limit, found)
    first = (found.row,) if found.in_lds else (found.row, found.column)
    return Comparison(
        ("same", "different", "nothing compared")[verdict],
        found.compared,
        found.differing,
        found.uncompared,
        first if found.differing else None,
    )
