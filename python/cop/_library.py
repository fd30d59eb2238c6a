"""Loading libcop, and what all calls share: messages, errors and handles."""

import ctypes
import itertools
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from ctypes import POINTER, c_char, c_char_p, c_int, c_uint32, c_void_p
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Source: TypeAlias = str | Iterable[str]

# An installed package has the library beside it. Elsewhere the loader finds it.
_beside = Path(__file__).with_name("libcop.so.1")
_library = ctypes.CDLL(str(_beside) if _beside.exists() else _beside.name)

_KINDS = ("ok", "refused", "unsupported", "fault", "timeout", "unavailable", "io", "no-memory")


class Message(ctypes.Structure):
    """cop_message."""

    _fields_ = [
        ("status", c_int),
        ("line", c_uint32),
        ("column", c_uint32),
        ("text", c_char * 384),
        ("remedy", c_char * 256),
    ]


class _Report(Exception):
    def __init__(
        self, text: str, remedy: str = "", kind: str = "refused", line: int = 0, column: int = 0
    ) -> None:
        super().__init__(text, remedy, kind, line, column)
        self.text = text
        self.remedy = remedy
        self.kind = kind
        self.line = line
        self.column = column
        self.file = ""

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        place = f"line {self.line}{column}: " if self.line else ""
        place = f"{self.file}: {place}" if self.file else place
        return place + self.text + (f"\n  help: {self.remedy}" if self.remedy else "")


class Error(_Report):
    """A failure, with its cause (`text`), its `remedy` and its place.

    `line` and `column` count from 1, and are 0 where there is no place. `file` names a file of
    records that they are in. `kind` is "refused", "unsupported", "fault", "timeout", "unavailable",
    "io" or "no-memory".
    """

    __module__ = "cop"


class CodeWarning(_Report, UserWarning):
    """Something doubtful in a body. It has the attributes of `Error`."""

    __module__ = "cop"


Report = TypeVar("Report", bound=_Report)


def report(kind: type[Report], message: Message) -> Report:
    text, remedy = (part.decode(errors="replace") for part in (message.text, message.remedy))
    return kind(text, remedy, _KINDS[message.status], message.line, message.column)


def warn_of(message: Message, depth: int = 1) -> None:
    """As `warn`, for a message that has no text if all is well."""
    if message.text:
        warn(report(CodeWarning, message), depth + 1)


def warn(warning: CodeWarning, depth: int = 1) -> None:
    """Warns at the user's line, which is `depth` calls above the caller of this."""
    warnings.warn(warning, stacklevel=2 + depth)


def function(name: str, result: type | None, *parameters: type) -> Callable[..., Any]:
    """Declares cop_NAME."""
    declared = _library[f"cop_{name}"]
    declared.restype = result
    declared.argtypes = parameters
    return declared


def checked(name: str, *parameters: type) -> Callable[..., Message]:
    """Declares a function that returns a status, without its last parameter, the message."""
    declared = function(name, c_int, *parameters, POINTER(Message))

    def call(*arguments: object) -> Message:
        message = Message()
        if declared(*arguments, message):
            raise report(Error, message)
        return message

    return call


def listed(item: Callable[..., T], *arguments: object) -> Iterator[T]:
    """The items of a function that takes an index last, and returns NULL after the last item."""
    return itertools.takewhile(bool, (item(*arguments, index) for index in itertools.count()))


def c_string(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"{text!r} holds a NUL character", "remove it")
    return text.encode(errors="surrogateescape")


def comma_list(items: str | Iterable[str]) -> str:
    return items if isinstance(items, str) else ",".join(items)


def source_bytes(source: Source) -> bytes:
    """Assembly, given as one text or as its lines."""
    if isinstance(source, str):
        return source.encode(errors="surrogateescape")
    lines = list(source)
    if not all(isinstance(line, str) for line in lines):
        raise Error("the assembly is not text", "give a str, or one for each line")
    return source_bytes("\n".join(line.removesuffix("\n") for line in lines))


def unsigned(name: str, value: int | None, bits: int = 32) -> int:
    """ctypes would cut a number to fit its parameter. None becomes 0, the library's default."""
    if not 0 <= (value or 0) < 2**bits:
        raise Error(f"{name} cannot be {value}", f"use a number that fits {bits} unsigned bits")
    return int(value or 0)


class Handle:
    """Frees a pointer of the library's once nothing refers to it. It can be passed as one."""

    def __init__(self, pointer: int | None, free: Callable[[int], None]) -> None:
        if not pointer:
            raise Error("out of memory", kind="no-memory")
        self._as_parameter_ = c_void_p(pointer)
        # At exit, other threads may still be using it.
        weakref.finalize(self, free, pointer).atexit = False


def opened(open_: Callable[..., Message], free: Callable[[int], None], *given: object) -> Handle:
    """Calls a function whose last parameter, before the message, receives a handle."""
    pointer = c_void_p()
    open_(*given, ctypes.byref(pointer))
    return Handle(pointer.value, free)


def version() -> str:
    return str(function("version", c_char_p)().decode())
