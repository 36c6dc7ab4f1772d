"""Checks a path against the constraints as the user gave them, with none of the search's code."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from clustercount.exact.compiled import Point, Step, shown_of
from clustercount.problem import Problem
from clustercount.queries.paths.oracle import extends


def is_path(problem: Problem, start: Point, goal: Point, steps: Sequence[Step]) -> bool:
    """The start is taken to be a solution, so each step needs only its variable's constraints."""
    clauses, neighbours, constraints = defaultdict(list), defaultdict(list), defaultdict(list)
    for clause in problem.clauses:
        for literal in clause:
            clauses[abs(literal) - 1].append(clause)
    for u, v in problem.edges.tolist():
        neighbours[u].append(v)
        neighbours[v].append(u)
    for constraint in problem.constraints:
        for variable in constraint.scope:
            constraints[variable].append(constraint)

    point: list[int] = start.tolist()

    def holds_around(variable: int) -> bool:
        if problem.shown is not None:
            return extends(problem, np.array(point, np.int32))
        return (
            all(any(point[abs(x) - 1] == (x > 0) for x in each) for each in clauses[variable])
            and all(point[other] != point[variable] for other in neighbours[variable])
            and all(each.allows([point[v] for v in each.scope]) for each in constraints[variable])
        )

    for variable, value in steps:
        point[variable] = value
        if not holds_around(variable):
            return False
    return all(point[variable] == goal[variable] for variable in shown_of(problem))
