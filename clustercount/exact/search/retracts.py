"""Simplifies a problem by the passes that keep its holes, and compiles what is left of it."""

from collections.abc import Iterator

import numpy as np

from clustercount._native.diagrams import clauses_of
from clustercount._native.search import Formula
from clustercount.exact.compiled import Retract
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.formula import count_components, first_budget
from clustercount.exact.search.preprocess.simplify import Simplifier
from clustercount.exact.search.projection.compile import flat_of
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import HOLES, Z
from clustercount.problem import Clauses, Problem


def retracts_of(settings: Settings, problem: Problem) -> Iterator[Retract | int]:
    formula = encode(problem, exact=False)
    simplifier = Simplifier(formula, settings.techniques, HOLES, Timer(settings.recorder))
    budget = first_budget(settings, formula)
    simplifier.tighten(budget)
    is_contractible = simplifier.prove_contractible(budget)
    simplifier.shrink(budget)
    for component in simplifier.database.components():
        if is_contractible or component.barred == component.variables:
            *_, figures = count_components(settings, [component], Z, True, contractible=True)
            assert figures.z is not None
            yield figures.z
        else:
            yield Retract(flat_of(settings, _as_plain_cnf(component)), [])


def _as_plain_cnf(formula: Formula) -> Problem:
    """Bars and tautologies forbid flips, which no plain clause does. Each is cut in two by a new
    variable, whose elimination would bring it back and keep the holes.
    """
    bars = [[v, -v] for v in (np.flatnonzero(formula.bars()) + 1).tolist()]
    variables, clauses = formula.variables, []
    for clause in [*Clauses(*clauses_of(formula)), *bars]:
        if len(set(map(abs, clause))) == len(clause):
            clauses.append(clause)
            continue
        variables += 1
        clauses.append([variables, *(each for each in clause if each > 0)])
        clauses.append([-variables, *(each for each in clause if each < 0)])
    return Problem.from_cnf(Clauses.of(clauses), variables)
