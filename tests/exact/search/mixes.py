"""Runs the search engine with seeded mixes of its techniques and strategies."""

import random
from dataclasses import fields, replace

from clustercount.exact.search.count import count_with
from clustercount.exact.search.portfolio.strategies import ACTIVITY, STRATEGIES, Oracle
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import Techniques

FIGURES = ("clusters", "z_minus_one", "solutions")
SWITCHES = [each.name for each in fields(Techniques) if each.type is bool]
DEFAULT = Settings(Techniques(), memory=1 << 30)


class Always(list):
    """The same strategies for every formula."""

    def __call__(self, formula):
        return self


def random_strategy(rng):
    """One with no share gives way at once, so that further simplifying can finish first."""
    return replace(
        rng.choice(STRATEGIES),
        oracle=rng.choice(list(Oracle)),
        learning=rng.random() < 0.7,
        share=rng.choice([0, 1, 1]),
    )


def random_settings(seed):
    """Simplifying finishes most small problems alone, so it is often switched off."""
    rng = random.Random(seed)
    share = rng.choice([0.2, 0.5, 0.8])
    switches = {name: rng.random() < share for name in SWITCHES}
    switches["caching"] = rng.random() < 0.9
    strategies = Always(random_strategy(rng) for _ in range(rng.choice([1, 1, 1, 3])))
    if all(strategy.symmetry for strategy in strategies):
        strategies.append(ACTIVITY)  # some task must keep a trace
    return Settings(
        Techniques(**switches, quick_try=0),
        memory=DEFAULT.memory,
        cores=rng.choice([1, 1, 1, 3]),
        seed=seed,
        strategies=strategies,
        budget=rng.choice([1, 1000, DEFAULT.budget, 100 * DEFAULT.budget]),
    )


def figures(problem, settings=DEFAULT, wanted=FIGURES):
    reports = []
    count_with(settings, lambda *report: reports.append(report), problem.plain(), wanted)
    found = {name: value for name, value in reports if name in FIGURES}
    bounds = [value for name, value in reports if name == "clusters_at_least"]
    assert set(found) == set(wanted)
    assert all(0 < bound <= found["clusters"] for bound in bounds)
    if ("rigid", True) in reports and {"solutions", "clusters"} <= set(found):
        assert found["solutions"] == found["clusters"]
    return found
