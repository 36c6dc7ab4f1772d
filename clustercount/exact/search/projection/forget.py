"""Simplifies a projected CNF. `cpp/project/forget.cpp` says why its projection stays the same."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from clustercount._native.diagrams import clauses_of, forget
from clustercount._native.search import Database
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
FORGETTING_BUDGETS, TIGHTENING_BUDGETS = 15, 3


def forgetting(settings: Settings, problem: Problem) -> Iterator[Problem]:
    """Ever fewer hidden variables are in its clauses. The first stage has no more clauses."""
    if not problem.is_cnf or not settings.techniques.allows(FORGET):
        yield problem
        return
    hidden = np.ones(problem.variables, np.uint8)
    hidden[list(shown_of(problem))] = 0
    formula, timer = encode(problem, exact=True), Timer(settings.recorder)
    simplifier = Simplifier(formula, settings.techniques, SAME_SOLUTIONS, timer)
    database, budget = simplifier.database, first_budget(settings, formula)
    for growth in GROWTHS:
        with timer.doing(FORGET.name):
            forget(database, hidden, growth, FORGETTING_BUDGETS * budget, timer)
        simplifier.run(TIGHTENING, TIGHTENING_BUDGETS * budget)
        yield replace(problem, clauses=_clauses_in(database, hidden))


def forgotten(settings: Settings, problem: Problem) -> Problem:
    *_, last = forgetting(settings, problem)
    return last


def _clauses_in(database: Database, hidden: NDArray[np.uint8]) -> Clauses:
    # The way back holds nothing but units, so it changes just the variables that they fix.
    from_zeros, from_ones = database.way_back().up(np.indices((2, len(hidden)), np.uint8)[0])
    fixed = np.flatnonzero((from_zeros == from_ones) & (hidden == 0))
    units = np.where(from_zeros[fixed], fixed + 1, -fixed - 1)
    return Clauses(*clauses_of(database.formula())) + Clauses.of_rows(units[:, None])
