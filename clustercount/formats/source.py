"""An input file, unpacked and held in memory under the size limit."""

import io
import os
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from typing import IO, Any

from xopen import xopen

from clustercount.errors import InputError
from clustercount.problem import limits

Readable = str | os.PathLike[str] | IO[bytes] | IO[str]
_CHUNK = 2**22
_LZMA = b"]\0\0"


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    def text(self) -> io.TextIOWrapper:
        """A fresh stream of the text. Bytes outside UTF-8 can only matter in comments."""
        if b"\0" in self.data[:4]:
            raise self.error("this is not UTF-8 text: if it is UTF-16, save it as UTF-8")
        return io.TextIOWrapper(io.BytesIO(self.data), "utf-8-sig", "replace")

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)


def load(file: Readable) -> Source:
    """Read a path, `-` for standard input, or an open file, which is left open."""
    if isinstance(file, str | os.PathLike):
        name = "standard input" if file == "-" else os.fspath(file)
    elif hasattr(file, "read"):
        name = str(getattr(file, "name", "")) or "the input"
    else:
        raise InputError(f"expected a path or an open file, not {type(file).__name__}")
    try:
        if isinstance(file, str | os.PathLike):
            with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as opened:
                packed = _drain(opened, name)
        else:
            packed = _drain(file, name)
        # xopen does not recognise the legacy .lzma format, but its xz reader takes it.
        legacy = "xz" if packed.startswith(_LZMA) else None
        with xopen(io.BytesIO(packed), "rb", threads=0, format=legacy) as stream:
            if isinstance(stream, io.BytesIO):  # it was not packed, and needs no second copy
                return Source(name, packed)
            return Source(name, _drain(stream, name))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {cause}", name) from error


def _drain(stream: IO[Any], name: str) -> bytes:
    held = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        limits.FILE_BYTES.check(held.tell() + len(chunk), name)
        held.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
    return held.getvalue()


def quoted(text: str) -> str:
    """A short piece of a file, safe to show in a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else f"{text[:37]}...")
