"""Sudoku puzzles with boxes of 2x2, 3x3 or 4x4: one a line, or as grids of lines.

A line is a row of a grid, a whole puzzle, a ruled line, a title or a comment. Sixteen cells on a
line are a 4x4 puzzle unless the lines around it hold a value above 4.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from clustercount.formats.source import Source, quoted
from clustercount.problem import AllDifferent, Problem, Table

SYMBOLS = "0123456789ABCDEFG"  # the character for each value; 0 is a blank
_BLANKS = "._*X"
_VALUES = bytes.maketrans((SYMBOLS + _BLANKS).encode(), bytes([*range(17)] + [0] * len(_BLANKS)))
_CELLS = re.compile(r"[0-9A-G._*X]+")
_NUMBERS = re.compile(r"(?:(?:1[0-6]|0?[0-9]|[._*X]) )++")
_SEPARATORS = re.compile(r"[\s|,;\[\]\"'!\x1a\u2502\u2503\u2551]+")
_RULE = re.compile(r"[-=+\s|\u2500-\u257f]*")
_SIDES = (4, 9, 16)


@dataclass(frozen=True, eq=False)
class Puzzle:
    """A square grid of values from 1, with 0 for a blank, and the line where it starts."""

    grid: NDArray[np.uint8]
    line: int


def puzzles(source: Source) -> list[Puzzle]:
    """Every puzzle of the file. One damaged puzzle refuses them all."""
    found: list[Puzzle] = []
    for (width, _), run in groupby(_rows(source), lambda row: (len(row[1]), row[2])):
        lines, rows, _ = zip(*run, strict=True)
        cells = np.frombuffer(b"".join(rows), np.uint8)
        is_grid = width in (4, 9) or (width == 16 and cells.max() > 4)
        side, height = (width, width) if is_grid else (isqrt(width), 1)
        if side not in _SIDES or side * side != width * height:
            cause = f"{width} cells: a row has 4, 9 or 16, and a puzzle 16, 81 or 256"
            raise source.error(f"this looks like a damaged puzzle, with {cause}", lines[0])
        if (cells > side).any():
            first = int((cells > side).argmax())
            cause = f"{SYMBOLS[cells[first]]} is no value of a {side}x{side} puzzle"
            raise source.error(cause, lines[first // width])
        if extra := len(rows) % height:
            cause = f"the grid that starts here breaks off after {extra} of its {side} rows"
            raise source.error(f"{cause}, at line {lines[-1]}", lines[-extra])
        found += map(Puzzle, cells.reshape(-1, side, side), lines[::height])
    if not found:
        raise source.error("there is no Sudoku puzzle in this file")
    return found


def _rows(source: Source) -> Iterator[tuple[int, bytes, int]]:
    """For each line of cells: its number, its values, and how many titles stand above it."""
    titles, stump = 0, None
    for line, text in enumerate(source.text(), 1):
        text = text.partition("#")[0].strip()
        if _RULE.fullmatch(text):
            continue
        if cells := _cells(text):
            stump = None
            yield line, cells, titles
        elif _looks_like_cells(text):
            raise source.error(f"{quoted(text)} looks like a damaged puzzle", line)
        else:
            titles += 1
            stump = line if re.fullmatch(r"[0-9.]+", text) else None
    if stump:  # with no puzzle after it, this is no puzzle's number
        raise source.error("the file ends in what looks like a puzzle cut short", stump)


def _cells(text: str) -> bytes | None:
    """The values on a line, or None if it is no line of cells."""
    words = _SEPARATORS.sub(" ", text.upper()).split()
    if len(words) in (16, 256) and _NUMBERS.fullmatch(" ".join(words) + " "):
        return bytes(0 if word in _BLANKS else int(word) for word in words)
    joined = "".join(words)
    if not _CELLS.fullmatch(joined):
        return None
    if len(joined) < 4 or (len(joined) < 16 and re.match("[A-G]{3}", joined)):
        return None  # a puzzle's number, or a word like "Face"
    return joined.encode().translate(_VALUES)


def _looks_like_cells(text: str) -> bool:
    """Does the line hold a long run of digits and blanks, or mostly these and no word?"""
    joined = _SEPARATORS.sub("", text)
    if re.search(r"[0-9._*xX]{16}", joined):
        return True
    if re.match(r"\W*[^\W\d_]{2,}\b|[0-9]{4}-[0-9]{2}-[0-9]{2}$", text):
        return False
    cells = "0123456789._*xX-" + ("ABCDEFG" if len(joined) >= 16 else "")
    return len(joined) >= 4 and 3 * sum(each in cells for each in joined) > 2 * len(joined)


def problem(grid: NDArray[np.uint8]) -> Problem:
    """A variable for each cell, named like r1c2, with the values 1..side."""
    side = len(grid)
    names, units = _board(side)
    clues = (
        Table((cell,), np.array([[value - 1]], np.int32), allowed=True)
        for cell, value in enumerate(grid.ravel().tolist())
        if value
    )
    return Problem(names, [range(1, side + 1)] * side**2, constraints=(*clues, *units))


@cache
def _board(side: int) -> tuple[tuple[str, ...], tuple[AllDifferent, ...]]:
    box = isqrt(side)
    cells = np.arange(side**2).reshape(side, side)
    boxes = cells.reshape(box, box, box, box).swapaxes(1, 2).reshape(side, side)
    scopes = np.concatenate([cells, cells.T, boxes]).tolist()
    names = tuple(f"r{row + 1}c{column + 1}" for row in range(side) for column in range(side))
    return names, tuple(AllDifferent(tuple(s), (tuple(range(side)),) * side) for s in scopes)
