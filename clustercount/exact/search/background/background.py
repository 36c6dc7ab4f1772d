"""Keeps track of the components of a count that are not finished, and bounds their clusters.

The bounds are worked on between the rounds of whichever portfolio is running, on one of its cores.
They go by the clock, but have no say in which strategy wins.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from clustercount._native.search import Formula
from clustercount.exact.search.background.timetable import Timetable
from clustercount.exact.search.bounds.anytime import from_above, from_below
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.portfolio.portfolio import Portfolio
from clustercount.exact.search.portfolio.scheduler import with_stack
from clustercount.exact.search.settings import Settings
from clustercount.results.statistics import Effort

LONGEST_TURN = 0.05  # seconds, unless a single piece of work takes longer
BELOW_PER_ABOVE = 4  # the lower bound gets so many times as long, since it is the closer one


class Part:
    """An unfinished component, and what the background has found of it."""

    def __init__(self, component: Formula) -> None:
        self.component = component
        self.bounds = Figures()
        self.is_hard = False  # its portfolio has run for a round
        self._seconds: dict[Iterator[Figures], float] | None = None  # weighted, for each bound
        self._above: Iterator[Figures] | None = None

    @property
    def seconds(self) -> float:
        return min(self._seconds.values()) if self._seconds else 0

    @property
    def can_improve(self) -> bool:
        return self._seconds != {} and self.bounds.clusters is None

    def improve(self, settings: Settings) -> float:
        """Do one piece of work, and return its CPU time."""
        began = time.thread_time()
        if self._seconds is None:
            self._above = from_above(settings, self.component)
            self._seconds = {self._above: 0, from_below(settings, self.component): 0}
        bound = min(self._seconds, key=self._seconds.__getitem__)
        try:
            self.bounds = self.bounds.merged(next(bound))
        except (StopIteration, MemoryError):
            del self._seconds[bound]
            return time.thread_time() - began
        seconds = time.thread_time() - began
        self._seconds[bound] += seconds * (BELOW_PER_ABOVE if bound is self._above else 1)
        return seconds


class Background:
    def __init__(self, settings: Settings, timetable: Timetable) -> None:
        self.settings, self.timetable = settings, timetable
        self.wants_bounds = True
        self.is_looking_ahead = False
        self._began = time.process_time()
        self._seconds_on_bounds = 0.0
        self._parts: dict[Part, None] = {}  # an ordered set
        self._current: Part | None = None

    @property
    def seconds(self) -> float:
        return time.process_time() - self._began

    @property
    def has_use_for_later_parts(self) -> bool:
        is_hard = self._current is not None and self._current.is_hard
        return is_hard and self.wants_bounds

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """A count that is advanced in this block starts no portfolio. It only tells us of it."""
        before, self.is_looking_ahead = self.is_looking_ahead, True
        try:
            yield
        finally:
            self.is_looking_ahead = before

    def accompany(self, portfolio: Portfolio) -> Iterator[Figures]:
        """Like `portfolio.run`, with what we find added."""
        part = Part(portfolio.component)
        self._parts[part] = None
        try:
            while self.is_looking_ahead and portfolio.missing:
                portfolio.record(part.bounds)
                yield portfolio.figures
            if portfolio.missing:
                self._current = part
                yield from self._beside(portfolio, part)
        finally:
            del self._parts[part]

    def _beside(self, portfolio: Portfolio, part: Part) -> Iterator[Figures]:
        for figures in portfolio.run():
            figures = figures.merged(part.bounds)
            yield figures
            if portfolio.wanted in figures.known:
                break
        portfolio.record(part.bounds)

    def pace(self, microseconds: float) -> None:
        if self.seconds < self.timetable.bounds_after:
            return
        if self._current:
            self._current.is_hard = True
        allowance = self.timetable.bounds_share * self.seconds - self._seconds_on_bounds
        parts = [part for part in list(self._parts) if part.can_improve]
        if allowance > 0 and parts and self.wants_bounds:
            variables = max(part.component.variables for part in parts)
            with_stack(variables, partial(self._bound, parts, min(allowance, LONGEST_TURN)))

    def _bound(self, parts: list[Part], allowance: float) -> None:
        spent = 0.0
        parts.sort(key=lambda part: part.seconds)
        while spent < allowance and (parts := [part for part in parts if part.can_improve]):
            for part in parts:
                spent += part.improve(self.settings) if spent < allowance else 0
        self._seconds_on_bounds += spent
        self.settings.recorder.add(Effort("bounds", spent, runs=1))
