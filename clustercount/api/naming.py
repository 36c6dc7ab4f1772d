"""Between the engines' indexes and the user's names and values."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from clustercount.errors import InputError
from clustercount.exact.compiled import Point, shown_of, values_of
from clustercount.problem import Problem
from clustercount.problem.names import listing
from clustercount.results.answers import Assignment, Table


def named(problem: Problem, point: Point, variables: Iterable[int] | None = None) -> Assignment:
    """A point on some variables; by default, on all that are shown."""
    names, domains, values = problem.names, problem.domains, point.tolist()
    chosen = shown_of(problem) if variables is None else variables
    return {names[v]: domains[v][values[v]] for v in chosen}


def all_named(problem: Problem, points: Iterable[Point]) -> Iterator[Assignment]:
    """`named` for many points, with one look-up in numpy for each."""
    shown = np.array(shown_of(problem), np.intp)
    names = [problem.names[variable] for variable in shown.tolist()]
    firsts: dict[int, int] = {}  # many variables share one domain
    values: list[Hashable] = []
    starts = []
    for domain in [problem.domains[variable] for variable in shown.tolist()]:
        if id(domain) not in firsts:
            firsts[id(domain)] = len(values)
            values += domain
        starts.append(firsts[id(domain)])
    table, offsets = np.fromiter(values, object, len(values)), np.array(starts, np.intp)
    blank: Assignment = dict.fromkeys(names)  # a copy of this never has to grow
    for point in points:
        assignment = blank.copy()
        assignment.update(zip(names, table[point[shown] + offsets].tolist(), strict=True))
        yield assignment


def indexed(problem: Problem, assignment: Mapping[Any, Any]) -> Point:
    """An assignment as a point. It must cover the shown variables, and may give hidden ones."""
    if not isinstance(assignment, Mapping):
        raise InputError(f"expected {{name: value}}, not {type(assignment).__name__}")
    given = problem.indexed(assignment)
    if missing := [problem.names[v] for v in shown_of(problem) if v not in given]:
        raise InputError(f"the assignment gives no value to {listing(missing)}")
    point = np.zeros(problem.variables, np.int32)
    point[list(given)] = list(given.values())
    return point


def named_shares(problem: Problem, shares: Iterable[tuple[int, Mapping[int, Fraction]]]) -> Table:
    """Marginals, from each variable's shares by bit mask."""
    members = cache(values_of)
    return {
        problem.names[variable]: {
            frozenset(problem.domains[variable][value] for value in members(mask)): own[mask]
            for mask in sorted(own, key=lambda mask: (mask.bit_count(), mask))
        }
        for variable, own in shares
    }


def speller(problem: Problem) -> Callable[[Hashable, Hashable], str]:
    """Writes NAME=VALUE under the file's labels, so that it can be read back."""
    from clustercount.formats.assignment import spelled

    return cache(partial(spelled, problem))


def assignment_json(assignment: Mapping[Hashable, Hashable]) -> dict[str, Any]:
    return dict(zip(map(str, assignment), assignment.values(), strict=True))
