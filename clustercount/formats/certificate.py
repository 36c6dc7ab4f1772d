"""The lines of a certificate: a word, then fields between `|`, each of lists that end in `;`.

This is syntax only. The checker relies on nothing here but that no number in a list is 0.
"""

import re
from collections.abc import Iterable
from string import ascii_lowercase

from clustercount.errors import InputError
from clustercount.results.digits import from_digits
from clustercount.results.events import Activity, Emit

HEADER = "clustercount certificate 1"
NOT_A_LIST = re.compile(r"[^-\d\s;|]|\b0|\d{19}", re.ASCII)
LINES_BETWEEN_REPORTS = 1024

Field = list[list[int]]


class Reader:
    """`word` begins the next line. `current` is the number of the line that is being checked."""

    def __init__(self, lines: Iterable[tuple[int, str]], name: str, emit: Emit) -> None:
        self._lines, self._name, self._emit = iter(lines), name, emit
        self._number = self.current = 0
        self._advance()
        header = " ".join([self.word, *self._rest.split(maxsplit=3)])
        if header != HEADER:
            is_newer = re.fullmatch(r"clustercount certificate \d+", header)
            cause = "needs a later release" if is_newer else "is not a certificate"
            raise InputError(cause, name)
        self._advance()

    def figure(self, word: str) -> int:
        if not re.fullmatch(r"-?[0-9]+", rest := self._take(word)):
            raise self._malformed()
        return from_digits(rest)

    def fields(self, word: str) -> list[Field]:
        """The fields of the next line, which must have this word and its shape."""
        if NOT_A_LIST.search(rest := self._take(word)):
            raise self._malformed()
        try:
            fields = [lists_in(field) for field in rest.split("|")]
        except ValueError:
            raise self._malformed() from None
        if not has_shape(word, fields):
            raise self._malformed()
        return fields

    def end(self) -> None:
        if self._take("end") or self.word or self._rest:
            raise InputError("something follows `end`", self._name, self._number)

    def turn_to(self, line: int) -> None:
        self.current = line
        if line % LINES_BETWEEN_REPORTS == 1:
            self._emit(Activity(f"checking the certificate, at line {line:,}"))

    def _advance(self) -> None:
        self.turn_to(self._number)
        self._number, text = next(self._lines, (self._number, ""))
        rest = text.lstrip(ascii_lowercase + "_")
        self.word, self._rest = text[: len(text) - len(rest)], rest.strip()

    def _take(self, word: str) -> str:
        if self.word != word:
            cause = f"expected `{word}`" if self.word or self._rest else "the file is cut short"
            raise InputError(cause, self._name, self._number)
        rest = self._rest
        self._advance()
        return rest

    def _malformed(self) -> InputError:
        return InputError("this line is malformed", self._name, self.current)


def lists_in(field: str) -> Field:
    *lists, tail = field.split(";")
    if tail.strip():
        raise ValueError
    return [list(map(int, each.split())) for each in lists]


def has_shape(word: str, fields: list[Field]) -> bool:
    match word, fields:
        case "split", [[[variable]], [] | [_, _], [] | [_, _], [] | [_, _]]:
            return variable > 0
        case "eliminate", [[[variable]], _]:
            return variable > 0
        case "rename", [[theirs, [_]], [own]]:
            return len(own) == len(theirs)
        case "pin", [[_, *_], _, _]:
            return True
        case ("root", [[] | [_, _]]) | ("no_holes", [[_]]) | ("factors", _):
            return True
    return False
