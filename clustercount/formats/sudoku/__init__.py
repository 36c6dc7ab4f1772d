"""Sudoku puzzles with boxes of 2x2, 3x3 or 4x4: one a line, or as grids of lines."""

from clustercount.formats.sudoku.grids import Puzzle, fits, problem, puzzles, read
from clustercount.formats.sudoku.lines import SYMBOLS

__all__ = ["SYMBOLS", "Puzzle", "fits", "problem", "puzzles", "read"]
