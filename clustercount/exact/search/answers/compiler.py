"""The search engine as a `Compiler`. Its compiled forms must be used within `with_stack`."""

import random
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from clustercount.exact.compiled import (
    STEPS_PER_MICROSECOND,
    Box,
    Circuit,
    Flat,
    Found,
    OnWork,
    Point,
    Points,
    Retract,
    Route,
    Shapes,
    Weighed,
    loose_tallies,
    tallies_of,
)
from clustercount.exact.search import tuning
from clustercount.exact.search.answers.best_first import best_first
from clustercount.exact.search.answers.circuit import CircuitBuilder
from clustercount.exact.search.answers.together import NUMBERED, together
from clustercount.exact.search.cells import Loose
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import Factor, Product
from clustercount.exact.search.numbering import Numbering
from clustercount.exact.search.projection.compile import flat_of
from clustercount.exact.search.projection.reduce import Root
from clustercount.exact.search.solve import leaves, solved
from clustercount.exact.search.subproblems import Compiled, Component
from clustercount.exact.search.task import Task
from clustercount.problem import Problem
from clustercount.problem.packing import Packing
from clustercount.results.events import Activity


class SearchClusters:
    """The `Clusters` or `Solutions` of `exact/compiled.py`."""

    def __init__(self, numbering: Numbering) -> None:
        self.numbering, self.count = numbering, numbering.count

    def pick_many(self, numbers: Sequence[int], rng: random.Random) -> Points:
        if not all(0 <= number < self.count for number in numbers):
            raise IndexError("no such cluster")
        generator = np.random.default_rng(rng.getrandbits(128))
        return self.numbering.pick(numbers, generator).astype(np.int32)

    def sample(self, samples: int, rng: random.Random) -> Points:
        generator = np.random.default_rng(rng.getrandbits(128))
        return self.numbering.sample(samples, generator).astype(np.int32)

    def locate(self, solution: Point) -> Hashable:
        return self.numbering.locate(solution)


class Reporting(Task):
    """It tells a caller of its work, who may take a turn then, or end it."""

    def __init__(self, parent: Task, on_work: OnWork) -> None:
        super().__init__(parent)
        self.on_work, self.reported = on_work, 0

    def poll(self) -> None:
        super().poll()
        before, self.reported = self.reported, self.steps
        self.on_work((self.reported - before) / STEPS_PER_MICROSECOND)


class SearchCompiler:
    def __init__(self, problem: Problem, task: Task) -> None:
        self.problem, self.task, self.root = problem, task, Root(problem)
        self.emit = task.settings.emit
        self.memory: int | None = task.memory
        self._is_comparing = False

    def on(self, problem: Problem) -> "SearchCompiler":
        return SearchCompiler(problem, self.task)

    def clusters(self) -> SearchClusters | None:
        self.emit(Activity("numbering the clusters"))
        return self._numbered(self.task, all_barred=False)

    def solutions(self) -> SearchClusters | None:
        self.emit(Activity("numbering the solutions"))
        return self._numbered(self.task, all_barred=True)

    def solution_tallies(self) -> list[Weighed] | None:
        found = self._parts(Goal.WEIGHTS)
        return found and loose_tallies(found[0]) + found[1]

    def z_tallies(self) -> list[Weighed] | None:
        found = self._parts(Goal.BOX_WEIGHTS)
        return found and tallies_of(*found)

    def cluster_tallies(self) -> list[Weighed] | None:
        found = self._parts(Goal.SHAPES | Goal.TALLIES)
        return found and tallies_of(*found)

    def shapes(self, with_z: bool) -> Shapes | None:
        found = self._parts(Goal.SHAPES)
        return found and Shapes(*found)

    def circuit(self) -> Circuit:
        if (found := self._parts(Goal.CIRCUIT)) is None:
            return Circuit([], None)
        builder = CircuitBuilder(self.problem)
        for cells, trace in found[1]:
            builder.add_trace(cells, trace)
        builder.add_box(found[0])
        return builder.circuit()

    def retracts(self) -> Iterator[Retract | int]:
        found = self._parts(Goal.HOLES)
        return iter([0] if found is None else found[1])

    def flat(self) -> Flat:
        return flat_of(self.problem, self.task)

    def possible_values(self) -> Box | None:
        box: Box = {}
        whole = Factor(self.root.subproblem())
        for leaf, _ in leaves(whole, Goal.SHAPES, self.task, (Component, Compiled)):
            if isinstance(leaf, Product):
                for loose in leaf.join([]):
                    box |= loose.box
            elif isinstance(leaf, Component) and leaf.cells:
                box |= leaf.cells.as_box()
            elif leaf.known.clusters == 0:
                return None
        return box

    def two_apart(self, on_work: OnWork) -> Sequence[Point] | None:
        self.emit(Activity("looking for a second cluster"))
        if (clusters := self._numbered(Reporting(self.task, on_work), all_barred=False)) is None:
            return None
        rng = random.Random(self.task.settings.seed)
        return list(clusters.pick_many([0, 1], rng)) if clusters.count > 1 else []

    def together(self, first: Point, second: Point, on_work: OnWork) -> bool:
        ends, self._is_comparing = np.array([first, second]), True
        try:
            return together(self.root.subproblem(), ends, Reporting(self.task, on_work))
        finally:
            self._is_comparing = False

    def path_search(
        self, packing: Packing, start: Point, goal: Point, shortest: bool
    ) -> Route[Found | None]:
        if self.problem.shown is None:
            return best_first(packing, start, goal, shortest, self.task.memory * 3 // 4)
        return self._path_in_projection(start, goal, shortest)

    def _path_in_projection(self, start: Point, goal: Point, shortest: bool) -> Route[Found | None]:
        """It waits for the projection that `together` makes, or makes one if nothing else does."""
        waited = 0
        while not (self.root.projector and not self.root.projector.pending):
            if waited >= tuning.WAITING_FOR_A_PROJECTION and not self._is_comparing:
                break
            waited += tuning.PATH_TURN
            yield tuning.PATH_TURN / STEPS_PER_MICROSECOND
        projection = self.root.begun(self.task).finish(self.task)
        variables, problem = projection.as_one_problem(self.task)
        ends, memory = (start[variables], goal[variables]), self.task.memory // 2
        found = yield from best_first(Packing.of(problem), *ends, shortest, memory)
        if found is None or found.steps is None:
            return found
        return Found([(int(variables[variable]), value) for variable, value in found.steps])

    def _numbered(self, task: Task, all_barred: bool) -> SearchClusters | None:
        known = solved(self.root.subproblem(all_barred), NUMBERED, task)
        return SearchClusters(known.numbering) if known.numbering and known.clusters else None

    def _parts(self, goal: Goal) -> tuple[Box, list[Any]] | None:
        """The loose box, and the other parts. None stands for no solution."""
        self.emit(Activity("searching"))
        parts = solved(self.root.subproblem(goal is Goal.WEIGHTS), goal, self.task).parts
        if parts is None:
            return None
        loose = {v: mask for p in parts if isinstance(p, Loose) for v, mask in p.box.items()}
        return loose, [each for each in parts if not isinstance(each, Loose)]
