"""The covers of a CNF (Kroc, Sabharwal and Selman, UAI 2007), as the solutions of another CNF.

A string of 0, 1 and * is a cover if every clause has a true literal or two stars, and every
variable without a star is supported: its literal is true in a clause whose others are all false.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, count

import numpy as np

from clustercount.errors import InputError
from clustercount.exact.compiled import Weighed
from clustercount.problem import Problem
from clustercount.problem.clauses import Clauses

WIDEST_IN_PAIRS = 6
# Listing goes on while the covers past the first few cost so many conflicts each.
FEW_COVERS, CONFLICTS_PER_COVER = 30, 20


def holds(literal: int) -> int:
    """The Boolean that says that a literal is true. A star makes neither of a variable's true."""
    return 2 * literal if literal > 0 else -2 * literal - 1


def cover_formula(problem: Problem, to_list: bool = False) -> Problem:
    """Its first Booleans are those of `holds`. They determine the rest, unless it is `to_list`.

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
        if to_list and 0 < len(clause) <= WIDEST_IN_PAIRS:
            # A Boolean for each support, not each clause, spares a SAT solver half its work.
            for literal in clause:
                others_false = [holds(-other) for other in clause if other != literal]
                supports[literal].append(support := next(fresh))
                clauses.append([holds(literal), *(-each for each in others_false)])
                clauses += ([-support, each] for each in others_false)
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


def listed_tallies(problem: Problem) -> Weighed | None:
    """The covers by the value of each Boolean of `holds`; None if they are many.

    A random formula has few covers, and nearly all the work is to show that there are no more. A
    plain SAT solver does that several times as fast as a count, which looks for parts in vain.
    """
    from pysat.solvers import Minisat22  # quicker here than Glucose and CaDiCaL

    formula, booleans = cover_formula(problem, to_list=True), 2 * problem.variables
    listed, ones = 0, np.zeros(booleans, np.int64)
    with Minisat22(bootstrap_with=formula.clauses) as solver:
        while solver.solve():
            listed += 1
            if (listed - FEW_COVERS) * CONFLICTS_PER_COVER > solver.accum_stats()["conflicts"]:
                return None
            cover = np.array(solver.get_model()[:booleans], np.int64)
            ones += cover > 0
            solver.add_clause((-cover).tolist())
    tallies = {k: Counter({1: listed - true, 2: true}) for k, true in enumerate(ones.tolist())}
    return Weighed(listed, tallies)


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
