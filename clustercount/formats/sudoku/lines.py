"""The cells on each line of a Sudoku file.

A line is a row of a grid, a whole puzzle, a ruled line, a title or a comment. A cell is one byte:
its value, 0 for the digit 0, or `BLANK` for any other way to write a blank.
"""

import re
from collections.abc import Iterable, Iterator
from math import isqrt
from typing import NamedTuple

from clustercount.formats.source import Source, quoted

SYMBOLS = "0123456789ABCDEFG"  # the character for each value; 0 is a blank
BLANK = 255
_BLANKS = "._*X- "
_CODES = bytes.maketrans((SYMBOLS + _BLANKS).encode(), bytes([*range(17)] + [BLANK] * len(_BLANKS)))
_WIDTHS = (4, 9, 16, 81, 256)
_CELLS = re.compile(r"[0-9A-G._*X-]+")
_NUMBER = re.compile(r"1[0-6]|0?[0-9]|[._*X-]")
_BAR = re.compile(r"[|!\u2502\u2503\u2551]")
_SEPARATORS = re.compile(r"[\s|,;\[\]\"'!\x1a\u2502\u2503\u2551]+")
_RULE = re.compile(r"[-=+:\s|\u2500-\u257f]*")
_DATE = re.compile(r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}|[0-9]{1,2}-[0-9]{1,2}-[0-9]{4}")


class Row(NamedTuple):
    line: int
    cells: bytes
    titles: int  # how many stand above it


def rows(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """Each line of cells.

    Dashes alone, or an empty frame, are a row of blanks only where other rows write blanks so.
    """
    found: list[tuple[Row, str | None]] = []
    blanks_in_use: set[tuple[str, int]] = set()
    titles, stump = 0, None
    for line, written in lines:
        text = written.partition("#")[0].strip()
        cells = _cells(text.upper())
        odd_blanks = {(blank, len(cells)) for blank in "- " if blank in cells}
        if _RULE.fullmatch(text):
            if len(set(cells)) == 1:
                found.append((Row(line, cells.encode().translate(_CODES), titles), cells[0]))
        elif cells:
            stump = None
            blanks_in_use |= odd_blanks
            found.append((Row(line, cells.encode().translate(_CODES), titles), None))
        elif _looks_like_cells(text):
            raise source.error(f"{quoted(text)} looks like a damaged puzzle", line)
        else:
            titles += 1
            stump = line if re.fullmatch(r"[0-9.]+", text) else None
    if stump:  # with no puzzle after it, this is no puzzle's number
        raise source.error("the file ends in what looks like a puzzle cut short", stump)
    return (row for row, blank in found if not blank or (blank, len(row.cells)) in blanks_in_use)


def _cells(text: str) -> str:
    """A character for each cell of the line; none if it is no line of cells."""
    if len(text) == 81 and _CELLS.fullmatch(text):
        return text
    if framed := _framed(text):
        return framed
    words = _SEPARATORS.sub(" ", text).split()
    if len(words) in (16, 256) and all(map(_NUMBER.fullmatch, words)):
        return "".join(map(_symbol, words))
    joined = "".join(words)
    if puzzle := _puzzle_among(words):
        return puzzle
    if not _CELLS.fullmatch(joined) or _DATE.fullmatch(joined):
        return ""
    if len(joined) < 4 or (len(joined) < 16 and re.match("[A-G]{3}", joined)):
        return ""  # a puzzle's number, or a word like "Face"
    if "-" in joined and (len(joined) not in _WIDTHS or len({*map(len, words)}) > 1):
        return ""  # negative numbers, or a title between dashes
    return joined


def _symbol(word: str) -> str:
    return SYMBOLS[int(word)] if word.isdecimal() else word


def _puzzle_among(words: list[str]) -> str | None:
    """The puzzle on a line that also holds its solution, its name or its rating."""
    for width in (256, 81, 16):
        grids = [word for word in words if len(word) == width and _CELLS.fullmatch(word)]
        if len(grids) == 1 and (width > 16 or len(words) <= 3):
            return grids[0]
        if len(grids) == 2:
            for puzzle, solution in (grids, grids[::-1]):
                is_full = len(set(solution) - set(_BLANKS)) == isqrt(width)
                pairs = zip(puzzle, solution, strict=True)
                if is_full and all(a == b or a in "0" + _BLANKS for a, b in pairs):
                    return puzzle
    return None


def _framed(text: str) -> str | None:
    """The cells between bars, where a space in the place of a cell is a blank."""
    if len(pieces := _BAR.split(text)) < 4 or pieces[0] or pieces[-1]:
        return None
    frames = [piece for piece in pieces if piece]
    width = max(map(len, frames), default=0)
    if len(frames) in (9, 16) or (len(frames) == 4 and width <= 3):
        words = [frame.strip() or " " for frame in frames]
        if all(re.fullmatch("[ A-G]", word) or _NUMBER.fullmatch(word) for word in words):
            return "".join(map(_symbol, words))
    box = len(frames)
    places = {box: slice(None), 2 * box + 1: slice(1, None, 2), 3 * box: slice(1, None, 3)}
    if box in (2, 3, 4) and width in places and all(len(frame) == width for frame in frames):
        cells = "".join(frame[places[width]] for frame in frames)
        written = "".join(frames).replace(" ", "")
        if cells.replace(" ", "") == written and _CELLS.fullmatch(written or "."):
            return cells
    return None


def _looks_like_cells(text: str) -> bool:
    """Does the line hold a long run of digits and blanks, or mostly these and no word?"""
    joined = _SEPARATORS.sub("", text)
    if re.search(r"[0-9._*xX]{16}", joined):
        return True
    if re.match(r"\W*[^\W\d_]{2,}\b", text) or _DATE.fullmatch(text):
        return False
    cells = "0123456789._*xX-" + ("ABCDEFG" if len(joined) >= 16 else "")
    return len(joined) >= 4 and 3 * sum(each in cells for each in joined) > 2 * len(joined)
