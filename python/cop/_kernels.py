"""Checking the kernels of a code object, a bundle or a library."""

import ctypes
import os
from collections.abc import Callable, Iterable, Sequence
from ctypes import POINTER, byref, c_char_p, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from typing import TypeAlias

from ._library import (
    Error,
    Message,
    T,
    c_string,
    checked,
    comma_list,
    function,
    listed,
    opened,
    unsigned,
    warn_of,
)

File: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview


class _Options(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("target", c_char_p),
        ("kernel", c_char_p),
        ("disabled", c_char_p),
        ("group", c_uint32 * 3),
        ("reserved", c_uint32),
    ]


class _Finding(ctypes.Structure):
    _fields_ = [
        ("member", c_size_t),
        *((name, c_char_p) for name in ("kernel", "text", "rule", "message", "remedy")),
        *((name, c_uint32) for name in ("offset", "is_note", "cycles", "ways")),
    ]


_open = checked("file_open", c_char_p, c_void_p)
_open_memory = checked("file_open_memory", c_char_p, c_size_t, c_void_p)
_close = function("file_close", None, c_void_p)
_warning = function("file_warning", POINTER(Message), c_void_p, c_size_t)
_lint = checked("file_lint", c_void_p, POINTER(_Options), c_void_p, c_void_p)
_banks = checked("file_banks", c_void_p, POINTER(_Options), c_void_p, c_void_p)


@dataclass(frozen=True)
class Finding:
    """What will go wrong at the instruction `text`, `offset` bytes from the kernel's entry.

    A note says only that something could not be checked.
    """

    member: int
    kernel: str
    offset: int
    text: str
    rule: str
    message: str
    remedy: str
    is_note: bool


@dataclass(frozen=True)
class KernelAccess:
    """An LDS access, with what its prediction rests on, or why `cycles` and `ways` are None."""

    member: int
    kernel: str
    offset: int
    text: str
    cycles: int | None
    ways: int | None
    message: str


def _text(text: bytes) -> str:
    return text.decode(errors="replace")


def _place(found: _Finding) -> tuple[int, str, int, str]:
    return found.member, _text(found.kernel), found.offset, _text(found.text)


def _finding(found: _Finding) -> Finding:
    texts = _text(found.rule), _text(found.message), _text(found.remedy)
    return Finding(*_place(found), *texts, bool(found.is_note))


def _access(found: _Finding) -> KernelAccess:
    cost = (None, None) if found.is_note else (found.cycles, found.ways)
    return KernelAccess(*_place(found), *cost, _text(found.message))


def _options(*texts: str | None) -> _Options:
    return _Options(ctypes.sizeof(_Options), *(c_string(text) if text else None for text in texts))


def _survey(
    survey: Callable[..., Message], file: File, options: _Options, convert: Callable[[_Finding], T]
) -> list[T]:
    if isinstance(file, bytes | bytearray | memoryview):
        data = bytes(file)  # which must outlast the handle
        handle = opened(_open_memory, _close, data, len(data))
    else:
        handle = opened(_open, _close, c_string(os.fspath(file)))
    findings, count = POINTER(_Finding)(), c_size_t()
    survey(handle, options, byref(findings), byref(count))
    for message in listed(_warning, handle):
        warn_of(message.contents, depth=2)
    return [convert(findings[index]) for index in range(count.value)]


def lint(
    file: File, *, target: str | None = None, kernel: str | None = None, disable: Iterable[str] = ()
) -> list[Finding]:
    """The missing waits, hazards and descriptor faults in a file, or in its bytes."""
    return _survey(_lint, file, _options(target, kernel, comma_list(disable)), _finding)


def kernel_banks(
    file: File,
    *,
    target: str | None = None,
    kernel: str | None = None,
    group: int | Sequence[int] = (),
) -> list[KernelAccess]:
    """The bank conflicts of every LDS access, each kernel's costliest first.

    `group` is the workgroup, such as 64 or (16, 16).
    """
    group = list(group) if isinstance(group, Iterable) else [group]
    if len(group) > 3 or 0 in group:
        raise Error(f"the workgroup cannot be {group}", "give one to three sizes, each 1 or more")
    options = _options(target, kernel)
    options.group[: len(group)] = [unsigned("group", size) for size in group]
    return _survey(_banks, file, options, _access)
