"""Keeps track of the components of a count that are not finished, and has them worked on.

Their bounds improve between the rounds of whichever portfolio is running, on one of its cores, and
a crew counts their cubes. Both go by the clock, which decides who finishes but never a figure.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from clustercount._native.search import Formula
from clustercount.exact.search.background.part import Part
from clustercount.exact.search.background.timetable import Timetable, Workers
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.portfolio.portfolio import Portfolio
from clustercount.exact.search.portfolio.scheduler import SECONDS_BETWEEN_UPDATES, with_stack
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import CLUSTERS
from clustercount.results.events import Emit, ShareDone, ignore
from clustercount.results.statistics import Effort

if TYPE_CHECKING:
    from clustercount.exact.search.background.crew import Crew
    from clustercount.exact.search.cubes.checkpoint import Checkpoint

LONGEST_TURN = 0.05  # seconds, unless a single piece of work takes longer
SHARE_WORTH_FINISHING = 0.25  # cubes that have come so far go on when their portfolio ends
MOST_CAMPAIGNS = 256


class Background:
    def __init__(
        self,
        settings: Settings,
        timetable: Timetable,
        emit: Emit = ignore,
        workers: Workers | None = None,
        checkpoint: "Checkpoint | None" = None,
    ) -> None:
        self.settings, self.timetable, self.emit = settings, timetable, emit
        self.workers, self.checkpoint = workers, checkpoint
        self.wants_bounds = True
        self.is_looking_ahead = False
        self._began = time.process_time()
        self._last_call = time.monotonic() + timetable.last_call
        self._seconds_on_bounds = 0.0
        self._parts: dict[Part, None] = {}  # an ordered set
        self._current: Part | None = None
        self._crew: Crew | None = None
        self._campaigns_ended = 0

    def close(self) -> None:
        if self._crew:
            self._crew.close()

    @property
    def seconds(self) -> float:
        return time.process_time() - self._began

    @property
    def has_use_for_later_parts(self) -> bool:
        is_hard = self._current is not None and self._current.is_hard
        return is_hard and (self.wants_bounds or self.timetable.cubes_after is not None)

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """A count that is advanced in this block starts no portfolio. It only tells us of it."""
        before, self.is_looking_ahead = self.is_looking_ahead, True
        try:
            yield
        finally:
            self.is_looking_ahead = before

    def accompany(self, portfolio: Portfolio) -> Generator[Figures, None, list[Formula] | None]:
        """Like `portfolio.run`, with what we find added. Returns any components to restart on."""
        component, checkpoint = portfolio.component, self.checkpoint
        known = checkpoint.figures_of(component) if checkpoint else Figures()
        part = Part(component, portfolio.wanted, known)
        self._parts[part] = None
        try:
            if checkpoint:
                portfolio.record(known)
                yield portfolio.figures
                if (components := checkpoint.components_of("restarted", component)) is not None:
                    return components
            while self.is_looking_ahead and portfolio.missing:
                portfolio.record(part.figures)
                yield portfolio.figures
            if portfolio.missing:
                self._current = part
                yield from self._beside(portfolio, part)
        finally:
            del self._parts[part]
            if self._crew and part.campaign:
                self._crew.drop(part.campaign)
                self._campaigns_ended += not portfolio.restart
        if checkpoint and portfolio.restart:
            checkpoint.add_components("restarted", component, portfolio.restart.components)
        return portfolio.restart.components if portfolio.restart else None

    def _beside(self, portfolio: Portfolio, part: Part) -> Iterator[Figures]:
        stored = portfolio.figures.known
        for figures in self._race(portfolio, part):
            figures = figures.merged(part.figures)
            if portfolio.contractible:
                figures = figures.without_holes()
            if self.checkpoint and portfolio.scheduler:
                if figures.known != stored:
                    self.checkpoint.add_counted(part.component, figures)
                    stored = figures.known
                self.checkpoint.commit()
            yield figures
            if portfolio.wanted in figures.known:
                break
        portfolio.record(part.figures)

    def _race(self, portfolio: Portfolio, part: Part) -> Iterator[Figures]:
        began = self.seconds
        try:
            for figures in portfolio.run():
                yield figures
                if portfolio.scheduler and portfolio.missing:
                    self._direct_crew(portfolio, part, self.seconds - began)
        except MemoryError:
            yield from self._without_portfolio(portfolio, part)
            raise
        if portfolio.restart:
            yield from self._without_portfolio(portfolio, part)

    def _without_portfolio(self, portfolio: Portfolio, part: Part) -> Iterator[Figures]:
        if self._crew and part.campaign and part.share_done >= SHARE_WORTH_FINISHING:
            self._crew.rival(part.campaign, None)
            while not part.campaign.is_stuck:
                self._crew.news.wait(SECONDS_BETWEEN_UPDATES)
                self._crew.news.clear()
                self._hear_crew(self._crew)
                yield portfolio.figures

    def _direct_crew(self, portfolio: Portfolio, current: Part, seconds_on_it: float) -> None:
        if self.timetable.cubes_after is None or self.seconds < self.timetable.cubes_after:
            return
        from clustercount.exact.search.background.crew import Crew
        from clustercount.exact.search.cubes.campaign import Campaign

        current.is_hard = True
        crew = self._crew = self._crew or Crew(self.settings, self.timetable, self.workers)
        others = [part for part in self._parts if part is not current][-MOST_CAMPAIGNS:]
        is_due = seconds_on_it >= self.timetable.cubes_after
        for part in [current, *others] if is_due else others:
            if part.campaign is None:
                part.campaign = Campaign(
                    self.settings, part.component, CLUSTERS in part.wanted, self.checkpoint
                )
                crew.add(part.campaign)
        crew.rival(current.campaign, portfolio.scheduler)
        self._hear_crew(crew)

    def _hear_crew(self, crew: "Crew") -> None:
        if crew.failure:
            raise crew.failure
        done = self._campaigns_ended + sum(part.share_done for part in self._parts)
        self.emit(ShareDone(done / (self._campaigns_ended + len(self._parts))))

    def pace(self, microseconds: float) -> None:
        if self.seconds < self.timetable.bounds_after:
            return
        if self._current:
            self._current.is_hard = True
        allowance = self.timetable.bounds_share * self.seconds - self._seconds_on_bounds
        if time.monotonic() > self._last_call:
            lows = [part.figures.low for part in list(self._parts)]
            if 0 in lows or set(lows) == {1}:
                allowance = LONGEST_TURN
        if allowance <= 0 or not self.wants_bounds:
            return
        if parts := [part for part in list(self._parts) if part.can_improve]:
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
