"""The exact marginals: over solutions, over clusters, by Z(-1), and over covers."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from clustercount.exact.compiled import Compiler, Weighed, product
from clustercount.exact.plan import Need
from clustercount.queries.covers import cover_formula, holds, listed_tallies
from clustercount.queries.question import Question

ZERO, ONE, STAR = 1, 2, 3  # the sets of values of a Boolean


class Shares(NamedTuple):
    """`total` is the number of solutions, clusters or covers, or Z(-1). If it is 0, `of` is None.

    `of[variable][values]` is a probability. A set of values is a bit mask, and none has share 0.
    """

    total: int
    of: dict[int, dict[int, Fraction]] | None = None
    satisfiable: bool = True


@dataclass(frozen=True)
class FindMarginals(Question[Shares]):
    method: str

    @property
    def need(self) -> Need | None:
        return Need.EVERY_BOX if self.method == "z" else None

    def answer(self, compiler: Compiler) -> Shares:
        if self.method == "solutions":
            return shares_of(compiler.solution_tallies())
        if self.method == "z":
            return shares_of(compiler.z_tallies())
        if self.method == "covers":
            return _over_covers(compiler, may_list=True)
        return shares_of(compiler.cluster_tallies())

    def confirms(self, compiler: Compiler, answer: Shares) -> bool:
        if self.method == "covers":  # a second listing would only repeat the first
            return _over_covers(compiler, may_list=False) == answer
        return super().confirms(compiler, answer)


def shares_of(parts: list[Weighed] | None) -> Shares:
    if parts is None:
        return Shares(0, satisfiable=False)
    if not (whole := product(total for total, _ in parts)):
        return Shares(0)
    shares = {
        variable: {values: Fraction(weight, total) for values, weight in own.items() if weight}
        for total, tallies in parts
        for variable, own in tallies.items()
    }
    return Shares(whole, dict(sorted(shares.items())))


def _over_covers(compiler: Compiler, may_list: bool) -> Shares:
    listed = listed_tallies(compiler.problem) if may_list else None
    parts = [listed] if listed else compiler.on(cover_formula(compiler.problem)).solution_tallies()
    if parts is None or not all(part.total for part in parts):
        return Shares(0, satisfiable=False)
    homes = {boolean + 1: part for part in parts for boolean in part.tallies}

    def share(literal: int) -> Fraction:
        total, tallies = homes[holds(literal)]
        own: Counter[int] = tallies[holds(literal) - 1]
        return Fraction(own[ONE], total)

    shares = {}
    for variable in range(compiler.problem.variables):
        own = {ZERO: share(-variable - 1), ONE: share(variable + 1)}
        own[STAR] = 1 - own[ZERO] - own[ONE]
        shares[variable] = {values: each for values, each in own.items() if each}
    return Shares(product(part.total for part in parts), shares)
