"""Printing: results on standard output, everything else on standard error."""

import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from clustercount.cli.progress import progress
from clustercount.cli.text import printable

SPOOL_CHARACTERS = 1 << 20


def _write(stream: TextIO, lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    encoding = stream.encoding or "utf-8"
    with progress.hidden():
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()


def say(*lines: str) -> None:
    """Print results, an argument a line. Control characters, newlines too, are spelled out."""
    _write(sys.stdout, map(printable, lines))


def say_paragraph(text: str) -> None:
    say(
        "",
        *textwrap.wrap(
            text, 80, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
        ),
    )


def tell(*lines: str) -> None:
    """Like `say`, on standard error."""
    _write(sys.stderr, map(printable, lines))


def tell_notes(notes: Iterable[str], file: str | None = None) -> None:
    tell(*(f"note: {file}: {note}" if file else f"note: {note}" for note in notes))


def print_whole(pieces: Iterable[str]) -> None:
    """Print a text of any length, or nothing if making it fails. It waits on disk meanwhile."""
    import shutil
    import tempfile

    encoding = sys.stdout.encoding or "utf-8"
    with tempfile.SpooledTemporaryFile(
        SPOOL_CHARACTERS, "w+", encoding=encoding, errors="backslashreplace"
    ) as spool:
        for piece in pieces:
            spool.write(piece)
        spool.seek(0)
        with progress.hidden():
            shutil.copyfileobj(spool, sys.stdout)
            sys.stdout.flush()


def json_pieces(fields: Mapping[str, Any]) -> Iterator[str]:
    """One object on one line. A value that is an iterator becomes a list, item by item."""
    yield "{"
    for place, (name, value) in enumerate(fields.items()):
        yield f"{', ' if place else ''}{json.dumps(name)}: "
        if isinstance(value, Iterator):
            yield "["
            for index, item in enumerate(value):
                yield f"{', ' if index else ''}{json.dumps(item, allow_nan=False)}"
            yield "]"
        else:
            yield json.dumps(value, allow_nan=False)
    yield "}\n"


def print_json(fields: Mapping[str, Any]) -> None:
    """One object on one line. Give counts as strings, by `results.digits`."""
    _write(sys.stdout, [json.dumps(fields, allow_nan=False)])
