"""Bounded model checking: is there a path of k steps, for k = 1, 2, ...?

It wins on short paths through many solutions, and it needs no values for hidden variables.
"""

from itertools import count, pairwise

import numpy as np

from clustercount.exact.compiled import Point, Route, Step, shown_of
from clustercount.problem import Clauses, Problem
from clustercount.problem.packing import Packing
from clustercount.queries.paths.oracle import Oracle

MOST_SIZE = 30_000_000  # of all copies of the problem together


def by_unrolling(
    problem: Problem, packing: Packing, start: Point, goal: Point
) -> Route[list[Step] | None]:
    """A shortest path. It cannot show that there is none."""
    shown = np.array(shown_of(problem), np.intp)
    distance = int(np.count_nonzero(start[shown] != goal[shown]))
    if distance * packing.size > MOST_SIZE:
        return None
    oracle, wanted = Oracle(problem, packing), packing.atoms_of(goal)[shown]
    copies = [(yield from oracle.add_solution())]
    yield from oracle.add_clauses(Clauses.of_rows(copies[0][packing.atoms_of(start)[shown], None]))
    waste: list[int] = []
    for length in count(1):
        if length * packing.size > MOST_SIZE:
            return None
        copies.append((yield from oracle.add_solution()))
        changes = yield from oracle.add_step(*copies[-2:])
        before, after = (copy[wanted] for copy in copies[-2:])
        # A path is longer than the distance by one for each step that gives no variable its value
        # in the goal, and by one more for each that takes such a value away.
        for needed in (after, -before):
            waste += oracle.fresh(1).tolist()
            rows = np.column_stack([-changes[shown], needed, np.full(len(shown), waste[-1])])
            yield from oracle.add_clauses(Clauses.of_rows(rows))
        oracle.solver.add_clause(changes[shown].tolist())
        if length < distance:
            continue
        # Without this bound, the solver would have to refute a pigeonhole formula.
        switch = oracle.at_most(waste, length - distance)
        if (yield from oracle.solve([switch, *after.tolist()])):
            break
    steps = []
    for point, following in pairwise(oracle.points(*copies)):
        [variable] = shown[point[shown] != following[shown]].tolist()
        steps.append((variable, int(following[variable])))
    return steps
