"""The factors of a projection, in the forms that the questions take."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from clustercount._native.diagrams import Bdd, Linkage, trace_of
from clustercount._native.search import Census, Goal, Meter, complete
from clustercount.exact.compiled import Part, Point, Points, Shape, SizeSummary, Tallies
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.encoding.encoding import Values
from clustercount.exact.search.numbering.formula import bits
from clustercount.exact.search.numbering.numbered import Mapped, Numbered
from clustercount.exact.search.projection.count import linkage_of
from clustercount.exact.search.projection.pacing import paced
from clustercount.exact.search.projection.project import Compiled
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.shapes.part import SearchPart
from clustercount.exact.search.shapes.pieces import Cells, Piece
from clustercount.exact.search.statistics import Timer
from clustercount.problem import Problem
from clustercount.problem.sections import Indexes

Value = TypeVar("Value")


class DiagramClusters(Numbered):
    def __init__(self, settings: Settings, bdd: Bdd) -> None:
        self.settings, self.bdd = settings, bdd

    @cached_property
    def linkage(self) -> Linkage:
        return linkage_of(self.settings, self.bdd)

    @property
    def count(self) -> int:
        return self.linkage.clusters

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        hints = rng.integers(2, size=(len(numbers), len(self.bdd.order)), dtype=np.uint8)
        return self.linkage.pick(numbers, hints)

    def locate(self, solution: Values) -> Hashable:
        return self.linkage.locate(bits(solution))


class DiagramSolutions(Numbered):
    def __init__(self, bdd: Bdd) -> None:
        self.bdd = bdd

    @cached_property
    def count(self) -> int:
        return self.bdd.count_solutions()

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        return self.bdd.solutions_at(numbers)

    def locate(self, solution: Values) -> Hashable:
        return bits(solution).tobytes()


def without_helpers(numbered: Numbered, problem: Problem, variables: int) -> Numbered:
    """For a CNF in which the settings of the later variables are connected, over any solution."""
    formula = encode(problem, exact=False)

    def down(solution: Values) -> Values:
        model = complete(formula, bits(solution), Meter())
        if model is None:
            raise ValueError("not a solution")
        return model

    return Mapped(numbered, lambda models, _: models[:, :variables], down)


def as_piece(diagram: Compiled) -> Piece:
    """Its formula has the variables and no clause, so it serves only to read a trace."""
    booleans = np.arange(len(diagram.variables)).repeat(2)
    values = np.arange(len(booleans)) % 2
    cells = Cells(diagram.variables[booleans], values, booleans, values.astype(np.uint8))
    return Piece(encode(Problem.from_cnf([], len(diagram.variables)), exact=False), cells)


def diagram_part(settings: Settings, diagram: Compiled) -> Part:
    piece = as_piece(diagram)
    owners = diagram.variables.astype(np.uint32)  # they ascend, so they serve as places too

    def glue(memory: int, timer: Timer) -> Census:
        trace = trace_of(diagram.bdd, Goal.SHAPES, memory, timer)
        return Census(trace, piece.roles, owners, owners, memory // 2, timer)

    return SearchPart(piece, paced(settings, len(owners), glue))


def rekeyed(by_variable: Mapping[int, Value], names: Indexes) -> dict[int, Value]:
    return {int(names[variable]): value for variable, value in by_variable.items()}


class RenamedPart:
    """A part of a problem whose variable v is `names[v]` of the whole."""

    def __init__(self, part: Part, names: Indexes) -> None:
        self.part, self.names = part, names
        self.variables, self.clusters = names[part.variables], part.clusters

    @property
    def solutions(self) -> int:
        return self.part.solutions

    @property
    def z_minus_one(self) -> int:
        return self.part.z_minus_one

    def sizes(self, most_bars: int) -> Counter[int] | SizeSummary:
        return self.part.sizes(most_bars)

    def frozen_counts(self) -> Counter[int]:
        return self.part.frozen_counts()

    def tallies(self) -> Tallies:
        return rekeyed(self.part.tallies(), self.names)

    def ranked(self, rank: int) -> int:
        return self.part.ranked(rank)

    def shape(self, cluster: int) -> Shape:
        return self.part.shape(cluster)

    def z_of(self, clusters: Sequence[int]) -> list[int]:
        return self.part.z_of(clusters)

    def locate(self, solution: Point) -> int:
        return self.part.locate(solution[self.names])

    def solutions_at(self, cluster: int, indexes: Sequence[int]) -> Points:
        return self.part.solutions_at(cluster, indexes)
