"""Runs the passes on a formula, and gives what is left as a product of its components."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from clustercount._native.certificate import write_eliminations, write_high_literals
from clustercount._native.cubes import formula_bytes
from clustercount._native.search import Database, Formula, Meter, is_contractible
from clustercount.exact.search import tuning
from clustercount.exact.search.encoding.encoding import Values, bits
from clustercount.exact.search.goal import WISHES, Goal
from clustercount.exact.search.method import Factor, Product
from clustercount.exact.search.numbering import Extension
from clustercount.exact.search.proof import NoHoles, proof_of_product
from clustercount.exact.search.reduce.passes import PURE_LITERALS, SHRINKING, TIGHTENING, Pass
from clustercount.exact.search.settings import THEOREMS
from clustercount.exact.search.subproblems import Component
from clustercount.exact.search.task import Task
from clustercount.results.statistics import Effort


def first_budget(formula: Formula, task: Task) -> int:
    return task.settings.budget + tuning.BUDGET_PER_LITERAL * formula.literals


def without_pure_literals(formula: Formula) -> Database:
    database = Database(formula)
    PURE_LITERALS.run(database, 0, Meter())
    return database


def fixed_values(database: Database, variables: int) -> tuple[Values, Values]:
    """Which variables are fixed, and to what. It holds for those that no pass could remove."""
    # The way back changes such a variable only where a unit fixes it.
    from_zeros, from_ones = database.way_back().up(np.indices((2, variables), np.uint8)[0])
    return from_zeros == from_ones, from_zeros


def grouped(components: Sequence[Formula], budget: int, goal: Goal = Goal.Z) -> list[Factor]:
    """Equal components are solved once."""
    equal: dict[bytes, list[Formula]] = {}
    for component in components:
        equal.setdefault(formula_bytes(component), []).append(component)
    return [
        Factor(
            Component(copies[0], budget),
            len(copies),
            [each.origins() for each in copies] if Goal.POINTS in goal else (),
        )
        for copies in equal.values()
    ]


class Simplifier:
    """Uses the passes that keep the goal. For PROOF it needs the variables' names in the proof."""

    def __init__(self, formula: Formula, goal: Goal, task: Task, names: Values | None = None):
        self.database, self.task = Database(formula), task
        self.goal, self.names = goal & ~WISHES, np.asarray([] if names is None else names, np.int32)
        self.settled = False  # a larger budget would find nothing more
        self.no_holes = False
        self._hint: NoHoles | None = None
        self._variables_before_round = 0

    def tighten(self, budget: int) -> None:
        """The first half of a round. Elimination can hide what `prove_no_holes` looks for."""
        self._variables_before_round = self.database.size.variables
        self.settled = self.run(TIGHTENING, budget)

    def shrink(self, budget: int) -> None:
        """The second half of a round, and further rounds while they pay."""
        self.run(SHRINKING, budget)
        while self._has_shrunk_much():
            self.tighten(budget)
            self.run(SHRINKING, budget)

    def prove_no_holes(self, budget: int) -> None:
        if not self.task.settings.allows(THEOREMS):
            return
        with self.task.doing(THEOREMS):
            formula = self.database.formula()
            if Goal.PROOF not in self.goal:
                self.no_holes = is_contractible(formula, budget, self.task)
            elif high := write_high_literals(formula, self.names, budget, self.task):
                eliminations = write_eliminations(self.database.way_back(), self.names)
                self.no_holes, self._hint = True, NoHoles(eliminations, formula, high)
        self.task.settings.recorder.add(Effort(THEOREMS, successes=self.no_holes))

    def product(self, budget: int, split: bool = True) -> Product:
        """`budget` is where the simplifying of each factor will go on."""
        if not split:
            formulas = [self.database.formula()]
            origins: Sequence[Values] = [np.arange(formulas[0].variables)]
        elif self.goal & (Goal.POINTS | Goal.PROOF):
            formulas = self.database.components()
            origins = [each.origins() for each in formulas]
        else:
            return Product(grouped(self.database.components(), budget), no_holes=self.no_holes)
        way_back = self.database.way_back()
        if Goal.PROOF in self.goal:
            named = [(each, self.names[own]) for each, own in zip(formulas, origins, strict=True)]
            steps = write_eliminations(way_back, self.names)
            return Product(
                [Factor(Component(each, budget, names)) for each, names in named],
                join=partial(proof_of_product, steps, named, self._hint, self.names),
                no_holes=self.no_holes,
            )
        extension = Extension(
            way_back.variables,
            up=lambda points, _: way_back.up(bits(points)),
            down=lambda solution: way_back.down(bits(solution)),
        )
        if not split:
            whole = Factor(Component(formulas[0], budget), 1, origins)
            return Product([whole], extension, no_holes=self.no_holes)
        # A barred variable in no clause is a component too, and there can be millions.
        lone = [own[0] for each, own in zip(formulas, origins, strict=True) if not each.clauses]
        factors = grouped([each for each in formulas if each.clauses], budget, self.goal)
        isolated, sizes = np.array(lone, np.intp), np.full(len(lone), 2)
        return Product(factors, extension, isolated, sizes, no_holes=self.no_holes)

    def run(self, passes: Sequence[Pass], budget: int) -> bool:
        """True if a larger budget would find nothing more."""
        settled = True
        for each in passes:
            if self.goal in each.keeps and self.task.settings.allows(each.name):
                settled &= self._run_one(each, budget)
        return settled

    def _has_shrunk_much(self) -> bool:
        left = self.database.size.variables
        return 0 < left < tuning.WORTH_ANOTHER_ROUND * self._variables_before_round

    def _run_one(self, technique: Pass, budget: int) -> bool:
        recorder = self.task.settings.recorder
        if not recorder.on:
            return technique.run(self.database, budget, self.task)
        before = self.database.size
        with self.task.doing(technique.name):
            settled = technique.run(self.database, budget, self.task)
        after = self.database.size
        recorder.add(
            Effort(
                technique.name,
                variables_removed=before.variables - after.variables,
                clauses_removed=before.clauses - after.clauses,
                variables_barred=max(after.barred - before.barred, 0),
            )
        )
        return settled
