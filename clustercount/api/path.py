"""A sequence of single changes from one solution to another."""

import os
from collections.abc import Mapping
from typing import Any

from clustercount.api.asking import Given, ask, problem_from
from clustercount.api.naming import indexed
from clustercount.errors import InputError
from clustercount.exact.compiled import Point
from clustercount.exact.plan import Counting
from clustercount.formats.assignment import read_assignment
from clustercount.problem import Problem
from clustercount.queries.path import FindPath, IsSolution
from clustercount.results.paths import Path
from clustercount.runs import Budget, Limits

End = Mapping[Any, Any] | str | os.PathLike[str]


def path(
    problem: Given,
    start: End,
    goal: End,
    *,
    shortest: bool = True,
    engine: str = "auto",
    check: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    cores: int | None = None,
    seed: int = 0,
) -> Path:
    """A path between two solutions, each {name: value} or a file of JSON or a solver's `v` lines.

    With `shortest=False` any path will do, which can be much quicker. An assignment that is no
    solution is an `InputError` that names a violated constraint.

    >>> import clustercount as cc
    >>> cc.path(cc.Problem.from_cnf([[1, 2]]), {1: 1, 2: 0}, {1: 0, 2: 1}).steps
    [(2, 1), (1, 0)]
    """
    counting = Counting(engine=engine, check=check, cores=cores, seed=seed)
    budget = Budget(Limits(timeout, memory))
    problem = problem_from(problem, budget)
    ends = _point(problem, start, "the start", budget), _point(problem, goal, "the goal", budget)
    steps = ask(FindPath(*ends, shortest), problem, counting, budget)
    if steps is None:
        return Path(False, None, budget.seconds)
    changes = [(problem.names[v], problem.domains[v][value]) for v, value in steps]
    return Path(True, changes, budget.seconds)


def _point(problem: Problem, end: End, role: str, budget: Budget) -> Point:
    if isinstance(end, str | os.PathLike):
        role, end = os.fspath(end), read_assignment(end)
    try:
        point = indexed(problem, end)
    except InputError as error:
        raise InputError(error.cause, role) from None
    violated = None
    if len(problem.indexed(end)) == problem.variables:
        violated = problem.violation(point.tolist())
        if violated is None:
            return point
    if problem.shown is not None and ask(IsSolution(point), problem, Counting(), budget):
        return point
    cause = f"it violates {violated}" if violated else "no values of the hidden variables fit it"
    raise InputError(f"not a solution: {cause}", role)
