"""From lines of cells to puzzles, and from a puzzle to its problem.

Sixteen cells on a line are a 4x4 puzzle unless the lines around it hold a value above 4.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from clustercount.errors import InputError
from clustercount.formats.source import Options, Source
from clustercount.formats.sudoku.lines import BLANK, SYMBOLS, rows
from clustercount.problem import AllDifferent, Problem, Table

_SIDES = (4, 9, 16)
_MOST_TITLES = 5  # above the first puzzle of a file that must show by itself what it is


@dataclass(frozen=True, eq=False)
class Puzzle:
    """A square grid of values from 1, with 0 for a blank, and the line where it starts.

    `least` is what the file calls the value 1: it is 0 in a hexadecimal puzzle.
    """

    grid: NDArray[np.uint8]
    line: int
    least: int = 1


def fits(source: Source) -> bool:
    """Does the file start with what only a puzzle has, and no matrix or table of numbers?"""
    for lines in (40, 20, 10, 1):  # damage further down is for the reader to report
        try:
            found = list(rows(source, islice(source.lines(), lines)))
            break
        except InputError:
            found = []
    if not found or found[0].titles > _MOST_TITLES:
        return False
    width = len(found[0].cells)
    _, run = next(groupby(found, lambda row: (len(row.cells), row.titles)))
    cells = np.frombuffer(b"".join(row.cells for row in run), np.uint8)
    side, height = _shape(width, cells)
    cells = cells[: side * side]
    clues = np.where(cells == BLANK, 0, cells)
    if side not in _SIDES or len(cells) != side * side or side * side != width * height:
        return False
    if (cells == BLANK).any() or not clues.any():
        return bool((cells == BLANK).any() or height == 1)
    grid = clues.reshape(side, side)
    is_distances = (grid == grid.T).all() and not grid.diagonal().any()
    is_long_line = height == 1 and side > 4
    return bool(1 < clues.max() <= side and not is_distances and (is_long_line or not _clash(grid)))


def read(source: Source, options: Options) -> Iterator[Problem]:
    found = puzzles(source)
    for puzzle in found:
        name = f"{source.name}:{puzzle.line}" if len(found) > 1 else None
        yield replace(problem(puzzle.grid, puzzle.least), source=name)


def puzzles(source: Source) -> list[Puzzle]:
    """Every puzzle of the file. One damaged puzzle refuses them all."""
    found: list[Puzzle] = []
    runs = groupby(rows(source, source.lines()), lambda row: (len(row.cells), row.titles))
    for (width, _), run in runs:
        lines, texts, _ = zip(*run, strict=True)
        cells = np.frombuffer(b"".join(texts), np.uint8)
        values = np.where(cells == BLANK, 0, cells)
        side, height = _shape(width, cells)
        if side not in _SIDES or side * side != width * height:
            cause = f"{width} cells: a row has 4, 9 or 16, and a puzzle 16, 81 or 256"
            raise source.error(f"this looks like a damaged puzzle, with {cause}", lines[0])
        if (values > side).any():
            first = int((values > side).argmax())
            cause = f"{SYMBOLS[values[first]]} is no value of a {side}x{side} puzzle"
            raise source.error(cause, lines[first // width])
        if extra := len(texts) % height:
            cause = f"the grid that starts here breaks off after {extra} of its {side} rows"
            raise source.error(f"{cause}, at line {lines[-1]}", lines[-extra])
        if side == 16:
            grids = zip(cells.reshape(-1, side, side), lines[::height], strict=True)
            found += [_large_puzzle(source, grid, line) for grid, line in grids]
        else:
            found += map(Puzzle, values.reshape(-1, side, side), lines[::height])
    if not found:
        raise source.error("there is no Sudoku puzzle in this file")
    return found


def _shape(width: int, cells: NDArray[np.uint8]) -> tuple[int, int]:
    """The side of the puzzles whose lines have this width, and the lines that each takes."""
    is_grid = width in (4, 9) or (width == 16 and cells[cells != BLANK].max(initial=0) > 4)
    return (width, width) if is_grid else (isqrt(width), 1)


def _large_puzzle(source: Source, cells: NDArray[np.uint8], line: int) -> Puzzle:
    """The digit 0 is a clue if there is no G, and the zeros stand as one value's clues can."""
    is_blank, is_zero = cells == BLANK, cells == 0
    if is_zero.any() and not (cells == 16).any():
        if not _clash(is_zero) and (is_blank.any() or is_zero.sum() == 16):
            return Puzzle(np.where(is_blank, 0, cells + 1), line, least=0)
        if is_blank.any():
            cause = "0 is either a hexadecimal clue that clashes, or a second way to write a blank"
            raise source.error(f"{cause}: write all blanks alike", line)
    return Puzzle(np.where(is_blank, 0, cells), line)


def _clash(grid: NDArray[np.uint8] | NDArray[np.bool_]) -> bool:
    """Does a value other than 0 stand twice in a row, a column or a box?"""
    units = np.sort(grid.astype(np.uint8).ravel()[[unit.scope for unit in _board(len(grid))[1]]])
    return bool(((units[:, 1:] == units[:, :-1]) & (units[:, 1:] > 0)).any())


def problem(grid: NDArray[np.uint8], least: int = 1) -> Problem:
    """A variable for each cell, named like r1c2, with the values from `least` up."""
    side = len(grid)
    names, units = _board(side)
    clues = (_clue(cell, value) for cell, value in enumerate(grid.ravel().tolist()) if value)
    return Problem(names, [range(least, least + side)] * side**2, constraints=(*clues, *units))


@cache
def _clue(cell: int, value: int) -> Table:
    return Table((cell,), np.array([[value - 1]], np.int32), allowed=True)


@cache
def _board(side: int) -> tuple[tuple[str, ...], tuple[AllDifferent, ...]]:
    box = isqrt(side)
    cells = np.arange(side**2).reshape(side, side)
    boxes = cells.reshape(box, box, box, box).swapaxes(1, 2).reshape(side, side)
    scopes = np.concatenate([cells, cells.T, boxes]).tolist()
    names = tuple(f"r{row + 1}c{column + 1}" for row in range(side) for column in range(side))
    return names, tuple(AllDifferent(tuple(s), (tuple(range(side)),) * side) for s in scopes)
