"""The clusters of a projection from those of the whole problem, where these are few.

The image of a cluster is connected, so a projected cluster is a union of images. To find which
belong together, a walk starts in each. It asks a solver which neighbours are in the projection, and
in which cluster their witnesses lie. A walk that runs out of points has listed a whole projected
cluster. So the count is known once at most one walk is still going. This says nothing of Z(-1).
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clustercount._native.search import complete
from clustercount.exact.compiled import Point, shown_of
from clustercount.exact.search import tuning
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import NO_SOLUTION, Findings, Method, Solved
from clustercount.exact.search.numbering import Numbering, OneCluster
from clustercount.exact.search.projection.reduce import Projected
from clustercount.exact.search.solve import solved
from clustercount.exact.search.subproblems import Csp
from clustercount.exact.search.task import Task
from clustercount.problem import Problem


def by_whole(projected: Projected, goal: Goal, task: Task) -> Findings:
    problem = projected.root.begun(task).lightened
    whole = Csp(replace(problem, shown=None), all_barred=False)
    clusters = solved(whole, Goal.CLUSTERS | Goal.POINTS, task).numbering
    if clusters is None:
        yield NO_SOLUTION
    elif clusters.count == 1:
        yield Solved.numbered(OneCluster(clusters.pick([0], np.random.default_rng(0))[0]))
    else:
        yield Solved(at_least=1, at_most=clusters.count)
        if clusters.count <= tuning.MOST_WALKS and problem.is_cnf:
            yield Solved(Walks(problem, clusters, task).count())


def is_slow_to_project(projected: Projected, missing: Goal, task: Task) -> bool:
    return not projected.all_barred and bool(projected.root.begun(task).pending)


class Walks:
    def __init__(self, problem: Problem, clusters: Numbering, task: Task) -> None:
        self.clusters, self.task = clusters, task
        self.shown = list(shown_of(problem))
        # The solver completes the first variables, so the shown ones go there.
        is_hidden = ~np.isin(np.arange(problem.variables), self.shown)
        self.places = np.argsort(np.argsort(is_hidden, kind="stable"))
        moved = replace(problem, clauses=problem.clauses.renamed(self.places))
        self.formula = encode(moved, all_barred=False)

        seeds = clusters.pick(range(clusters.count), np.random.default_rng(0))
        self.walk_in = {clusters.locate(seed): walk for walk, seed in enumerate(seeds)}
        self.leaders = list(range(len(seeds)))
        self.frontiers: dict[int, deque[bytes]] = {walk: deque() for walk in self.leaders}
        self.walk_at: dict[bytes, int] = {}
        for walk, seed in enumerate(seeds):
            self._reach(seed[self.shown].astype(np.uint8).tobytes(), walk)

    def count(self) -> int | None:
        while len(self.walk_at) < tuning.MOST_WALKED_POINTS:
            going = [walk for walk, frontier in self.frontiers.items() if frontier]
            if len(going) < 2:
                return len(self.frontiers)
            # The one with the most ahead of it is the likeliest never to end, and need not.
            going.remove(max(going, key=lambda walk: len(self.frontiers[walk])))
            for walk in going:
                if frontier := self.frontiers.get(walk):
                    self._step(frontier.popleft(), walk)
        return None

    def _step(self, point: bytes, walk: int) -> None:
        for neighbour in _neighbours(point):
            if neighbour in self.walk_at:
                self._reach(neighbour, walk)
            elif (witness := self._witness(neighbour)) is not None:
                self.task.spend(tuning.STEPS_TO_LOCATE)
                self._unite(walk, self.walk_in[self.clusters.locate(witness)])
                self._reach(neighbour, walk)

    def _witness(self, point: bytes) -> Point | None:
        self.task.spend(tuning.STEPS_IN_PYTHON)
        model = complete(self.formula, np.frombuffer(point, np.uint8), self.task)
        return None if model is None else model[self.places].astype(np.int32)

    def _reach(self, point: bytes, walk: int) -> None:
        if point not in self.walk_at:
            self.frontiers[self._leader(walk)].append(point)
        self._unite(walk, self.walk_at.setdefault(point, walk))

    def _leader(self, walk: int) -> int:
        while self.leaders[walk] != walk:
            walk = self.leaders[walk]
        return walk

    def _unite(self, first: int, second: int) -> None:
        first, second = sorted([self._leader(first), self._leader(second)])
        if first != second:
            self.leaders[second] = first
            self.frontiers[first] += self.frontiers.pop(second)


def _neighbours(point: bytes) -> Iterator[bytes]:
    return (point[:v] + bytes([1 - value]) + point[v + 1 :] for v, value in enumerate(point))


WHOLE = Method("whole", Projected, Goal.CLUSTERS, by_whole, is_slow_to_project)
