"""Where solutions are hard to find, CaDiCaL lists them, each outside the cores of those before.

No cluster leaves a core (see `cpp/bounds/lister.hpp`). So the solutions that agree with one, and
with no earlier one, are whole clusters, and the figures of these pieces add up.
"""

import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import numpy as np

from clustercount._native.cubes import Lister
from clustercount._native.search import Formula, Meter
from clustercount.exact.search import tuning
from clustercount.exact.search.encoding.encoding import Values
from clustercount.exact.search.goal import COUNTING, Goal
from clustercount.exact.search.method import NO_SOLUTION, Findings, Method, Product, Solved
from clustercount.exact.search.methods.search import is_like_random_3sat
from clustercount.exact.search.numbering import Numbering, OneCluster
from clustercount.exact.search.reduce.simplify import simplify
from clustercount.exact.search.solve import solve_product
from clustercount.exact.search.subproblems import Cnf, Component
from clustercount.exact.search.task import Task


class Pieces(Numbering):
    """Each piece comes with the literals of its core."""

    def __init__(self, pieces: Sequence[tuple[Values, Numbering]], variables: int) -> None:
        self.pieces, self.variables = pieces, variables
        self.starts = list(accumulate((each.count for _, each in pieces), initial=0))
        self.count = self.starts[-1]

    def pick(self, numbers: Sequence[int], rng: "np.random.Generator") -> Values:
        rows_of = defaultdict(list)
        for row, number in enumerate(numbers):
            rows_of[bisect_right(self.starts, number) - 1].append(row)
        points = np.empty((len(numbers), self.variables), np.uint8)
        for place, rows in rows_of.items():
            own = [numbers[row] - self.starts[place] for row in rows]
            points[rows] = self.pieces[place][1].pick(own, rng)
        return points

    def locate(self, solution: Values) -> Hashable:
        return next(
            (place, piece.locate(solution))
            for place, (core, piece) in enumerate(self.pieces)
            if (solution[core // 2] != core % 2).all()
        )


@contextmanager
def cadical(clauses: Iterable[list[int]], meter: Meter) -> Iterator[Any]:
    from pysat.solvers import Cadical195

    with Cadical195() as solver:
        for clause in clauses:
            solver.add_clause(clause)
            meter.spend(tuning.CADICAL_PER_LITERAL * len(clause))
        yield solver


def as_dimacs(clause: list[int]) -> list[int]:
    return [-(each // 2 + 1) if each & 1 else each // 2 + 1 for each in clause]


def has_solution(solver: Any, task: Task) -> bool:
    conflicts, answer = tuning.FEWEST_CADICAL_CONFLICTS, None
    while answer is None:
        before, began = solver.accum_stats(), time.monotonic()
        solver.conf_budget(conflicts)
        answer, seconds = solver.solve_limited(), time.monotonic() - began
        done = {name: count - before[name] for name, count in solver.accum_stats().items()}
        task.add_progress(conflicts=done["conflicts"])
        task.spend(tuning.CADICAL_PER_CONFLICT * done["conflicts"])
        task.spend(tuning.CADICAL_PER_PROPAGATION * done["propagations"])
        # A call cannot pause, so it must end well before the last call.
        growth = min(2, task.root.seconds_to_last_call() / (2 * seconds + 1e-9))
        conflicts = min(int(growth * conflicts), tuning.MOST_CADICAL_CONFLICTS)
        conflicts = max(conflicts, tuning.FEWEST_CADICAL_CONFLICTS)
    return bool(answer)


def by_cores(component: Component, goal: Goal, task: Task) -> Findings:
    variables, goal = component.variables, goal & COUNTING
    lister = Lister(component.formula, task)
    pieces: list[tuple[Values, Solved]] = []
    at_least = 0
    with cadical(map(as_dimacs, component.formula.literal_lists()), task) as solver:
        while has_solution(solver, task):
            solution = np.isin(np.arange(variables) + 1, solver.get_model()).astype(np.uint8)
            task.add_progress(nodes=1)
            task.spend(tuning.CADICAL_PER_LITERAL * variables)
            yield Solved(at_least=at_least + 1, witness=None if pieces else solution)
            if not (core := lister.core_of(solution)) or solutions_abound(task):
                return
            if len(core) == variables:
                piece = Solved(1, 1, numbering=OneCluster(solution))
            else:
                piece = solved_apart(lister.within(core), goal, task)
            pieces.append((np.array(core, np.int32), piece))
            at_least += max(piece.low, 1)
            solver.add_clause(as_dimacs(lister.forbid(core)))
    if not pieces:
        yield NO_SOLUTION
        return
    if Goal.Z in goal:
        yield Solved(z=sum(piece.z or 0 for _, piece in pieces))
    if Goal.POINTS in goal:
        numbered = [(core, piece.numbering) for core, piece in pieces if piece.numbering]
        yield Solved.numbered(Pieces(numbered, variables))
    elif Goal.CLUSTERS in goal:
        yield Solved(clusters=at_least)


def solutions_abound(task: Task) -> bool:
    """The search then meets them sooner."""
    return task.conflicts < tuning.LEAST_CONFLICTS_PER_CORE * (task.nodes - tuning.FEW_CORES)


def solved_apart(piece: Formula, goal: Goal, task: Task) -> Solved:
    """It does not pass the method `simplify`, at which a checkpoint would store every piece."""
    if not goal:
        return Solved()
    task.spend(tuning.STEPS_TO_START_A_COUNT + tuning.STEPS_TO_SET_UP_A_LITERAL * piece.literals)
    [product] = simplify(Cnf(piece), goal, task)
    assert isinstance(product, Product)
    *_, solved = solve_product(product, goal, task, no_holes=False)
    assert Goal.Z not in goal or solved.z is not None
    assert Goal.CLUSTERS not in goal or solved.clusters
    assert Goal.POINTS not in goal or solved.numbering
    return solved


CORES = Method(
    "cores",
    Component,
    COUNTING | Goal.LOWER_BOUND,
    by_cores,
    lambda component, *_: not is_like_random_3sat(component),  # look-ahead is far quicker there
)
