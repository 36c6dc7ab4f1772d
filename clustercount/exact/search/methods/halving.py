"""Marginals over clusters, for some of the variables at a time.

A census must keep every solution, so most passes are closed to it. But a pass that removes other
variables changes neither the clusters nor the values that the kept ones take in each. So the
variables are halved until what simplifying leaves of the formula has a quick census.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np

from clustercount._native.search import Formula, Role
from clustercount.exact.compiled import Stopped, Tallies, Weighed, completed
from clustercount.exact.search import tuning
from clustercount.exact.search.cells import Cells, Indexes
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import NO_SOLUTION, Findings, Method, Solved
from clustercount.exact.search.methods import search
from clustercount.exact.search.methods.recount import clusters_of
from clustercount.exact.search.reduce.simplifier import Simplifier, first_budget, fixed_values
from clustercount.exact.search.subproblems import Cnf, Component
from clustercount.exact.search.task import Task

Frozen = tuple[Fraction, Fraction]  # the shares of clusters that freeze a Boolean at 0, and at 1


class Halving:
    """It stops its task where it cannot help."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.steps_per_try = tuning.FIRST_STEPS_FOR_A_HALF

    def frozen(self, formula: Formula, kept: Indexes) -> list[Frozen]:
        return [each for half in np.array_split(kept, 2) for each in self._of_half(formula, half)]

    def _of_half(self, formula: Formula, kept: Indexes) -> list[Frozen]:
        simplifier = Simplifier(formula, Goal.CLUSTERS, self.task)
        budget, database = first_budget(formula, self.task), simplifier.database
        database.keep(kept.tolist())
        simplifier.tighten(budget)
        simplifier.shrink(budget)
        is_fixed, values = fixed_values(database, formula.variables)
        fixed_at = np.where(is_fixed, values.astype(np.int8), -1).tolist()
        found = {v: (Fraction(fixed_at[v] == 0), Fraction(fixed_at[v] == 1)) for v in kept.tolist()}
        for piece in database.components():
            origins = piece.origins()
            if len(own := np.flatnonzero(np.isin(origins, kept))):
                found.update(zip(origins[own].tolist(), self._of_piece(piece, own), strict=True))
        return list(found.values())

    def _of_piece(self, piece: Formula, kept: Indexes) -> list[Frozen]:
        """One variable cannot be halved, so it shows what a try is worth, or that none is."""
        component = Component(piece, 0, cells=Cells.of_booleans(np.arange(piece.variables)))
        steps = self.steps_per_try if len(kept) > 1 else tuning.MOST_STEPS_FOR_ONE_VARIABLE
        with self.task.limited(steps) as brief:
            [census] = search.run(search.BARRED_ACTIVITY, component, Goal.SHAPES, brief)
            if census is NO_SOLUTION:
                raise Stopped(self.task)
            tallies, clusters = census.part.tallies(), census.part.clusters
            if len(kept) == 1:
                self.steps_per_try = max(self.steps_per_try, tuning.SLACK_FOR_A_HALF * brief.steps)
            return [
                (Fraction(tallies[v][1 << 0], clusters), Fraction(tallies[v][1 << 1], clusters))
                for v in kept.tolist()
            ]
        if len(kept) == 1:
            raise Stopped(self.task)
        return self.frozen(piece, kept)


def by_halving(component: Component, goal: Goal, task: Task) -> Findings:
    cells = component.cells
    assert cells
    with task.limited(math.inf) as own:
        frozen = Halving(own).frozen(component.formula, np.arange(cells.size))
        if not (clusters := clusters_of(Cnf(component.formula), own)):
            yield NO_SOLUTION
            return
        tallies: Tallies = defaultdict(Counter)
        for owner, value, boolean, sign in cells.rows():
            tallies[owner][1 << value] = int(frozen[boolean][sign] * clusters)
        yield Solved(parts=[Weighed(clusters, completed(tallies, cells.as_box(), clusters))])


def is_boolean(component: Component, missing: Goal, task: Task) -> bool:
    """A variable with more values is several Booleans, which say nothing of its set one by one."""
    return bool(component.cells and (component.cells.roles == Role.PLAIN).all())


HALVING = Method("halving", Component, Goal.TALLIES, by_halving, is_boolean)
