"""Tries every input of a circuit that has few, and adds what the passing ones have in common.

The new clauses are implied, so every solution stays. A cipher with twenty open key bits stalls a
SAT solver, while `cpp/project/simulate.cpp` runs it on a thousand keys at once. Unit propagation
would blur which variables are the inputs, so this takes the clauses as written.
"""

from dataclasses import replace

import numpy as np

from clustercount._native.diagrams import inputs_of, simulate
from clustercount.exact.search import tuning
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.goal import SAME_SOLUTIONS, Goal
from clustercount.exact.search.method import NO_SOLUTION, Findings, Method, as_one
from clustercount.exact.search.numbering import Extension
from clustercount.exact.search.subproblems import Csp
from clustercount.exact.search.task import Task
from clustercount.problem import Clauses


def by_inputs(csp: Csp, goal: Goal, task: Task) -> Findings:
    problem = csp.problem
    task.spend(tuning.STEPS_TO_SET_UP_A_LITERAL * len(problem.clauses.literals))
    formula = encode(problem, all_barred=True)
    if (inputs := inputs_of(formula, task)) is None or len(inputs) < task.settings.least_inputs:
        return
    is_input = np.isin(np.arange(problem.variables), inputs).astype(np.uint8)
    if (passing := simulate(formula, is_input, task.memory, task)) is None:
        return
    if not passing.root:
        yield NO_SOLUTION
    elif passing.count_solutions() <= tuning.MOST_PASSING_INPUTS and (
        cover := passing.as_clauses(tuning.MOST_CLAUSES_OF_A_COVER, task.memory, task)
    ):
        clauses = problem.clauses + Clauses(*cover).renamed(np.flatnonzero(is_input))
        narrowed = Csp(replace(problem, clauses=clauses), csp.all_barred, csp.names)
        narrowed.has_tried_inputs = True
        yield as_one(narrowed, Extension(problem.variables), keeps_rigidity=True, ends_race=True)


def may_be_circuit(csp: Csp, missing: Goal, task: Task) -> bool:
    problem = csp.problem
    is_worth_a_race = problem.is_cnf and problem.variables >= task.settings.least_to_race
    return is_worth_a_race and not csp.has_tried_inputs and bool(problem.clauses.widths.all())


INPUTS = Method("inputs", Csp, SAME_SOLUTIONS, by_inputs, may_be_circuit)
