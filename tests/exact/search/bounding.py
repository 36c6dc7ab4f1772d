"""Counts with most of the time given to the bounds, so that small problems have them too."""

from dataclasses import replace

import pytest

from clustercount.exact.search import tuning
from clustercount.exact.search.method import NO_NEWS
from clustercount.exact.search.methods import bounds
from clustercount.exact.search.methods.bounds import BOUNDING, count_briefly
from clustercount.results.events import AtLeast, AtMost, figures_in
from tests.exact.search.mixes import events_of

NAMES = {"bounds: later factors", "bounds: solving", *(each.name for each in BOUNDING)}


def events_with_bounds(problem, settings, rng):
    def count_or_give_up(formula, steps, task):
        return count_briefly(formula, steps, task) if (formula.literals + salt) % 5 else NO_NEWS

    salt = rng.randrange(5)
    late = tuning.Weights(delay=rng.choice([1, 3]))
    shares = {each.name: late for each in settings.methods if each.name not in NAMES}
    shares |= {name: tuning.Weights(rng.choice([0.01, 0.1, 1])) for name in sorted(NAMES)}
    shares |= {"encode": tuning.Weights(), "simplify": tuning.Weights(), "factors": late}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuning, "FIRST_BLOCK", rng.randint(2, 8))
        patch.setattr(tuning, "DEFINABILITY_TESTS", rng.choice([1, 3, 100]))
        patch.setattr(tuning, "LISTING_STEPS", rng.choice([1, 10_000]))
        patch.setattr(tuning, "PAUSE_BETWEEN_BOUNDS", 0)
        patch.setattr(bounds, "count_briefly", count_or_give_up)
        settings = replace(settings, shares=shares, off=settings.off - NAMES)
        timeout = rng.choice([None, None, 1e-9])  # nothing stops it, but it is at its last call
        return events_of(problem, settings, ("clusters", "z_minus_one"), timeout)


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
