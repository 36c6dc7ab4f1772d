"""Simplifies a projected CNF. `cpp/project/forget.cpp` says why its projection stays the same."""

from dataclasses import replace

import numpy as np

from clustercount._native.diagrams import clauses_of, forget
from clustercount.exact.compiled import shown_of
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.formula import first_budget
from clustercount.exact.search.preprocess.passes import TIGHTENING
from clustercount.exact.search.preprocess.simplify import Simplifier
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import FORGET, SAME_SOLUTIONS
from clustercount.problem import Clauses, Problem

GROWTHS = (0, 4, 16)  # the clauses that eliminating one variable may add, round by round
FORGETTING_BUDGETS, TIGHTENING_BUDGETS = 30, 5


def forgotten(settings: Settings, problem: Problem) -> Problem:
    """On the same variables, with fewer hidden ones in its clauses."""
    if not settings.techniques.allows(FORGET):
        return problem
    hidden = np.ones(problem.variables, np.uint8)
    hidden[list(shown_of(problem))] = 0
    formula, timer = encode(problem, exact=True), Timer(settings.recorder)
    simplifier = Simplifier(formula, settings.techniques, SAME_SOLUTIONS, timer)
    database, budget = simplifier.database, first_budget(settings, formula)
    for growth in GROWTHS:
        with timer.doing(FORGET.name):
            forget(database, hidden, growth, FORGETTING_BUDGETS * budget, timer)
        simplifier.run(TIGHTENING, TIGHTENING_BUDGETS * budget)
    # The way back holds nothing but units, so it changes just the variables that they fix.
    from_zeros, from_ones = database.way_back().up(np.indices((2, len(hidden)), np.uint8)[0])
    fixed = np.flatnonzero((from_zeros == from_ones) & (hidden == 0))
    units = np.where(from_zeros[fixed], fixed + 1, -fixed - 1)
    clauses = Clauses(*clauses_of(database.formula())) + Clauses.of_rows(units[:, None])
    return replace(problem, clauses=clauses)
