"""Looks for two solutions in different clusters: one in a box that its cluster cannot leave, and
one outside it. This needs no count, but it cannot show that there is just one cluster.
"""

from collections.abc import Sequence

import numpy as np

from clustercount.exact.compiled import Point, Route
from clustercount.problem import Problem
from clustercount.problem.packing import Packing
from clustercount.queries.paths.boxes import Encloser, whitened

GUESSES = 3
MOST_PROBES = 255
CALLS_PER_PROBE = 4


def by_probing(problem: Problem, packing: Packing) -> Route[Sequence[Point] | None]:
    if apart := _by_guessing(problem, packing):
        return apart
    encloser, rng = Encloser(problem, packing, has_hard_calls=True), np.random.default_rng(0)
    for probe in range(1, MOST_PROBES + 1):
        if (inside := (yield from encloser.any_solution(rng))) is None:
            return None
        yield packing.size / 50
        outside = yield from encloser.solution_outside(whitened(problem, packing, inside))
        if outside is None:
            # A box that has grown for long tends to swallow everything, so most probes are short.
            calls = CALLS_PER_PROBE * (probe & -probe) ** 2
            box = yield from encloser.enclose(inside, lambda box: bool(box.all()), calls)
            outside = None if box is None else (yield from encloser.solution_outside(box))
        if outside is not None:
            return [inside, outside]
    return None


def _by_guessing(problem: Problem, packing: Packing) -> Sequence[Point] | None:
    """Millions of easy clauses take longer to hand to a SAT solver than to satisfy."""
    if (inside := packing.rules.guess(0)) is None:
        return None
    box = whitened(problem, packing, inside)
    for seed in range(1, 1 + GUESSES):
        outside = packing.rules.guess(seed)
        if outside is not None and not box[packing.atoms_of(outside)].all():
            return [inside, outside]
    return None
