"""Runs the search engine with seeded mixes of its methods, passes and strategies."""

import random
from dataclasses import replace

from clustercount._native.search import Oracle
from clustercount.exact.search import tuning
from clustercount.exact.search.answers.compiler import SearchCompiler
from clustercount.exact.search.answers.count import count
from clustercount.exact.search.methods import search
from clustercount.exact.search.reduce.graph import GRAPH_PASSES
from clustercount.exact.search.reduce.passes import SHRINKING, TIGHTENING
from clustercount.exact.search.table import METHODS, settings_for
from clustercount.exact.search.task import Task
from clustercount.results.events import AtLeast, AtMost, Counted, Figure, Rigid, figures_in

FIGURES = ("clusters", "z_minus_one", "solutions")
DEFAULT = settings_for(memory=1 << 30)
STRATEGIES = (*search.STRATEGIES.values(), search.BARRED_DISSECT, search.BARRED_ACTIVITY)
# Without one of these, some subproblem would have no method for some goal.
INDISPENSABLE = {
    *("encode", "split", "simplify", "retract", "project", "constant", "project_active"),
    *("paths", "linking", "boxes", "tracing"),
    *(each.name for each in search.SEARCHES),
}
PASSES = {each.name for each in TIGHTENING + SHRINKING + GRAPH_PASSES}
SWITCHES = sorted(
    {"pin", "forget", "as_clauses", *PASSES, *(each.name for each in METHODS)} - INDISPENSABLE
)


def without(*names):
    assert set(names) <= set(SWITCHES)
    return frozenset(names)


def only(*names):
    """A graph is still taken for one."""
    assert set(names) <= set(SWITCHES)
    return without(*set(SWITCHES) - {"graph", *names})


def searching_by(strategies):
    """The methods, with these searches for every formula in place of the usual ones."""
    place = METHODS.index(search.SEARCHES[0])
    own = [search.searching(each) for each in strategies]
    return [*METHODS[:place], *own, *METHODS[place + len(search.SEARCHES) :]]


def random_strategy(rng, is_large):
    """Without a cache and blocks, large instances take exponential time."""
    return rng.choice(list(search.STRATEGIES.values())).replace(
        barred_first=rng.random() < 0.25,
        trace_renamings=rng.random() < 0.5,
        caching=is_large or rng.random() < 0.9,
        glue_by_blocks=is_large or rng.random() < 0.7,
        oracle=rng.choice(list(Oracle)),
        learning=rng.random() < 0.7,
    )


def random_shares(rng):
    """With a tiny share a method loses even on a tiny instance, so any other can win."""
    return {
        each.name: tuning.Weights(rng.choice([1e-3, 1e-2, 0.1]), memory=0.3) for each in METHODS
    }


def random_settings(seed, variables=0):
    """Simplifying finishes most small problems alone, so it is often switched off."""
    rng = random.Random(seed)
    share = rng.choice([0.2, 0.5, 0.8])
    off = [name for name in SWITCHES if rng.random() > share]
    strategies = [random_strategy(rng, variables > 20) for _ in range(rng.choice([1, 1, 1, 3]))]
    if all(strategy.symmetry for strategy in strategies):
        strategies.append(search.ACTIVITY)  # some search must serve every goal
    shares = random_shares(rng)
    if variables > 45:
        strategies.append(search.DISSECT.replace(name="large_dissect"))
        shares["large_dissect"] = tuning.Weights()
    return replace(
        DEFAULT,
        methods=searching_by(strategies),
        off=without(*off, *["quick_try"] * (rng.random() < 0.9)),
        cores=rng.choice([1, 1, 1, 3]),
        seed=seed,
        shares=shares,
        budget=rng.choice([1, 1000, DEFAULT.budget, 100 * DEFAULT.budget]),
        least_to_race=0,
        least_inputs=0,
        least_table=(3, 1),
        long_chain=0 if rng.random() < 0.25 else DEFAULT.long_chain,
    )


def compiler(problem, settings=DEFAULT):
    return SearchCompiler(problem, Task(settings))


def events_of(problem, settings=DEFAULT, wanted=FIGURES, timeout=None):
    events, figures = [], list(map(Figure, wanted))
    count(replace(settings, emit=events.append), problem.plain(), figures, timeout)
    return events


def figures(problem, settings=DEFAULT, wanted=FIGURES):
    """Also holds the bounds, and any claim of rigidity, against the figures."""
    events = events_of(problem, settings, wanted)
    found = {figure.value: value for figure, value in figures_in(events).items()}
    assert set(found) == set(wanted)
    assert sum(isinstance(event, Counted) for event in events) == len(found)
    assert all(0 < bound <= found["clusters"] for bound in bounds_in(events))
    assert all(each.clusters >= found["clusters"] for each in events if isinstance(each, AtMost))
    if Rigid() in events and {"solutions", "clusters"} <= set(found):
        assert found["solutions"] == found["clusters"] > 0
    return found


def bounds_in(events):
    return [event.clusters for event in events if isinstance(event, AtLeast)]
