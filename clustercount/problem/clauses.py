"""Clauses in flat integer arrays, so that millions of them stay small."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Clauses:
    """Clause c is `literals[starts[c]:starts[c + 1]]`.

    Literal v + 1 says that variable v has value index 1, and -(v + 1) that it has index 0; v has
    exactly two values. Clauses stand as written: they may be empty, tautological or repetitive.
    """

    literals: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    starts: NDArray[np.int64] = field(default_factory=lambda: np.zeros(1, np.int64))

    @classmethod
    def of(cls, clauses: Iterable[Iterable[int]]) -> "Clauses":
        rows = [tuple(clause) for clause in clauses]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        return cls(np.fromiter(chain.from_iterable(rows), np.int32, starts[-1]), starts)

    @classmethod
    def of_rows(cls, rows: NDArray[np.integer]) -> "Clauses":
        """One clause for each row of a matrix."""
        starts = np.arange(len(rows) + 1, dtype=np.int64) * rows.shape[1]
        return cls(rows.astype(np.int32).ravel(), starts)

    @classmethod
    def joined(cls, pieces: Sequence["Clauses"]) -> "Clauses":
        widths = np.concatenate([[0], *(piece.widths for piece in pieces)])
        return cls(np.concatenate([piece.literals for piece in pieces]), np.cumsum(widths))

    @property
    def widths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def select(self, which: NDArray[np.bool_] | NDArray[np.integer]) -> "Clauses":
        """The clauses that a mask or an array of positions picks."""
        begins = self.starts[:-1][which]
        widths = self.starts[1:][which] - begins
        starts = np.concatenate([[0], np.cumsum(widths)])
        places = np.repeat(begins - starts[:-1], widths) + np.arange(starts[-1])
        return Clauses(self.literals[places], starts)

    def renamed(self, names: NDArray[np.integer]) -> "Clauses":
        """Variable v becomes `names[v]`."""
        literals = np.sign(self.literals) * (names[abs(self.literals) - 1] + 1)
        return Clauses(literals.astype(np.int32), self.starts)

    def __add__(self, other: "Clauses") -> "Clauses":
        starts = np.concatenate([self.starts, other.starts[1:] + self.starts[-1]])
        return Clauses(np.concatenate([self.literals, other.literals]), starts)

    def __getitem__(self, position: int) -> list[int]:
        position = range(len(self))[position]
        clause: list[int] = self.literals[
            self.starts[position] : self.starts[position + 1]
        ].tolist()
        return clause

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[int]]:
        literals = self.literals.tolist()
        return (literals[start:end] for start, end in pairwise(self.starts.tolist()))
