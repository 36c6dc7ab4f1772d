"""The lines of a certificate: a word, then fields between `|`, each of lists that end in `;`."""

import re
from collections.abc import Iterable
from string import ascii_lowercase
from typing import TypeVar

from clustercount.errors import InputError
from clustercount.results.digits import from_digits
from clustercount.results.events import Activity, Emit

HEADER = "clustercount certificate 1"
Field = list[list[int]]
Item = TypeVar("Item")

NOT_A_LIST = re.compile(r"[^-\d\s;|]|\b0|\d{19}")


class Reader:
    """`word` and `rest` are those of the next line. `current` is the line being checked."""

    def __init__(self, lines: Iterable[tuple[int, str]], name: str, emit: Emit) -> None:
        self.lines, self.name, self.emit = iter(lines), name, emit
        self.number = self.current = 0
        self.advance()
        header = f"{self.word} {self.rest}"
        if header != HEADER:
            is_newer = re.fullmatch(r"clustercount certificate \d+", header)
            cause = "needs a later release" if is_newer else "is not a certificate"
            raise InputError(cause, name)
        self.advance()

    def turn_to(self, line: int) -> None:
        self.current = line
        if line % 1024 == 1:
            self.emit(Activity(f"checking the certificate, at line {line:,}"))

    def advance(self) -> None:
        self.turn_to(self.number)
        self.number, text = next(self.lines, (self.number, ""))
        rest = text.lstrip(ascii_lowercase + "_")
        self.word, self.rest = text[: len(text) - len(rest)], rest.strip()

    def expect(self, word: str) -> str:
        if self.word != word:
            cause = f"expected `{word}`" if self.word else "the certificate is cut short"
            raise InputError(cause, self.name, self.number)
        rest = self.rest
        self.advance()
        return rest

    def malformed(self) -> InputError:
        return InputError("this line is malformed", self.name, self.current)

    def figure(self, word: str) -> int:
        if not re.fullmatch(r"-?[0-9]+", rest := self.expect(word)):
            raise self.malformed()
        return from_digits(rest)

    def fields(self, word: str, count: int | None = None) -> list[Field]:
        if NOT_A_LIST.search(rest := self.expect(word)):
            raise self.malformed()
        try:
            fields = [lists_in(field) for field in rest.split("|")]
        except ValueError:
            raise self.malformed() from None
        return self.exactly(count or len(fields), fields)

    def exactly(self, count: int, items: list[Item]) -> list[Item]:
        if len(items) != count:
            raise self.malformed()
        return items

    def number_in(self, field: Field) -> int:
        return self.exactly(1, *self.exactly(1, field))[0]


def lists_in(field: str) -> Field:
    *lists, tail = field.split(";")
    if tail.strip():
        raise ValueError
    return [list(map(int, each.split())) for each in lists]
