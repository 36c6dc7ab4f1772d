"""Answers from repeated counts, for a piece whose trace is out of reach although its count is not.

A count may eliminate variables and use symmetry, which a trace of every solution may not. It pays
where that makes all the difference, as with parities and pigeonholes, or where solutions are few.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from clustercount.exact.compiled import Point, Points, Shape, Tallies, Weighed
from clustercount.exact.search.numbering.clusters import SearchClusters, clusters_of, solutions_of
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.shapes.pieces import Piece
from clustercount.problem import Problem

# Work is in about microseconds.
HEAD_START = 250_000  # of the search for a trace
WORK_TO_SIMPLIFY, WORK_PER_LITERAL = 1000, 2
WORK_TO_LIST, WORK_PER_LISTED_VALUE = 3, 0.05
NEARLY_ALL = 0.9
COUNTS_WORTH_A_LIST = 10
VALUES_AT_ONCE = 4_000_000


class Overtaken(Exception):
    """Ends the search for a trace, once recounting is the better bet."""


class Recounter:
    def __init__(self, settings: Settings, problem: Problem, piece: Piece) -> None:
        self.settings, self.whole, self.piece = settings, problem, piece
        self.variables = piece.variables
        self.work_on_trace = self.work_on_counts = 0.0

    def pace(self, work: float) -> None:
        """For the search for a trace, which may take half as long as recounting would."""
        self.work_on_trace += work
        if self.work_on_trace > HEAD_START and self.work_on_trace > self._total_work / 2:
            raise Overtaken

    def pace_if_rigid(self, work: float) -> None:
        """`pace` for a census. A variable without a bar may be rigid too, but that is rare."""
        formula = self.piece.formula
        if formula.barred >= NEARLY_ALL * formula.variables:
            try:
                self.pace(work)
            except Overtaken:
                if self.is_rigid:
                    raise

    @cached_property
    def is_rigid(self) -> bool:
        formula = self.piece.formula
        if formula.barred == formula.variables:
            return True
        return clusters_of(self.settings, self._first[0]).count == self.count

    @cached_property
    def _of_whole(self) -> SearchClusters:
        return self._solutions_of(self.whole.plain())

    @cached_property
    def _first(self) -> tuple[Problem, SearchClusters]:
        """The problem with all that lies outside the piece held at one solution, and its count."""
        problem = self.whole.plain()
        if len(self.variables) == problem.variables or not self._of_whole.count:
            return problem, self._of_whole
        [values] = self._of_whole.pick_many([0], random.Random(0)).tolist()
        outside = np.setdiff1d(np.arange(problem.variables), self.variables).tolist()
        problem = problem.assuming({problem.names[v]: values[v] for v in outside})
        return problem, self._solutions_of(problem)

    @property
    def count(self) -> int:
        return self._first[1].count

    def _solutions_of(self, problem: Problem) -> SearchClusters:
        def book(work: float) -> None:
            self.work_on_counts += work

        return solutions_of(replace(self.settings, pace=book), problem)

    @cached_property
    def _work_per_count(self) -> float:
        searching = self.work_on_counts if self._of_whole.count else 0
        return WORK_TO_SIMPLIFY + WORK_PER_LITERAL * self.piece.formula.literals + searching

    @cached_property
    def _work_per_solution(self) -> int:
        return int(WORK_TO_LIST + WORK_PER_LISTED_VALUE * self.whole.variables)

    @cached_property
    def _total_work(self) -> int:
        counts = len(self.piece.cells.owners) - len(self.variables)
        listing = self._of_whole.count * self._work_per_solution
        return min(listing, int(counts * self._work_per_count))

    def _listed(self, solutions: SearchClusters) -> Iterator[Points]:
        batch = VALUES_AT_ONCE // self.whole.variables + 1
        for start in range(0, solutions.count, batch):
            numbers = range(start, min(start + batch, solutions.count))
            yield solutions.pick_many(list(numbers), random.Random(0))[:, self.variables]

    def weighed(self) -> Weighed | None:
        """The solutions in which each variable takes each value; None if there are none."""
        if not self.count:
            return None
        problem, solutions = self._first
        cells = self.piece.cells
        tallies: Tallies = {variable: Counter() for variable in self.variables.tolist()}
        if self.count * self._work_per_solution <= self._total_work:
            columns = np.searchsorted(self.variables, cells.owners)
            takers = np.zeros(len(columns), np.int64)
            for points in self._listed(solutions):
                takers += (points[:, columns] == cells.values).sum(axis=0)
            for (owner, value, _, _), count in zip(cells.rows(), takers.tolist(), strict=True):
                tallies[owner][1 << value] = count
            return Weighed(self.count, tallies)
        least_values = {owner: value for owner, value, _, _ in reversed(cells.rows())}
        for owner, value, _, _ in cells.rows():
            if value != least_values[owner]:
                held = problem.assuming({problem.names[owner]: value})
                tallies[owner][1 << value] = self._solutions_of(held).count
        for owner, value in least_values.items():
            tallies[owner][1 << value] = self.count - tallies[owner].total()
        return Weighed(self.count, tallies)

    def ascending(self) -> Iterator[Point]:
        """The solutions in order. One variable after another is held, until few are left."""
        most_listed = 1 + COUNTS_WORTH_A_LIST * self._work_per_count // self._work_per_solution
        problem, solutions = self._first
        pending = [(problem, 0)]
        while pending:
            problem, held = pending.pop()
            if held:
                solutions = self._solutions_of(problem)
            if solutions.count <= most_listed:
                points = [point for batch in self._listed(solutions) for point in batch]
                yield from sorted(points, key=np.ndarray.tolist)
                continue
            variable = int(self.variables[held])
            for value in reversed(range(problem.sizes[variable])):
                pending.append((problem.assuming({problem.names[variable]: value}), held + 1))


class RigidPart:
    """A `Part` in which no variable can flip, so that each solution is a cluster."""

    def __init__(self, recounter: Recounter) -> None:
        self.recounter, self.variables = recounter, recounter.variables
        self.clusters = self.solutions = self.z_minus_one = recounter.count
        self._ascending = recounter.ascending()
        self._ranked: list[int] = []
        self._points: list[Point] = []  # those that anybody has asked about
        self._numbers: dict[bytes, int] = {}

    def _number(self, point: Point) -> int:
        number = self._numbers.setdefault(point.tobytes(), len(self._points))
        if number == len(self._points):
            self._points.append(point)
        return number

    def sizes(self, most_bars: int) -> Counter[int]:
        return Counter({1: self.clusters})

    def frozen_counts(self) -> Counter[int]:
        return Counter({len(self.variables): self.clusters})

    def tallies(self) -> Tallies:
        weighed = self.recounter.weighed()
        assert weighed is not None
        return weighed.tallies

    def ranked(self, rank: int) -> int:
        while len(self._ranked) <= rank:
            self._ranked.append(self._number(next(self._ascending)))
        return self._ranked[rank]

    def shape(self, cluster: int) -> Shape:
        return Shape(1, self._points[cluster], np.ones(len(self.variables), np.bool_))

    def z_of(self, clusters: Sequence[int]) -> list[int]:
        return [1] * len(clusters)

    def locate(self, solution: Point) -> int:
        return self._number(solution[self.variables])

    def solutions_at(self, cluster: int, indexes: Sequence[int]) -> Points:
        return np.tile(self._points[cluster], (len(indexes), 1))
