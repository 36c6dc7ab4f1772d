"""The covers of a CNF (Kroc, Sabharwal and Selman, UAI 2007), as the solutions of another CNF.

A string of 0, 1 and * is a cover if every clause has a true literal or two stars, and every
variable without a star is supported: its literal is true in a clause whose others are all false.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, count

from clustercount.errors import InputError
from clustercount.problem import Problem
from clustercount.problem.clauses import Clauses

WIDEST_IN_PAIRS = 6


def holds(literal: int) -> int:
    """The Boolean that says that a literal is true. A star makes neither of a variable's true."""
    return 2 * literal if literal > 0 else -2 * literal - 1


def cover_formula(problem: Problem) -> Problem:
    """Its first Booleans are those of `holds`, and they determine the rest.

    A clause is *tight* if all its literals but one are false. That one must then be true.
    """
    if not problem.is_cnf:
        raise InputError("covers are defined for a CNF without XOR lines or groups", problem.source)
    if problem.shown is not None:
        cause = "covers are not defined for a projection; try --no-project"
        raise InputError(cause, problem.source)
    variables = range(1, problem.variables + 1)
    fresh = count(2 * problem.variables + 1)
    clauses = [[-holds(variable), -holds(-variable)] for variable in variables]
    supports = defaultdict(list)
    for clause in dict.fromkeys(tuple(sorted(set(written))) for written in problem.clauses):
        if len({abs(literal) for literal in clause}) < len(clause):
            continue
        tight, false = next(fresh), [holds(-literal) for literal in clause]
        clauses.append([-tight, *map(holds, clause)])
        for literal in clause:
            supports[literal].append(tight)
        if 0 < len(clause) <= WIDEST_IN_PAIRS:
            clauses += ([-tight, *pair] for pair in combinations(false, 2))
            for literal in clause:
                some_other_open = [-holds(-other) for other in clause if other != literal]
                clauses += [[*some_other_open, tight], [*some_other_open, holds(literal)]]
        else:
            clauses += _all_but_one(tight, false, fresh)
    for variable in variables:
        clauses += ([-holds(each), *supports[each]] for each in (variable, -variable))
    return Problem.from_cnf(Clauses.of(clauses), next(fresh) - 1)


def _all_but_one(result: int, inputs: list[int], fresh: Iterator[int]) -> Iterator[list[int]]:
    """Clauses for: `result` is true exactly if at most one input is false. A sequential counter."""
    none_false = at_most_one = next(fresh)
    yield [none_false]
    for each in inputs:
        still_none, still_one = next(fresh), next(fresh)
        # still_none = none_false and each
        yield from ([-still_none, none_false], [-still_none, each])
        yield [still_none, -none_false, -each]
        # still_one = none_false or (at_most_one and each), where none_false implies at_most_one
        yield from ([-still_one, at_most_one], [-still_one, none_false, each])
        yield from ([still_one, -none_false], [still_one, -at_most_one, -each])
        none_false, at_most_one = still_none, still_one
    yield from ([-result, at_most_one], [result, -at_most_one])
