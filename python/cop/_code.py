"""Targets, and instructions as words and as text."""

from ctypes import byref, c_char_p, c_int64, c_size_t, c_uint, c_void_p, create_string_buffer
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from ._arrays import as_code
from ._library import (
    Handle,
    Source,
    c_string,
    checked,
    function,
    listed,
    opened,
    source_bytes,
    unsigned,
    warn_of,
)

_target_name = function("target_name", c_char_p, c_size_t)
_target_get = function("target_get", c_int64, c_char_p, c_char_p)
_codec_open = checked("codec_open", c_char_p, c_uint, c_void_p)
_codec_close = function("codec_close", None, c_void_p)
_encode_text = checked("encode_text", c_void_p, c_char_p, c_size_t, c_void_p, c_size_t, c_void_p)
_decode_text = function(
    "decode_text", c_size_t, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t, c_void_p
)


@dataclass(frozen=True)
class Target:
    """A GPU. A `generic` target stands for several, and is for encoding and decoding only."""

    name: str
    waves: tuple[int, ...]
    max_lds: int
    agprs: bool
    generic: bool


def targets() -> list[Target]:
    """Every target that cop knows."""
    return [
        Target(
            name.decode(),
            tuple(wave for wave in (32, 64) if _target_get(name, b"wave%d" % wave)),
            _target_get(name, b"max_lds"),
            bool(_target_get(name, b"agprs")),
            bool(_target_get(name, b"generic")),
        )
        for name in listed(_target_name)
    ]


def open_codec(target: str, wave: int | None) -> Handle:
    return opened(_codec_open, _codec_close, c_string(target), unsigned("wave", wave))


def encode(target: str, text: Source, *, wave: int | None = None) -> list[int]:
    """The 32-bit words of a text of assembly, or of a list of lines. Labels and macros work."""
    codec = open_codec(target, wave)
    source = source_bytes(text)
    count = c_size_t(len(source) // 4 + 8)  # too few only for a text with repetitions
    while True:
        words = np.empty(count.value, np.uint32)
        message = _encode_text(
            codec, source, len(source), words.ctypes.data, words.size, byref(count)
        )
        if count.value <= words.size:
            break
    warn_of(message)
    return list(words[: count.value].tolist())


def decode(target: str, words: npt.ArrayLike, *, wave: int | None = None) -> list[str]:
    """The instructions in words or in bytes, in LLVM's spelling. An unknown one is a ".long"."""
    codec = open_codec(target, wave)
    rest = as_code(words)
    text = create_string_buffer(min(rest.size, 256) * 1024)
    length = c_size_t()
    lines: list[str] = []
    while rest.size:
        taken = _decode_text(codec, rest.ctypes.data, rest.size, text, len(text), byref(length))
        lines += text.value.decode().splitlines()
        rest = rest[taken:]
    return lines
