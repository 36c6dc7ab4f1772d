"""Marginals over solutions and by Z(-1), each from one pass up and one pass down a diagram."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from clustercount.exact.bdd.cubes import Cube
from clustercount.exact.bdd.euler import Euler, union_terms
from clustercount.exact.bdd.formula import TRUE, subsets_of, values_in
from clustercount.exact.bdd.nodes import Gaps
from clustercount.exact.bdd.parts import announced, digested, parts_of
from clustercount.exact.compiled import Tallies, Weighed, completed, loose_tallies
from clustercount.problem import Problem
from clustercount.results.events import Emit


def of_parts(
    emit: Emit, problem: Problem, memory: int | None, signed: bool
) -> list[Weighed] | None:
    """The solutions, or Z(-1) if `signed`, of each part. None if there is no solution."""
    parts = parts_of(problem)
    if parts is None:
        return None
    weighed = [Weighed(1, completed({}, parts.loose, 1))] if signed else loose_tallies(parts.loose)
    for part in announced(emit, parts.formulas):
        pieces = digested(part, memory, _signed if signed else _plain, starred=signed)
        if not pieces:
            return None
        weighed.append(_sum(pieces))
    return weighed


def _sum(pieces: Iterable[Weighed]) -> Weighed:
    whole = 0
    summed: Tallies = defaultdict(Counter)
    for total, tallies in pieces:
        whole += total
        for variable, own in tallies.items():
            summed[variable].update(own)
    return Weighed(whole, summed)


def _plain(cube: Cube) -> Weighed:
    """The solutions that take each value."""
    nodes, root = cube.diagram
    levels, gaps, inner = nodes.levels, Gaps(nodes.box), nodes.below(root)
    below = Counter({TRUE: 1})
    for node in reversed(inner):
        for mask, child in nodes.branches(node):
            below[node] += (
                mask.bit_count() * gaps.ways(levels[node] + 1, levels[child]) * below[child]
            )
    above = Counter({root: gaps.ways(0, levels[root])})
    total = above[root] * below[root]
    by_level: list[Counter[int]] = [Counter() for _ in nodes.box]
    for node in inner:
        for mask, child in nodes.branches(node):
            ways = above[node] * gaps.ways(levels[node] + 1, levels[child])
            above[child] += ways * mask.bit_count()
            for value in values_in(mask):
                by_level[levels[node]][1 << value] += ways * below[child]
    for own, mask in zip(by_level, nodes.box.values(), strict=True):
        skipping = (total - own.total()) // mask.bit_count()
        own.update({1 << value: skipping for value in values_in(mask)})
    return Weighed(total, dict(zip(nodes.box, by_level, strict=True)))


def _signed(cube: Cube) -> Weighed:
    """Z(-1) by each variable's set of values, after Moebius inversion.

    At a node, the share of a set is Z(-1) of the intersection of its children, less that of the
    points which allow a further value. That leaves nothing unless the set is *closed*: it holds
    every value whose child contains the intersection.
    """
    nodes, root = cube.diagram
    euler = Euler(nodes)
    total = cube.sign * euler.of(root)
    variables = list(nodes.box)
    tallies: Tallies = defaultdict(Counter)
    weights = Counter({root: cube.sign})
    for node in sorted((n for n in euler.known if n > TRUE), key=nodes.levels.__getitem__):
        if not (weight := weights[node]):
            continue
        for term, times in euler.terms(node).items():
            weights[term] += weight * times
        branches = nodes.branches(node)
        intersections = [child for _, child in branches]
        seen = set(intersections)
        for common in intersections:
            closed = 0
            smaller: dict[int, None] = {}
            for mask, child in branches:
                meet = nodes.meet(common, child)
                if meet == common:
                    closed |= mask
                elif meet:
                    smaller[meet] = None
            intersections += [each for each in smaller if each not in seen]
            seen.update(smaller)
            terms = union_terms(nodes, list(smaller)).items()
            share = euler.of(common) - sum(times * euler.of(term) for term, times in terms)
            tallies[variables[nodes.levels[node]]][closed] += weight * share
    completed(tallies, nodes.box, total)
    for variable, values in cube.stars.items():
        subsets = subsets_of(values)
        tallies[variable] = Counter({s: total if s.bit_count() % 2 else -total for s in subsets})
    return Weighed(total, tallies)
