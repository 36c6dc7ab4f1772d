"""The search engine as a `Compiler` of a projected problem.

The projection's plain part goes to a `SearchCompiler`, whose answers are given the whole problem's
variables. A diagram that stands alone gives a trace, as a search would have.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from clustercount._native.diagrams import Bdd, trace_of
from clustercount._native.search import Goal, Trace
from clustercount.exact import compiled
from clustercount.exact.compiled import (
    Box,
    Circuit,
    Conjunction,
    Decision,
    Flat,
    Found,
    Pace,
    Point,
    Retract,
    Route,
    Shapes,
    Weighed,
    booleans_of,
)
from clustercount.exact.search.compiler import SearchCompiler
from clustercount.exact.search.numbering.clusters import SearchClusters, clusters_of, solutions_of
from clustercount.exact.search.numbering.numbered import Independent, Mapped, Numbered
from clustercount.exact.search.paths.best_first import best_first
from clustercount.exact.search.projection.compile import as_flat, flat_of
from clustercount.exact.search.projection.factors import (
    DiagramClusters,
    DiagramSolutions,
    RenamedPart,
    as_piece,
    diagram_part,
    rekeyed,
    without_helpers,
)
from clustercount.exact.search.projection.pacing import paced
from clustercount.exact.search.projection.project import Compiled, Projection, Projector
from clustercount.exact.search.retracts import retracts_of
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.shapes.circuit import CircuitBuilder
from clustercount.exact.search.shapes.tallies import weigh
from clustercount.problem import Problem
from clustercount.problem.packing import Packing
from clustercount.results.events import Activity, Emit

# A path search claims so many microseconds a turn while it waits, and at first so many turns.
WORK_OF_WAITING, PATIENT_TURNS = 1000, 3000


def search_compiler(emit: Emit, problem: Problem, settings: Settings) -> compiled.Compiler:
    kind = SearchCompiler if problem.shown is None else ProjectedCompiler
    return kind(emit, problem, settings)


class ProjectedCompiler:
    def __init__(self, emit: Emit, problem: Problem, settings: Settings) -> None:
        self.emit, self.problem, self.settings = emit, problem, settings
        self.memory: int | None = settings.memory
        self._projection: Projection | None = None
        self._is_projecting = False

    def on(self, problem: Problem) -> compiled.Compiler:
        return search_compiler(self.emit, problem, self.settings)

    def clusters(self) -> compiled.Clusters | None:
        clusters = self._numbered_clusters(self.settings)
        return clusters if clusters.count else None

    def solutions(self) -> compiled.Solutions | None:
        projection = self._projected(self.settings)
        plain = solutions_of(self.settings, projection.exact).numbered
        solutions = self._side_by_side(plain, DiagramSolutions)
        return solutions if solutions.count else None

    def solution_tallies(self) -> list[Weighed] | None:
        return self._tallies(self._plain().solution_tallies(), Goal.SOLUTIONS)

    def z_tallies(self) -> list[Weighed] | None:
        return self._tallies(self._plain().z_tallies(), Goal.BOXES)

    def flat(self) -> Flat:
        return flat_of(self.settings, self.problem)

    def possible_values(self) -> Box | None:
        box = self._plain().possible_values()
        return box and rekeyed(box, self._projected(self.settings).variables)

    def retracts(self) -> Iterator[Retract | int]:
        projection = self._projected(self.settings)
        yield from retracts_of(self.settings, projection.loose)
        yield from (Retract(as_flat(each.bdd), []) for each in projection.alone)

    def circuit(self) -> Circuit:
        projection, plain = self._projected(self.settings), self._plain().circuit()
        if plain.root is None:
            return plain
        is_plain = np.isin([owner for owner, _ in booleans_of(self.problem)], projection.variables)
        booleans: list[int] = np.flatnonzero(is_plain).tolist()

        def renamed(side: Conjunction) -> Conjunction:
            signed = ((booleans[abs(each) - 1] + 1) * (1 if each > 0 else -1) for each in side[0])
            return side._replace(literals=list(signed))

        builder = CircuitBuilder(self.problem)
        builder.decisions += (
            Decision(booleans[boolean], low and renamed(low), high and renamed(high))
            for boolean, low, high in plain.decisions
        )
        builder.root_literals += renamed(plain.root).literals
        builder.root_decisions += plain.root.decisions
        for each in projection.alone:
            builder.add_piece(as_piece(each), self._trace(each, Goal.SOLUTIONS))
        return builder.circuit()

    def shapes(self, with_z: bool) -> Shapes | None:
        projection = self._projected(self.settings)
        if (plain := self._plain().shapes(with_z)) is None:
            return None
        parts: list[compiled.Part] = [RenamedPart(each, projection.variables) for each in plain[1]]
        parts += (diagram_part(self.settings, each) for each in projection.alone)
        return Shapes(rekeyed(plain.loose, projection.variables), parts)

    def two_apart(self, pace: Pace) -> Sequence[Point] | None:
        clusters = self._numbered_clusters(self.settings.also_pacing(pace))
        if clusters.count < 2:
            return [] if clusters.count else None
        return list(clusters.pick_many([0, 1], random.Random(self.settings.seed)))

    def together(self, first: Point, second: Point, pace: Pace) -> bool:
        return self._numbered_clusters(self.settings.also_pacing(pace)).together(first, second)

    def path_search(
        self, packing: Packing, start: Point, goal: Point, shortest: bool
    ) -> Route[Found | None]:
        """It waits for the projection that `together` makes, or makes one if nothing else does."""
        for _ in range(PATIENT_TURNS):
            if self._projection is not None:
                break
            yield WORK_OF_WAITING
        while self._is_projecting:
            yield WORK_OF_WAITING
        variables, problem = self._projected(self.settings).as_one_problem()
        ends, memory = (start[variables], goal[variables]), self.settings.memory // 2
        found = yield from best_first(Packing.of(problem), *ends, shortest, memory)
        if found is None or found.steps is None:
            return found
        return Found([(int(variables[variable]), value) for variable, value in found.steps])

    def _projected(self, settings: Settings) -> Projection:
        if self._projection is None:
            self.emit(Activity("projecting"))
            self._is_projecting = True
            try:
                self._projection = Projector(settings, self.problem).finish(settings)
            finally:
                self._is_projecting = False
        return self._projection

    def _plain(self) -> SearchCompiler:
        return SearchCompiler(self.emit, self._projected(self.settings).exact, self.settings)

    def _numbered_clusters(self, settings: Settings) -> SearchClusters:
        projection = self._projected(settings)
        plain = clusters_of(settings, projection.loose).numbered
        if projection.loose.variables > len(projection.variables):
            plain = without_helpers(plain, projection.loose, len(projection.variables))
        return self._side_by_side(plain, partial(DiagramClusters, settings))

    def _side_by_side(self, plain: Numbered, number: Callable[[Bdd], Numbered]) -> SearchClusters:
        projection = self._projected(self.settings)
        is_hidden = np.ones(self.problem.variables, np.bool_)
        is_hidden[list(compiled.shown_of(self.problem))] = False
        factors = [(projection.variables, plain), *((v, number(b)) for v, b in projection.alone)]
        whole = Independent(self.problem.variables, int(self.problem.sizes.max()), factors)
        return SearchClusters(Mapped(whole, lambda points, _: points * ~is_hidden, np.asarray))

    def _trace(self, diagram: Compiled, goal: Goal) -> Trace:
        return paced(self.settings, len(diagram.variables), partial(trace_of, diagram.bdd, goal))

    def _tallies(self, plain: list[Weighed] | None, goal: Goal) -> list[Weighed] | None:
        if plain is None:
            return None
        projection, signed = self._projected(self.settings), goal is Goal.BOXES
        return [
            *(Weighed(total, rekeyed(own, projection.variables)) for total, own in plain),
            *(weigh(as_piece(each), self._trace(each, goal), signed) for each in projection.alone),
        ]
