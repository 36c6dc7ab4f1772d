"""What can be asked of a finished census. A cluster is named by its rank or by a solution."""

import random

from clustercount.exact.compiled import Compiler, Point, Points, tallies_of
from clustercount.queries.census import Described, Details, describe, ranks_of
from clustercount.queries.factors import memory_of
from clustercount.queries.marginals import Shares, shares_of
from clustercount.queries.overlaps import Pairs
from clustercount.queries.question import is_solution
from clustercount.queries.space import Space


def at_ranks(compiler: Compiler, space: Space, ranks: range) -> list[Described]:
    return describe(space, [space.ranked(rank) for rank in ranks], detailed=False)


def around(compiler: Compiler, space: Space, point: Point) -> Described | None:
    """None if the point is no solution."""
    if not is_solution(compiler, point):
        return None
    return describe(space, [space.locate(point)], detailed=False)[0]


def details(compiler: Compiler, space: Space, member: Point) -> Details:
    [described] = describe(space, [space.locate(member)], detailed=True)
    assert described.details
    return described.details


def rank(compiler: Compiler, space: Space, member: Point) -> int | None:
    return ranks_of(space, [space.locate(member)])[0]


def diameter(compiler: Compiler, space: Space, member: Point) -> int:
    return Pairs(space, memory_of(compiler)).diameter(space.locate(member))


def listed(compiler: Compiler, space: Space, member: Point, indexes: range) -> Points:
    return space.solutions_at(space.locate(member), indexes)


def sampled(compiler: Compiler, space: Space, member: Point, samples: int, seed: int) -> Points:
    return space.sample(space.locate(member), samples, random.Random(seed))


def all_have_cores(compiler: Compiler, space: Space, most: int) -> bool | None:
    if (whitener := space.whitener) is None:
        return None
    for rank in range(min(space.clusters, most)):  # the largest is the likeliest to have none
        least = space.shape(space.ranked(rank)).least
        if not whitener.core(least).any():
            return False
    return True if space.clusters <= most else None


def marginals(compiler: Compiler, space: Space) -> Shares:
    return shares_of(tallies_of(space.loose, space.parts))
