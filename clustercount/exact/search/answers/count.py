"""A count: it turns what the driver finds into events, each as soon as it is known."""

import math
import time
from collections.abc import Collection

from clustercount.exact.search import tuning
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.goal import BOUNDS, NOTHING, Goal
from clustercount.exact.search.method import Solved
from clustercount.exact.search.projection.reduce import Root
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.solve import solve, solved
from clustercount.exact.search.task import Task
from clustercount.problem import Problem
from clustercount.results.events import Activity, AtLeast, AtMost, Counted, Figure, Rigid

GOAL_FOR = {Figure.CLUSTERS: Goal.CLUSTERS | BOUNDS, Figure.Z_MINUS_ONE: Goal.Z}


def count(
    settings: Settings, problem: Problem, wanted: Collection[Figure], timeout: float | None = None
) -> int:
    """Emit each wanted figure once it is finished. Returns the steps that it took."""
    root, task = Root(problem), Counter(settings, wanted, timeout or math.inf)
    goal = NOTHING
    for figure in wanted:
        goal |= GOAL_FOR.get(figure, NOTHING)
    if goal:
        settings.emit(Activity("searching"))
        for known in solve(root.subproblem(), goal | Goal.RIGIDITY, task):
            task.report(known)
    if Figure.SOLUTIONS in task.missing:
        settings.emit(Activity("counting solutions"))
        solutions = solved(root.subproblem(all_barred=True), Goal.CLUSTERS, task).clusters
        task.report(Solved(solutions=solutions))
    return task.steps


class Counter(Task):
    """The root task of a count. It emits each wanted figure once, and each better bound."""

    def __init__(self, settings: Settings, wanted: Collection[Figure], timeout: float) -> None:
        super().__init__(settings)
        self.missing = set(wanted)
        self.has_told_rigidity = False
        self.bounds = self.emitted_bounds = Figures()
        self.began = self.statistics_due = self.bounds_due = time.monotonic()
        self.timeout = timeout

    def seconds_to_last_call(self) -> float:
        lacks_solution = Figure.CLUSTERS in self.missing and not self.bounds.at_least
        share = tuning.LAST_CALL_FOR_A_SOLUTION if lacks_solution else tuning.LAST_CALL
        seconds = share * min(self.timeout, tuning.LONG_COUNT)
        return self.began + self.timeout - seconds - time.monotonic()

    def poll(self) -> None:
        super().poll()
        if time.monotonic() >= self.statistics_due:
            self._emit_statistics()
        self._emit_bounds()

    def report(self, known: Solved) -> None:
        if known.is_rigid and known.low and not self.has_told_rigidity:
            self.has_told_rigidity = True
            self.settings.emit(Rigid())
        each_is_a_cluster = known.is_rigid or known.clusters == 0
        values = {
            Figure.Z_MINUS_ONE: known.z,
            Figure.CLUSTERS: known.clusters,
            Figure.SOLUTIONS: known.solutions or (known.clusters if each_is_a_cluster else None),
        }
        if known.solutions == 0:
            values = dict.fromkeys(Figure, 0)
        news = [
            (f, value) for f, value in values.items() if f in self.missing and value is not None
        ]
        if news:  # the run may be ended at its last figure
            self._emit_statistics()
        for figure, value in news:
            self.missing.remove(figure)
            self.settings.emit(Counted(figure, value))
        self.bounds = self.bounds.merged(Figures(at_least=known.low, at_most=known.high))
        self._emit_bounds()

    def _emit_bounds(self) -> None:
        """A result keeps every event, so in a count of days they must come ever more seldom."""
        before, now = self.emitted_bounds, time.monotonic()
        if Figure.CLUSTERS not in self.missing or now < self.bounds_due or self.bounds == before:
            return
        if self.bounds.at_least > before.at_least:
            self.settings.emit(AtLeast(self.bounds.at_least))
        if self.bounds.at_most is not None and self.bounds.at_most != before.at_most:
            self.settings.emit(AtMost(self.bounds.at_most))
        self.emitted_bounds = self.bounds
        self.bounds_due = now + tuning.PAUSE_BETWEEN_BOUNDS * (now - self.began)

    def _emit_statistics(self) -> None:
        now = time.monotonic()
        pause = tuning.PAUSE_BETWEEN_STATISTICS * (now - self.began)
        self.statistics_due = now + max(pause, tuning.LEAST_SECONDS_BETWEEN_STATISTICS)
        if self.settings.recorder.on:
            self.settings.recorder.book()
            self.settings.emit(self.settings.recorder.statistics())
