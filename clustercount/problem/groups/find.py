"""Finding disjoint sets of variables of which at most one is true."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import nsmallest
from itertools import combinations

from clustercount.problem.constraints import Sum
from clustercount.problem.groups.probing import Prober
from clustercount.problem.model import Problem

_Members = tuple[int, ...]
_FEWEST_IN_A_CLIQUE = 3  # a single "not both" is seldom a choice between values


@dataclass
class Group:
    members: list[int]
    has_none: bool  # may all be false?


def disjoint_groups(problem: Problem) -> tuple[list[Group], int]:
    """The groups, and how many more were found but cannot be used beside them.

    Where they overlap, exactly-one goes before at-most-one, and what is written before what is
    implied. Encoders number a variable's values in a row, so such groups come next; then the large.
    """
    clauses = [set(clause) for clause in problem.clauses]
    rivals: dict[int, set[int]] = defaultdict(set)
    for clause in clauses:
        if len(clause) == 2 and max(clause) < 0:
            rivals[-min(clause) - 1].add(-max(clause) - 1)
            rivals[-max(clause) - 1].add(-min(clause) - 1)
    choices = _choices(clauses)
    bounded = dict(_bounded_by_sums(problem))
    needs_one = {members for members, needed in (*choices.items(), *bounded.items()) if needed}
    written = set(bounded)
    written.update(m for m in choices if all(b in rivals[a] for a, b in combinations(m, 2)))
    implied = _implied(problem, sorted(choices.keys() - written))

    def rank(members: _Members) -> tuple[object, ...]:
        is_scattered = members[-1] - members[0] >= len(members)
        return members in implied, members not in needs_one, is_scattered, -len(members), members

    groups, taken, shown = [], set[int](), set(problem.shown or ())
    for members in sorted(written | implied, key=rank):
        if taken.isdisjoint(members) and len({v in shown for v in members}) == 1:
            groups.append(Group(list(members), members not in needs_one))
            taken.update(members)
    left_out = len(written | implied) - len(groups)
    groups += (Group(members, True) for members in _cliques(rivals, taken, shown))
    return sorted(groups, key=lambda group: group.members), left_out


def _choices(clauses: list[set[int]]) -> dict[_Members, bool]:
    """The positive literals of clauses, and whether one of them must be true.

    It must if unit propagation falsifies the rest, as under a mandatory feature. Otherwise the rest
    may be one literal, such as an optional parent.
    """
    forced, found = _forced(clauses), dict[_Members, bool]()
    for clause in clauses:
        members = tuple(sorted(literal - 1 for literal in clause if literal > 0))
        guards = sum(literal < 0 and -literal not in forced for literal in clause)
        if len(members) > 1 and guards <= 1:
            found[members] = found.get(members, False) or not guards
    return found


def _forced(clauses: list[set[int]]) -> set[int]:
    """The literals that unit propagation makes true."""
    queue = [min(clause) for clause in clauses if len(clause) == 1]
    holding = defaultdict(list)
    for position, clause in enumerate(clauses if queue else ()):
        for literal in clause:
            holding[literal].append(position)
    forced: set[int] = set()
    unfalsified = [len(clause) for clause in clauses]
    while queue:
        if (literal := queue.pop()) in forced:
            continue
        if -literal in forced:
            return set()  # unsatisfiable, whichever groups are taken
        forced.add(literal)
        for position in holding[-literal]:
            unfalsified[position] -= 1
            if unfalsified[position] == 1:
                queue += [each for each in clauses[position] if -each not in forced]
    return forced


def _bounded_by_sums(problem: Problem) -> Iterator[tuple[_Members, bool]]:
    """The scope of each sum that allows no two true variables, and whether it needs one."""
    for total in problem.constraints:
        if isinstance(total, Sum) and len(total.scope) > 1:
            base = sum(false for false, _ in total.weights)
            for sign, room in ((1, total.high - base), (-1, base - total.low)):
                least, second = nsmallest(2, (sign * (t - f) for f, t in total.weights))
                if least > 0 and least + second > room:
                    yield tuple(sorted(total.scope)), not total.low <= base <= total.high


def _implied(problem: Problem, candidates: list[_Members]) -> set[_Members]:
    """The candidates in which each member, once true, makes the others false."""
    if not candidates:
        return set()
    falsified = lru_cache(maxsize=256)(Prober(problem.clauses, ()).falsified)
    return {
        members
        for members in candidates
        if all(a == b or b + 1 in falsified(a + 1) for a in members for b in members)
    }


def _cliques(rivals: dict[int, set[int]], taken: set[int], shown: set[int]) -> Iterator[list[int]]:
    """Greedily, sets of the variables not yet taken that clauses of two keep apart."""
    for first in sorted(rivals):
        members, candidates = [first], set() if first in taken else rivals[first] - taken
        for variable in sorted(candidates):
            if variable in candidates and (variable in shown) == (first in shown):
                members.append(variable)
                candidates &= rivals[variable]
        if len(members) >= _FEWEST_IN_A_CLIQUE:
            taken.update(members)
            yield sorted(members)
