"""An unfinished component, and what the background has found of it."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from clustercount._native.search import Formula
from clustercount.exact.search.bounds.anytime import from_above, from_below
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import Invariant

if TYPE_CHECKING:
    from clustercount.exact.search.cubes.campaign import Campaign

BELOW_PER_ABOVE = 4  # the lower bound gets so many times as long, since it is the closer one


class Part:
    def __init__(self, component: Formula, wanted: Invariant, known: Figures) -> None:
        self.component, self.wanted, self.bounds = component, wanted, known
        self.campaign: Campaign | None = None
        self.is_hard = False  # its portfolio has run for a while
        self._seconds: dict[Iterator[Figures], float] | None = None  # weighted, for each bound
        self._above: Iterator[Figures] | None = None

    @property
    def figures(self) -> Figures:
        return self.bounds.merged(self.campaign.root.figures) if self.campaign else self.bounds

    @property
    def share_done(self) -> float:
        return self.campaign.share_done if self.campaign else 0

    @property
    def seconds(self) -> float:
        return min(self._seconds.values()) if self._seconds else 0

    @property
    def can_improve(self) -> bool:
        return self._seconds != {} and self.bounds.clusters is None

    def improve(self, settings: Settings) -> float:
        """Do one piece of work on the bounds, and return its CPU time."""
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
