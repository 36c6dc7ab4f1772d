"""Counts with the bounds worked out before each portfolio, so that small problems have them too."""

from dataclasses import replace

import pytest

from clustercount.exact.plan import TIMETABLE
from clustercount.exact.search import product
from clustercount.exact.search.background.background import Background
from clustercount.exact.search.bounds import anytime
from clustercount.exact.search.bounds.brief import count_briefly
from clustercount.exact.search.figures import Figures
from clustercount.results.events import AtLeast, AtMost, figures_in
from tests.exact.search.mixes import events_of


class BoundsFirst(Background):
    def __init__(self, settings, turns):
        super().__init__(settings, TIMETABLE)
        self.turns = turns

    def _beside(self, portfolio, part):
        part.is_hard = True
        for _ in range(self.turns):
            yield part.bounds
            for each in list(self._parts)[:4]:
                if each.can_improve:
                    each.improve(self.settings)
        yield from super()._beside(portfolio, part)


def events_with_bounds(problem, settings, rng):
    def count_or_give_up(settings, formula, steps):
        return count_briefly(settings, formula, steps) if rng.random() < 0.8 else Figures()

    background = BoundsFirst(settings, rng.choice([5, 20, 40]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(anytime, "FIRST_BLOCK", rng.randint(2, 8))
        patch.setattr(anytime, "LISTING_STEPS", rng.choice([1, 10_000]))
        patch.setattr(anytime, "count_briefly", count_or_give_up)
        patch.setattr(product, "PAUSE_PER_LOOK", 0)
        settings = replace(settings, background=background)
        return events_of(problem, settings, ("clusters", "z_minus_one"))


def checked_bounds(problem, known, settings, rng):
    """The best lower and upper bound, after every one is held against the truth."""
    events = events_with_bounds(problem, settings, rng)
    lows = [event.clusters for event in events if isinstance(event, AtLeast)]
    highs = [event.clusters for event in events if isinstance(event, AtMost)]
    low, high = max(lows, default=0), min(highs, default=None)
    assert low <= known["clusters"], lows
    assert high is None or known["clusters"] <= high, highs
    assert figures_in(events) == {name: known[name] for name in ("clusters", "z_minus_one")}
    return low, high
