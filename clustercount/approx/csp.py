"""BP and BP(-1) for any problem, on its factor graph."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clustercount.approx.beliefs import Beliefs, propagate
from clustercount.approx.cycles import short_cycle_notes
from clustercount.approx.factor_graph import FactorGraph
from clustercount.approx.iteration import Iteration
from clustercount.approx.result import TRIVIAL_BELOW, Estimate, Marginals, contradiction
from clustercount.approx.semirings import SEMIRINGS
from clustercount.problem import Problem
from clustercount.problem.graphs import Graph
from clustercount.problem.rows import rows_of

_Beliefs = Mapping[Hashable, Mapping[Hashable, float]]
_TOTALS = {True: "Z(-1)", False: "the true total"}


def estimate(problem: Problem, clusters: bool, marginals: bool, iteration: Iteration) -> Estimate:
    """Estimate Z(-1) if `clusters`, else the (weighted) number of solutions."""
    graph = FactorGraph.from_problem(problem, signed=clusters)
    beliefs = propagate(graph, SEMIRINGS["sum-product"], iteration)
    notes = graph.notes
    if beliefs.status == "contradiction" or (
        clusters
        and beliefs.marginals is None
        and _deduce(problem, iteration).status == "contradiction"
    ):
        reason = "propagating the constraints leaves a variable with no value"
        return replace(contradiction(reason), sweeps=beliefs.sweeps)
    if beliefs.cancelled:
        notes += ("The signed sums cancel, which leaves 0 / 0. Z(-1) may well be zero here.",)
    if beliefs.total is None:
        return Estimate(status="not-converged", sweeps=beliefs.sweeps, notes=notes)

    if beliefs.is_tree:
        notes += (f"The factor graph is a tree, so this is {_TOTALS[clusters]} up to rounding.",)
    else:
        notes += _cycle_notes(graph)
    if clusters and problem.sizes.max(initial=0) > 2:
        notes += ("With more than two values, Z(-1) often differs from the number of clusters.",)
    if beliefs.marginals is None:
        return Estimate(sign=0, sweeps=beliefs.sweeps, notes=notes)
    trivial = (
        clusters and not beliefs.is_tree and _is_trivial(problem, iteration, beliefs.marginals)
    )
    return Estimate(
        beliefs.log_total,
        int(math.copysign(1, beliefs.total)),
        "trivial" if trivial else "converged",
        beliefs.sweeps,
        marginals=_by_sets(beliefs.marginals, clusters) if marginals else None,
        notes=notes,
    )


def _deduce(problem: Problem, iteration: Iteration) -> Beliefs:
    """Signed messages can vanish by cancelling, so only Boolean ones prove anything."""
    undamped = Iteration(damping=0.0, max_sweeps=iteration.max_sweeps)
    return propagate(FactorGraph.from_problem(problem), SEMIRINGS["boolean"], undamped)


def _is_trivial(problem: Problem, iteration: Iteration, signed: _Beliefs) -> bool:
    """Do the beliefs describe a single box, other than a solution that is proved unique?"""
    sizes = np.abs([belief for own in signed.values() for belief in own.values()])
    if np.minimum(sizes, abs(sizes - 1)).max() > TRIVIAL_BELOW:
        return False
    possible = _deduce(problem, iteration).marginals
    return possible is None or any(sum(own.values()) > 1 for own in possible.values())


def _cycle_notes(graph: FactorGraph) -> tuple[str, ...]:
    """Short cycles among the factors on two variables, or else among all factors."""
    variables = len(graph.names)
    pairs = np.array([node.scope for node in graph.nodes if len(node.scope) == 2], np.int32)
    if 2 * len(pairs) > sum(len(node.scope) > 1 for node in graph.nodes):
        return short_cycle_notes(variables, Graph(np.arange(variables), pairs).neighbours)
    return short_cycle_notes(variables, rows_of([node.scope for node in graph.nodes if node.scope]))


def _by_sets(beliefs: _Beliefs, signed: bool) -> Marginals:
    if signed:
        return {name: _inverted(own) for name, own in beliefs.items()}
    return {
        name: {frozenset([value]): chance for value, chance in own.items() if chance}
        for name, own in beliefs.items()
    }


def _inverted(signed: Mapping[Any, float]) -> dict[frozenset[Hashable], float]:
    """Moebius inversion: p(A) is the sign of A times the sum of b(y) over all y that hold A."""
    sums = np.array([0.0, *signed.values()])
    for bit in range(len(signed).bit_length()):
        halves = sums.reshape(-1, 2, 1 << bit)
        halves[:, 0] += halves[:, 1]
    return {
        values: total if len(values) % 2 else -total
        for values, total in zip(signed, sums[1:].tolist(), strict=True)
        if abs(total) > 1e-14
    }
