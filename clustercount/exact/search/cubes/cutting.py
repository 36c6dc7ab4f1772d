"""Chooses the cuts that turn a cube into several."""

from collections import deque

from clustercount._native.cubes import best_slice, first_split
from clustercount._native.search import Formula, Meter, Order, Strategy
from clustercount.exact.search.cubes.tree import Cube, Path
from clustercount.exact.search.portfolio.strategies import LOOKAHEAD

Cuts = list[tuple[Path, int]]  # a cube, by its path from the first, and the variable to cut it on

MOST_CUTS_PER_PIECE = 3  # a cut with only one branch makes no further piece
VARIABLES_PER_WIDTH = 3  # with fewer, an order does not make the cache matter


def cut_variable(formula: Formula, strategy: Strategy) -> int:
    if strategy.order in (Order.SWEEP, Order.DISSECT):
        variable, width = best_slice(formula, strategy, Meter())
        if VARIABLES_PER_WIDTH * width <= formula.variables:
            return variable
    return first_split(formula, LOOKAHEAD, Meter())


def cuts_of(formula: Formula, strategy: Strategy, pieces: int) -> Cuts:
    """Breadth first, until there are so many pieces. Crumbs do not count."""
    leaves = deque([Cube(formula, wants_clusters=False)])
    cuts: Cuts = []
    while 0 < len(leaves) < pieces and len(cuts) < MOST_CUTS_PER_PIECE * pieces:
        cube = leaves.popleft()
        if cube.formula is not None and cube.is_needed:
            cuts.append((cube.path, cut_variable(cube.formula, strategy)))
            leaves.extend(leaf for leaf in cube.cut(cuts[-1][1]) if not leaf.is_crumb)
    return cuts
