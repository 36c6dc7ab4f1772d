"""The portfolio on one connected formula.

Several strategies search it at once, while one more task simplifies it with ever larger budgets.
If that gains much, the portfolio ends early, to start over on the better formula.
"""

import math
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from clustercount._native.search import Database, Formula, Progress, glue, least_clusters, search
from clustercount.exact.search.portfolio.scheduler import Cancelled, Poll, Scheduler, poll_until
from clustercount.exact.search.portfolio.strategies import (
    ACTIVITY,
    FOR_GLUING,
    Strategy,
    share_of,
)
from clustercount.exact.search.preprocess.simplify import simplify
from clustercount.exact.search.product import AT_LEAST, CLUSTERS, Found, Z
from clustercount.exact.search.settings import Settings

MOST_VARIABLES_FOR_QUICK_TRY = 500  # it runs on the caller's stack
STACK_MEGABYTES, VARIABLES_PER_MEGABYTE = 8, 1000
SIMPLIFYING_SHARE = 1.5
WORTH_STARTING_OVER = 0.85


class Portfolio:
    def __init__(
        self, settings: Settings, component: Formula, missing: set[str], found: Found, patient: bool
    ) -> None:
        self.settings, self.techniques, self.component = settings, settings.techniques, component
        self.missing, self.found, self.patient = missing, found, patient
        self.started, self.deadline = time.perf_counter(), math.inf
        self.lock = threading.RLock()
        self.scheduler: Scheduler | None = None
        self.memory = settings.memory  # for each task
        self.simplest = component  # with the same figures, but perhaps no longer connected
        self.z: int | None = None
        self.at_least = 0
        self.contractible = component.barred == component.variables
        # Simpler components with the same figures, and the budget that found them.
        self.better: tuple[list[Formula], int] | None = None

    def run(self) -> None:
        if self.component.variables <= MOST_VARIABLES_FOR_QUICK_TRY and self.techniques.quick_try:
            with suppress(Cancelled, MemoryError):
                poll = poll_until(self.started + self.techniques.quick_try)
                self.search(self.component, ACTIVITY, Progress(), poll)
        if not self.missing:
            return
        first, *others = self.settings.strategies(self.component)
        self.memory //= 1 + len(others) + len(FOR_GLUING)
        megabytes = STACK_MEGABYTES + self.component.variables // VARIABLES_PER_MEGABYTE
        self.scheduler = scheduler = Scheduler(self.is_over, self.settings.cores, megabytes << 20)
        self.enter(self.component, first)
        scheduler.add(self.simplify_further, lambda: SIMPLIFYING_SHARE)
        for strategy in others:
            self.enter(self.component, strategy)
        scheduler.finish()
        if not self.is_over():
            raise MemoryError

    def is_over(self) -> bool:
        return not self.missing or self.better is not None or time.perf_counter() > self.deadline

    def enter(self, formula: Formula, strategy: Strategy) -> None:
        if self.scheduler:
            progress = Progress()
            self.scheduler.add(
                partial(self.search, formula, strategy, progress),
                partial(share_of, formula, strategy, progress),
            )

    def record(self, name: str, value: int) -> None:
        with self.lock:
            self.found(name, value)
            self.missing.discard(name)

    def record_z(self, z: int) -> None:
        with self.lock:
            if self.z is None and not self.patient:
                self.deadline = 2 * time.perf_counter() - self.started + 0.05
            self.z = z
            self.record(Z, z)
            if self.contractible:
                self.record(CLUSTERS, z)

    def record_bound(self, at_least: int) -> None:
        """The first trace in a portfolio also brings in the strategies that make gluing cheap."""
        with self.lock:
            if self.scheduler and not self.at_least and self.simplest.barred:
                for strategy in FOR_GLUING:
                    self.enter(self.simplest, strategy)
            if self.scheduler and at_least > self.at_least:
                self.at_least = at_least
                self.record(AT_LEAST, at_least)

    def search(self, formula: Formula, strategy: Strategy, progress: Progress, poll: Poll) -> None:
        steered = replace(
            strategy,
            seed=self.settings.seed,
            learning=strategy.learning and self.techniques.learning,
            pure_literals=self.techniques.pure_literals,
            caching=self.techniques.caching,
        )
        tracing = CLUSTERS in self.missing and not self.contractible
        z, needs_gluing, trace = search(formula, steered, tracing, self.memory, progress, poll)
        if not needs_gluing:
            self.contractible = True
        self.record_z(z)
        if CLUSTERS in self.missing and trace is not None:
            self.record_bound(least_clusters(trace))
            by_blocks = self.techniques.glue_by_blocks
            self.record(CLUSTERS, glue(trace, by_blocks, self.memory // 2, poll))

    def prove_contractible(self, budget: int, poll: Poll, database: Database) -> None:
        needed = self.techniques.theorems and CLUSTERS in self.missing and not self.contractible
        if needed and database.formula().is_contractible(budget, poll):
            self.contractible = True
            if self.z is not None:
                self.record_z(self.z)

    def is_much_better(self, components: Sequence[Formula]) -> bool:
        """New bars do little for a search that is under way, but much for gluing."""

        def size(component: Formula) -> int:
            return component.variables - (0 if self.z is None else component.barred)

        return max(map(size, components), default=0) < WORTH_STARTING_OVER * size(self.component)

    def simplify_further(self, poll: Poll) -> None:
        database, budget, settled = Database(self.component), self.settings.budget, False
        while not settled:
            budget *= 3
            prove = partial(self.prove_contractible, budget, poll)
            settled = simplify(database, self.techniques, budget, poll, prove)
            self.simplest, components = database.formula(), database.components()
            if self.is_much_better(components):
                self.better = components, budget
                return
        self.prove_contractible(100 * budget, poll, database)
