"""The BDD engine as a `Compiler`. Its methods must run within `guard.with_room`."""

import random
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from clustercount.exact import compiled
from clustercount.exact.bdd.cover import CubeCover
from clustercount.exact.bdd.euler import Euler
from clustercount.exact.bdd.formula import Box, Formula
from clustercount.exact.bdd.glue import glued, lumped
from clustercount.exact.bdd.parts import announced, compile_for, digested, parts_of
from clustercount.exact.bdd.paths.connected import connectivity
from clustercount.exact.bdd.paths.path import by_layers, together
from clustercount.exact.bdd.portfolio import finish, portfolio
from clustercount.exact.bdd.shapes import tallies
from clustercount.exact.bdd.shapes.flatten import as_circuit, flatten
from clustercount.exact.bdd.shapes.of_cubes import CubeShapes
from clustercount.exact.bdd.shapes.of_diagram import DiagramShapes
from clustercount.exact.bdd.shapes.part import BddPart
from clustercount.exact.compiled import (
    Found,
    OnWork,
    Point,
    Points,
    Route,
    Shapes,
    Weighed,
    product,
    sample_box,
)
from clustercount.problem import Problem
from clustercount.problem.packing import Packing
from clustercount.results.events import Emit, Figure


class BddCompiler:
    def __init__(self, emit: Emit, problem: Problem, memory: int | None, seed: int) -> None:
        self.emit, self.problem, self.memory, self.seed = emit, problem, memory, seed

    def on(self, problem: Problem) -> "BddCompiler":
        return BddCompiler(self.emit, problem, self.memory, self.seed)

    def clusters(self) -> compiled.Clusters | None:
        shapes = self.shapes(with_z=False)
        return shapes and ClustersOfShapes(self.problem.variables, shapes)

    def solutions(self) -> compiled.Solutions | None:
        whole = parts_of(self.problem)
        if whole is None:
            return None
        parts = []
        for part in announced(self.emit, whole.formulas):
            cubes = digested(part, self.memory, lambda cube: DiagramShapes(lumped(cube.diagram)))
            if not cubes:
                return None
            parts.append(cubes)
        return _Solutions(self.problem.variables, whole.loose, parts)

    def solution_tallies(self) -> list[Weighed] | None:
        return tallies.of_parts(self.emit, self.problem, self.memory, signed=False)

    def z_tallies(self) -> list[Weighed] | None:
        return tallies.of_parts(self.emit, self.problem, self.memory, signed=True)

    def cluster_tallies(self) -> list[Weighed] | None:
        shapes = self.shapes(with_z=False)
        return shapes and compiled.tallies_of(*shapes)

    def flat(self) -> compiled.Flat:
        return flatten(self.emit, self.problem, self.memory)

    def possible_values(self) -> Box | None:
        if (whole := parts_of(self.problem)) is None:
            return None
        return whole.loose | {v: part.box[v] for part in whole.formulas for v in part.shown}

    def retracts(self) -> Iterator[compiled.Retract | int]:
        yield compiled.Retract(self.flat(), compiled.choices_of(self.problem))

    def circuit(self) -> compiled.Circuit:
        return as_circuit(self.flat())

    def shapes(self, with_z: bool) -> Shapes | None:
        whole = parts_of(self.problem)
        if whole is None:
            return None
        parts = []
        for formula in announced(self.emit, whole.formulas):
            if (part := self._part(formula, with_z)) is None:
                return None
            parts.append(part)
        return Shapes(whole.loose, parts)

    def _part(self, formula: Formula, with_z: bool) -> BddPart | None:
        wanted = list(Figure) if with_z else [Figure.CLUSTERS]
        form = finish(compile_for(formula, self.memory, wanted, census=True))
        if isinstance(form, CubeCover):
            if not form.solutions:
                return None
            return BddPart(CubeShapes(form), formula.shown, form.solutions, form.z_minus_one)
        if not form.root:
            return None
        numbering = glued(form, whole=True)
        z = Euler(form.nodes).of(form.root) if with_z else 0
        known_z = {0: z} if with_z and numbering.clusters == 1 else None
        return BddPart(DiagramShapes(numbering, known_z), formula.shown, form.solutions(), z)

    def two_apart(self, on_work: OnWork) -> Sequence[Point] | None:
        verdict = connectivity(self.emit, self.problem, on_work, self.memory)
        if verdict.connected is None:
            return None
        return [_as_array(each, self.problem.variables) for each in verdict.witnesses or ()]

    def together(self, first: Point, second: Point, on_work: OnWork) -> bool:
        return together(
            self.problem, [self._shown(first), self._shown(second)], on_work, self.memory
        )

    def path_search(
        self, packing: Packing, start: Point, goal: Point, shortest: bool
    ) -> Route[Found | None]:
        layers = by_layers(self.problem, [self._shown(start), self._shown(goal)], self.memory)
        return portfolio([layers])  # which turns CUDD's lack of memory into a MemoryError

    def _shown(self, point: Point) -> dict[int, int]:
        values = point.tolist()
        return {variable: values[variable] for variable in compiled.shown_of(self.problem)}


def _as_array(point: Mapping[int, int], variables: int) -> Point:
    array = np.zeros(variables, np.int32)
    array[list(point)] = list(point.values())
    return array


class ClustersOfShapes:
    """This engine's parts number their clusters from 0, so a number is read as their digits."""

    def __init__(self, variables: int, shapes: Shapes) -> None:
        self.variables, self.shapes = variables, shapes
        self.count = product(part.clusters for part in shapes.parts)

    def pick_many(self, numbers: Sequence[int], rng: random.Random) -> Points:
        points = np.zeros((len(numbers), self.variables), np.int32)
        sample_box(self.shapes.loose, points, rng)
        size_of = cache(lambda place, cluster: self.shapes.parts[place].shape(cluster).size)
        for point, number in zip(points, numbers, strict=True):
            for place, part in enumerate(self.shapes.parts):
                number, cluster = divmod(number, part.clusters)
                index = rng.randrange(size_of(place, cluster))
                point[part.variables] = part.solutions_at(cluster, [index])[0]
        return points

    def locate(self, solution: Point) -> tuple[int, ...]:
        return tuple(part.locate(solution) for part in self.shapes.parts)


class _Solutions:
    """Each part is a list of disjoint cubes, and each cube has its solutions as one cluster."""

    def __init__(self, variables: int, loose: Box, parts: list[list[DiagramShapes]]) -> None:
        self.variables, self.loose, self.parts = variables, loose, parts
        self.starts = [
            list(accumulate((cube.extent(0).size for cube in cubes), initial=0)) for cubes in parts
        ]
        free = product(mask.bit_count() for mask in loose.values())
        self.count = free * product(starts[-1] for starts in self.starts)

    def sample(self, samples: int, rng: random.Random) -> Points:
        points = np.zeros((samples, self.variables), np.int32)
        sample_box(self.loose, points, rng)
        for cubes, starts in zip(self.parts, self.starts, strict=True):
            for point in points:
                index = rng.randrange(starts[-1])
                place = bisect_right(starts, index) - 1
                solution = cubes[place].solution(0, index - starts[place])
                point[list(solution)] = list(solution.values())
        return points
