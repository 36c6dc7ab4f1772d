"""Cuts a problem into components, with its solutions and its variables left as they are."""

from dataclasses import replace

import numpy as np

from clustercount._native.search import Database, Formula
from clustercount.exact.search import tuning
from clustercount.exact.search.cells import Cells, Loose
from clustercount.exact.search.encoding.encode import encoding_of
from clustercount.exact.search.encoding.encoding import BoxEncoding
from clustercount.exact.search.goal import EVERY_SOLUTION, Goal
from clustercount.exact.search.method import NO_SOLUTION, Factor, Findings, Method, Product, Role
from clustercount.exact.search.reduce.encode import steps_to_encode
from clustercount.exact.search.reduce.passes import PROBE, TIGHTENING
from clustercount.exact.search.reduce.simplifier import Simplifier, first_budget, fixed_values
from clustercount.exact.search.subproblems import Component, Csp
from clustercount.exact.search.task import Task


def split(csp: Csp, goal: Goal, task: Task) -> Findings:
    task.stand_back(steps_to_encode(csp.problem))
    formula, cells = _encoded(csp)
    database = _tightened(formula, csp.problem.is_cnf, goal, task)
    formulas = database.components()
    if formulas and not formulas[0].variables:
        yield NO_SOLUTION
        return
    cells = _still_possible(cells, database)

    homes, own_numbers = np.full(formula.variables, -1), np.zeros(formula.variables, np.intp)
    for place, each in enumerate(formulas):
        origins = each.origins()
        homes[origins], own_numbers[origins] = place, np.arange(len(origins))
    has_choice = np.bincount(cells.owners)[cells.owners] > 1
    is_bound = np.array([each.clauses > 0 for each in formulas] + [False])[homes[cells.booleans]]
    home_of_cell = np.where(has_choice & is_bound, homes[cells.booleans], -1)
    order = np.argsort(home_of_cell, kind="stable")
    cells = replace(cells, owners=csp.names[cells.owners], booleans=own_numbers[cells.booleans])
    groups = np.split(order, np.searchsorted(home_of_cell[order], np.arange(len(formulas))))

    loose, factors = [groups[0]], []
    for each, group in zip(formulas, groups[1:], strict=True):
        if not each.clauses:
            continue
        own = replace(cells.where(group), size=each.variables)
        says_some_value = each.clauses == 1 and each.literals == len(group)
        if says_some_value and len(own.variables) == 1:
            loose.append(group)
        else:
            factors.append(Factor(Component(each, task.settings.budget, cells=own)))
    box = Loose(cells.where(np.concatenate(loose)).as_box())
    yield Product(factors, join=lambda parts: [box, *parts])


def _encoded(csp: Csp) -> tuple[Formula, Cells]:
    problem, encoding = csp.problem, encoding_of(csp.problem, csp.all_barred)
    formula = encoding.formula
    if not isinstance(encoding, BoxEncoding):
        return formula, Cells.of_booleans(np.arange(problem.variables))
    owners = np.repeat(np.arange(problem.variables), problem.sizes)
    values = np.arange(len(owners)) - encoding.starts[owners]
    booleans = np.abs(encoding.avoided).astype(np.intp) - 1
    signs = (encoding.avoided < 0).astype(np.uint8)
    return formula, Cells(owners, values, booleans, signs, formula.variables)


def _tightened(formula: Formula, is_cnf: bool, goal: Goal, task: Task) -> Database:
    """The search counts on a box encoding's own clauses, so there only units and bars are added."""
    simplifier, budget = Simplifier(formula, goal, task), first_budget(formula, task)
    if not (is_cnf and simplifier.run(TIGHTENING, budget)):
        simplifier.run([PROBE], tuning.PROBING_BUDGETS * budget)
    return simplifier.database


def _still_possible(cells: Cells, database: Database) -> Cells:
    is_fixed, values = fixed_values(database, cells.size)
    is_fixed = is_fixed[cells.booleans]
    is_certain = is_fixed & (values[cells.booleans] == cells.signs)
    is_settled = np.isin(cells.owners, cells.owners[is_certain])
    return cells.where(is_certain | ~(is_fixed | is_settled))


SPLIT = Method("split", Csp, EVERY_SOLUTION | Goal.TALLIES, split, role=Role.REDUCTION)
