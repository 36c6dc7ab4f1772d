"""Lists the solutions of a small problem with sums, and reads the figures off the list.

Clauses for a dense sum are many and propagate slowly, while its slack is one subtraction. So where
solutions are few, as in a perceptron, it is quicker to meet every one of them.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from clustercount._native.search import Listing
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.rivals.race import Rival
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import CLUSTERS, LISTING, Invariant, Z
from clustercount.problem import Problem, Sum
from clustercount.problem.packing import Packing

WORD_BITS = 64
MOST_LOADS = 1_000_000
MOST_SOLUTIONS, BYTES_PER_SOLUTION = 4_000_000, 100
# The search's clauses take about this long to write for each node of a sum's diagram.
STEPS_PER_NODE = 10_000
LEAST_HEAD_START = 10_000_000


def lister(settings: Settings, problem: Problem, wanted: Invariant, exact: bool) -> Rival | None:
    """With `exact`, it gives the number of solutions under the name of Z(-1)."""
    sums = [each for each in problem.constraints if isinstance(each, Sum)]
    if not sums or not settings.techniques.allows(LISTING, wanted) or not fits_a_word(problem):
        return None
    packing = Packing.of(problem)
    rows = len(packing.rows.capacities)
    if packing.diagrams or not 0 < rows * int(packing.first[-1]) <= MOST_LOADS:
        return None
    most = min(MOST_SOLUTIONS, settings.memory // BYTES_PER_SOLUTION)
    nodes = sum(map(diagram_nodes, sums))
    count = partial(count_listed, packing, most, wanted, exact)
    return Rival(LISTING.name, count, LEAST_HEAD_START + STEPS_PER_NODE * nodes)


def fits_a_word(problem: Problem) -> bool:
    if not 0 < problem.variables <= WORD_BITS or not problem.sizes.all():
        return False
    return sum((size - 1).bit_length() for size in problem.sizes.tolist()) <= WORD_BITS


def diagram_nodes(constraint: Sum) -> int:
    """A rough estimate. A layer has a node for each partial total."""
    spread = sum(max(own) - min(own) for own in constraint.weights)
    length = len(constraint.scope)
    return length * min(spread, 1 << length // 2) // 2


def count_listed(
    packing: Packing, most: int, wanted: Invariant, exact: bool, timer: Timer
) -> Figures:
    loads = heaviest_first(packing)
    sizes = np.array([len(each) for each in loads], np.int32)
    listing = Listing(sizes, np.concatenate(loads).ravel(), packing.rows.capacities, most, timer)
    if exact:
        return Figures(z=len(listing))
    return Figures(
        listing.clusters(timer) if CLUSTERS in wanted else None,
        listing.z_minus_one(timer) if Z in wanted else None,
    )


def heaviest_first(packing: Packing) -> list[NDArray[np.int64]]:
    """For each variable, the load of each value on each row. Heavy loads prune early."""
    widths, atoms, weights, capacities = packing.rows
    table = np.zeros((packing.first[-1], len(capacities)), np.int64)
    np.add.at(table, (atoms, np.repeat(np.arange(len(widths)), widths)), weights)

    def pressure(loads: NDArray[np.int64]) -> float:
        return float((loads / (np.abs(capacities) + 1)).sum()) / len(loads)

    return sorted(np.split(table, packing.first[1:-1]), key=pressure, reverse=True)
