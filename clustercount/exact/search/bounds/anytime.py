"""Bounds that improve for as long as they are given time.

Each is a generator that does a short piece of work between two yields. What it yields holds for the
whole formula, though it may say less than an earlier yield.
"""

from collections.abc import Generator, Iterator

import numpy as np
from numpy.typing import NDArray

from clustercount._native.cubes import Lister, order_of, relaxed
from clustercount._native.search import Formula, Meter
from clustercount.exact.compiled import product
from clustercount.exact.search.bounds.brief import (
    components_within,
    count_briefly,
    without_pure_literals,
)
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.portfolio.strategies import SATURATE
from clustercount.exact.search.settings import Settings

FIRST_STEPS = 2_000_000
LISTING_STEPS = 5_000_000
STEPS_PER_LITERAL = 100  # for setting a search up
FIRST_BLOCK, BLOCK_GROWTH = 16, 1.5
MOST_LISTED = 100_000  # each adds a clause to the solver


def first_steps(formula: Formula) -> int:
    return FIRST_STEPS + STEPS_PER_LITERAL * formula.literals


def count_each(
    settings: Settings, components: list[Formula], steps: int
) -> Generator[Figures, None, list[Figures]]:
    counts = []
    for component in components:
        counts.append(count_briefly(settings, component, steps))
        yield Figures()
    return counts


def from_above(settings: Settings, formula: Formula) -> Iterator[Figures]:
    """Counts relaxations with ever larger blocks (see cpp/bounds/relax.hpp)."""
    steps, size = first_steps(formula), FIRST_BLOCK
    yield Figures(at_most=1 << formula.variables)
    while size < formula.variables:
        blocks = without_pure_literals(relaxed(formula, size)).components()
        counts = yield from count_each(settings, blocks, steps)
        highs = [
            1 << block.variables if each.high is None else each.high
            for block, each in zip(blocks, counts, strict=True)
        ]
        yield Figures(at_most=product(highs))
        if all(each.high is not None for each in counts):
            size = int(size * BLOCK_GROWTH)
        else:
            steps *= 2
    yield count_briefly(settings, formula, steps)


def from_below(settings: Settings, formula: Formula) -> Iterator[Figures]:
    """Finds a solution. Then it lists clusters, and counts cubes around it, turn by turn."""
    lister = Lister(formula, Meter())
    while not lister.clusters:
        if lister.exhausted:
            yield Figures(0, 0)
            return
        lister.advance(LISTING_STEPS)
        yield Figures(at_least=lister.clusters)
    best = 0
    for figures in around(settings, formula, lister.witness()):
        best = max(best, figures.low)
        yield figures
        if best < 100 * lister.clusters and not lister.exhausted:
            lister.advance(LISTING_STEPS)
            yield Figures(at_least=lister.clusters)
    while best < MOST_LISTED > lister.clusters and not lister.exhausted:
        lister.advance(LISTING_STEPS)
        yield Figures(at_least=lister.clusters)


def around(settings: Settings, formula: Formula, solution: NDArray[np.uint8]) -> Iterator[Figures]:
    """Fixes ever fewer barred variables as in the solution, and counts what is left.

    No cluster crosses a barred variable, so the clusters of such a cube are the formula's own.
    """
    order = np.array(order_of(formula, SATURATE, Meter()), np.int64)
    barred = order[formula.bars()[order] == 1]
    literals = (2 * barred + 1 - solution[barred]).tolist()
    steps, fixed, stride = first_steps(formula), len(literals), max(len(literals) // 4, 1)
    while fixed:
        cube = literals[: max(fixed - stride, 0)]
        counts = yield from count_each(settings, components_within(formula, cube), steps)
        yield Figures(at_least=product(max(each.low, 1) for each in counts))
        if all(each.z is not None for each in counts):
            fixed = len(cube)
            stride = max(min(2 * stride, fixed // 2), 1)
        else:
            steps += steps // (1 if stride == 1 else 4)
            stride = max(stride // 2, 1)
