"""Belief propagation in any semiring."""

from dataclasses import replace
from typing import Any

from clustercount.approx import beliefs
from clustercount.approx.beliefs import Beliefs
from clustercount.approx.factor_graph import FactorGraph
from clustercount.approx.iteration import Iteration
from clustercount.approx.semirings import SEMIRINGS
from clustercount.errors import InputError
from clustercount.problem import Problem
from clustercount.results.events import Emit
from clustercount.runs import Job, Limits, finished


def propagate(
    model: FactorGraph | Problem,
    semiring: str = "sum-product",
    *,
    schedule: str | None = None,
    damping: float | None = None,
    max_sweeps: int = 1000,
    tolerance: float = 1e-9,
    timeout: float | None = None,
    memory: int | str | None = None,
    seed: int = 0,
) -> Beliefs:
    """Pass messages on a factor graph: its total, its marginals and its best configuration.

    `semiring` is "sum-product", "max-product", "min-product", "max-sum", "min-sum" or "boolean".
    A Problem's weight w counts as ln w in max-sum and as -ln w in min-sum. With no `schedule`, a
    tree is solved exactly in two passes. The other options are those of `estimate`.

    >>> import clustercount as cc
    >>> costs = cc.FactorGraph.from_tables(
    ...     {"a": [0, 1], "b": [0, 1]}, [(["a"], [3, 1]), (["a", "b"], lambda a, b: 5 * (a == b))]
    ... )
    >>> result = cc.propagate(costs, "min-sum")
    >>> result.total, result.best
    (1.0, {'a': 1, 'b': 0})
    """
    if semiring not in SEMIRINGS:
        raise InputError(f"the semiring is one of {', '.join(SEMIRINGS)}, not {semiring!r}")
    if not isinstance(model, FactorGraph | Problem):
        raise InputError(f"expected a FactorGraph or a Problem, not {type(model).__name__}")
    iteration = Iteration(schedule, damping, max_sweeps, tolerance, seed)
    job = Job.of(propagate_job, model.plain(), semiring, iteration)
    result = finished(job, Limits(timeout, memory))

    def named(by_variable: Any, convert: Any) -> Any:
        if by_variable is None:
            return None
        rows = zip(model.names, model.domains, by_variable.values(), strict=True)
        return {name: convert(domain, own) for name, domain, own in rows}

    return replace(
        result,
        marginals=named(
            result.marginals, lambda domain, own: dict(zip(domain, own.values(), strict=True))
        ),
        best=named(result.best, lambda domain, index: domain[index]),
    )


def propagate_job(
    emit: Emit, model: FactorGraph | Problem, semiring: str, iteration: Iteration
) -> Beliefs:
    graph = FactorGraph.from_problem(model) if isinstance(model, Problem) else model
    return beliefs.propagate(graph, SEMIRINGS[semiring], iteration)
