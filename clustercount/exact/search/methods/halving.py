"""Marginals over clusters, for some of the variables at a time.

A census must keep every solution, so most passes are closed to it. But a pass that removes other
variables changes neither the clusters nor the values that the kept ones take in each. So the
variables are halved until what simplifying leaves of the formula has a quick census.
"""

import math
from collections import Counter, defaultdict

import numpy as np

from clustercount._native.search import Formula, Role
from clustercount.exact.compiled import Tallies, Weighed, completed
from clustercount.exact.search import tuning
from clustercount.exact.search.cells import Cells, Indexes
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import NO_SOLUTION, Findings, Method, Solved
from clustercount.exact.search.methods import search
from clustercount.exact.search.methods.recount import clusters_of
from clustercount.exact.search.reduce.simplifier import Simplifier, first_budget, fixed_values
from clustercount.exact.search.subproblems import Cnf, Component
from clustercount.exact.search.task import Task

BOTH = 0b11  # as a set of values


class Halving:
    def __init__(self, clusters: int, task: Task) -> None:
        self.clusters, self.task = clusters, task
        self.steps_per_try: float = tuning.FIRST_STEPS_FOR_A_HALF

    def tallies(self, formula: Formula, kept: Indexes) -> list[Counter[int]]:
        """For each kept Boolean, the clusters by its set of values."""
        return [each for half in np.array_split(kept, 2) for each in self._of_half(formula, half)]

    def _of_half(self, formula: Formula, kept: Indexes) -> list[Counter[int]]:
        simplifier = Simplifier(formula, Goal.CLUSTERS, self.task)
        budget, database = first_budget(formula, self.task), simplifier.database
        database.keep(kept.tolist())
        simplifier.tighten(budget)
        simplifier.shrink(budget)
        is_fixed, values = fixed_values(database, formula.variables)
        outside_pieces = np.where(is_fixed, 1 << values, BOTH).tolist()
        found = {each: Counter({outside_pieces[each]: self.clusters}) for each in kept.tolist()}
        for piece in database.components():
            origins = piece.origins()
            if len(own := np.flatnonzero(np.isin(origins, kept))):
                found.update(zip(origins[own].tolist(), self._of_piece(piece, own), strict=True))
        return list(found.values())

    def _of_piece(self, piece: Formula, kept: Indexes) -> list[Counter[int]]:
        """One variable cannot be halved, and so shows what a try is worth."""
        component = Component(piece, 0, cells=Cells.of_booleans(np.arange(piece.variables)))
        with self.task.limited(self.steps_per_try if len(kept) > 1 else math.inf) as brief:
            [census] = search.run(search.BARRED_ACTIVITY, component, Goal.SHAPES, brief)
            [part] = census.parts or ()
            tallies, others = part.tallies(), self.clusters // part.clusters
            if len(kept) == 1:
                self.steps_per_try = max(self.steps_per_try, tuning.SLACK_FOR_A_HALF * brief.steps)
            return [
                Counter({values: count * others for values, count in tallies[boolean].items()})
                for boolean in kept.tolist()
            ]
        return self.tallies(piece, kept)


def by_halving(component: Component, goal: Goal, task: Task) -> Findings:
    cells = component.cells
    assert cells
    if not (clusters := clusters_of(Cnf(component.formula), task)):
        yield NO_SOLUTION
        return
    of_booleans = Halving(clusters, task).tallies(component.formula, np.arange(cells.size))
    tallies: Tallies = defaultdict(Counter)
    for owner, value, boolean, sign in cells.rows():
        tallies[owner][1 << value] = of_booleans[boolean][1 << sign]
    yield Solved(parts=[Weighed(clusters, completed(tallies, cells.as_box(), clusters))])


def is_boolean(component: Component, missing: Goal, task: Task) -> bool:
    """A variable with more values is several Booleans, which say nothing of its set one by one."""
    return bool(component.cells and (component.cells.roles == Role.PLAIN).all())


HALVING = Method("halving", Component, Goal.TALLIES, by_halving, is_boolean)
