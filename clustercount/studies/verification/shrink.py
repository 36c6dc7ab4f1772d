"""Making a counterexample smaller: drop constraints, and variables with their constraints."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from clustercount.problem import Clauses, Problem


def size(problem: Problem) -> tuple[int, int]:
    return problem.variables, problem.constraint_count


def _without_constraints(problem: Problem, dropped: Iterable[int]) -> Problem:
    """Positions count through the clauses, then the edges, then the other constraints."""
    kept = np.ones(problem.constraint_count, bool)
    kept[list(dropped)] = False
    clauses, edges, others = np.split(kept, np.cumsum([len(problem.clauses), len(problem.edges)]))
    return replace(
        problem,
        clauses=Clauses.of(c for c, keep in zip(problem.clauses, clauses, strict=True) if keep),
        edges=problem.edges[edges],
        constraints=tuple(c for c, keep in zip(problem.constraints, others, strict=True) if keep),
    )


def _without_variables(problem: Problem, dropped: Sequence[int]) -> Problem:
    kept = sorted(set(range(problem.variables)) - set(dropped))
    place = np.zeros(problem.variables, np.int32)
    place[kept] = range(len(kept))
    numbered = list(problem.names) == list(range(1, problem.variables + 1))
    shown = problem.shown and tuple(int(place[v]) for v in problem.shown if v not in dropped)
    return Problem(
        range(1, len(kept) + 1) if numbered else [problem.names[v] for v in kept],
        [problem.domains[v] for v in kept],
        problem.clauses.renamed(place),
        place[problem.edges],
        tuple(replace(c, scope=tuple(place[list(c.scope)].tolist())) for c in problem.constraints),
        shown,
    )


def _smaller(problem: Problem) -> Iterator[Problem]:
    """Candidates, the boldest first."""
    scopes = [{abs(literal) - 1 for literal in clause} for clause in problem.clauses]
    scopes += map(set, [*problem.edges.tolist(), *(each.scope for each in problem.constraints)])
    used = set().union(*scopes)
    unused = [v for v in range(problem.variables) if v not in used][: problem.variables - 1]
    if len(unused) > 1:
        yield _without_variables(problem, unused)
    length = problem.constraint_count
    while length:
        for start in range(0, problem.constraint_count, length):
            yield _without_constraints(problem, range(len(scopes))[start : start + length])
        length //= 2
    # A hypothesis such as "connected" lets a vertex go only together with its edges.
    for v in range(problem.variables if problem.variables > 1 else 0):
        own = (position for position, scope in enumerate(scopes) if v in scope)
        yield _without_variables(_without_constraints(problem, own), [v])


def shrink(problem: Problem, refutes: Callable[[Problem], bool]) -> Iterator[Problem]:
    """Ever smaller counterexamples. From the last, no constraint or variable can be dropped."""
    while (found := next(filter(refutes, _smaller(problem)), None)) is not None:
        problem = found
        yield problem
