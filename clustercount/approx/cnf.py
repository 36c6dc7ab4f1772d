"""The fast forms for CNF: BP, and BP(-1), which on clauses is survey propagation."""

from functools import partial

import numpy as np

from clustercount._native import approx as native
from clustercount.approx import csp
from clustercount.approx.cycles import is_forest, short_cycle_notes
from clustercount.approx.iteration import Iteration, settle
from clustercount.approx.result import TRIVIAL_BELOW, Estimate, Marginals, contradiction
from clustercount.approx.semirings import Values
from clustercount.problem import Clauses, Problem
from clustercount.problem.rows import Rows


def estimate(problem: Problem, clusters: bool, marginals: bool, iteration: Iteration) -> Estimate:
    variables = problem.variables
    simplified = native.simplify(variables, (problem.clauses.starts, problem.clauses.literals))
    if simplified is None:
        return contradiction("unit propagation reaches an empty clause")
    clauses, forced = simplified
    starts, literals = clauses
    scopes = (starts, literals >> 1)
    is_tree = iteration.schedule is None and is_forest(variables, scopes)
    if is_tree and not clusters:
        residual = Problem(problem.names, problem.domains, _as_written(clauses, forced))
        return csp.estimate(residual, clusters, marginals, iteration)
    notes = () if is_tree else short_cycle_notes(variables, scopes)
    del scopes

    def start(
        kind: type[native.Surveys | native.WideSurveys],
    ) -> native.Surveys | native.WideSurveys:
        if is_tree:
            warnings = np.zeros(len(literals))  # the only fixed point, as no leaf can warn
        elif clusters:
            warnings = iteration.random().random(len(literals))
        else:
            widths = np.diff(starts)
            warnings = np.repeat(0.5 ** (widths - 1), widths)
        return kind(variables, clauses, warnings, clusters)

    try:
        run = settle(partial(start, native.Surveys), len(starts) - 1, iteration)
        log_total = run[0].log_total()
    except OverflowError:
        run = settle(partial(start, native.WideSurveys), len(starts) - 1, iteration)
        log_total = run[0].log_total()
    messages, sweeps, converged = run
    if not converged:
        return Estimate(status="not-converged", sweeps=sweeps, notes=notes)
    if not clusters:
        log_total -= np.log(2) * np.count_nonzero(forced >= 0)
    biases = messages.biases().reshape(-1, 3)
    trivial = (
        clusters
        and len(literals)
        and (
            messages.strongest_warning() < TRIVIAL_BELOW
            or biases.max(axis=1).min() > 1 - TRIVIAL_BELOW
        )
    )
    return Estimate(
        log_total,
        status="trivial" if trivial else "converged",
        sweeps=sweeps,
        marginals=_marginals(problem, biases, forced) if marginals else None,
        notes=notes,
    )


def _as_written(clauses: Rows, forced: np.ndarray) -> Clauses:
    """The simplified clauses and a unit for each forced variable, in DIMACS literals."""
    starts, literals = clauses
    units = np.flatnonzero(forced >= 0)
    literals = np.concatenate([literals, 2 * units + forced[units]], dtype=np.int32)
    starts = np.concatenate([starts, starts[-1] + 1 + np.arange(len(units))])
    return Clauses(((literals >> 1) + 1) * (2 * (literals & 1) - 1), starts)


def _marginals(problem: Problem, biases: Values, forced: np.ndarray) -> Marginals:
    biases[forced >= 0] = np.eye(3)[forced[forced >= 0]]
    sets = (frozenset([0]), frozenset([1]), frozenset([0, 1]))
    return {
        name: {values: chance for values, chance in zip(sets, own, strict=True) if chance}
        for name, own in zip(problem.names, biases.tolist(), strict=True)
    }
