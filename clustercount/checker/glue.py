"""Counts the clusters of a search that has been checked.

The clusters of a split on x are those of the branches 0 and 1, joined wherever x can flip. Those
places are the points of the * branch. A cluster of that branch lies within one cluster of each
side, so one of its points shows which two it joins.

Visiting every cluster of a product would cost too much, so the factors of the three branches are
grouped into *blocks*, such that a factor of * shares variables only within its block. Each block
has a bipartite graph, and the whole graph is their product. A product of connected bipartite graphs
is connected, since a walk can wait by stepping back and forth. So a cluster of the split is either
one connected component from each block, or a cluster of one side that no edge touches.

A point is the mask of the variables that are 1. A cluster's *name* is a mask too, within the
variables of its node. So the points, and the names, of factors combine by adding.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from math import prod

from clustercount.checker.search import Branch, Node, Search

Vertex = tuple[int, int]  # a side, and the name of a cluster there


@dataclass(eq=False)
class Block:
    factors: tuple[list[Node], ...]  # its share of the branches 0, 1 and *
    parents: dict[Vertex, Vertex] = field(default_factory=dict)  # of the vertices with an edge

    def root(self, vertex: Vertex) -> Vertex:
        while (parent := self.parents.setdefault(vertex, vertex)) != vertex:
            self.parents[vertex] = self.parents[parent]
            vertex = parent
        return vertex


class Gluing:
    def __init__(self, search: Search) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 8 * len(search.nodes)))
        self.bit = search.bit
        self.counts: dict[Node, int] = {}
        self.joins: dict[Node, tuple[list[Node], list[Block]]] = {}
        self.listed: dict[Node, list[int]] = {}
        self.clusters = self.count_all(search.root.factors) if search.root else 0

    def count_all(self, factors: list[Node]) -> int:
        return prod([self.count(factor) for factor in factors])

    def count(self, node: Node) -> int:
        if node not in self.counts:
            self.counts[node] = self.count(node.twin[0]) if node.twin else self.glue(node)
        return self.counts[node]

    def glue(self, node: Node) -> int:
        """A factor of all three branches is independent of the rest. One with a single cluster on
        a side tells no two clusters apart, and is left out."""
        zero, one, star = node.branches
        if not (zero and one and star):
            return sum([self.count_all(each.factors) for each in (zero, one) if each])
        common = set(zero.factors) & set(one.factors) & set(star.factors)
        blocks = [Block(([], [], [each])) for each in star.factors if each not in common]
        sides = [
            [f for f in s.factors if f not in common and self.count(f) > 1] for s in (zero, one)
        ]
        for side in (0, 1):
            for factor in sides[side]:
                merged = Block(([], [], []))
                merged.factors[side].append(factor)
                for block in [b for b in blocks if meets(factor, b.factors[2])]:
                    blocks.remove(block)
                    for share, more in zip(merged.factors, block.factors, strict=True):
                        share += more
                blocks.append(merged)
        blocks = [block for block in blocks if block.factors[0] or block.factors[1]]
        self.joins[node] = list(common), blocks

        for block in blocks:
            for point in self.points_of(self.ones(star), block.factors[2]):
                ends = [block.root((s, self.name_all(block.factors[s], point))) for s in (0, 1)]
                block.parents[max(ends)] = min(ends)  # so every root is on side 0
        count = prod(sum(v == parent for v, parent in b.parents.items()) for b in blocks)
        for side in (0, 1):
            touched = prod(sum(at == side for at, _ in block.parents) for block in blocks)
            count += self.count_all(sides[side]) - touched
        return count * self.count_all(list(common))

    def name_all(self, factors: list[Node], point: int) -> int:
        return sum([self.name(factor, point) for factor in factors])

    def name(self, node: Node, point: int) -> int:
        """The name of the cluster of a point. Variables outside the node are ignored."""
        if self.count(node) == 1:
            return 0
        if node.twin:
            twin, names = node.twin
            theirs = self.name(twin, self.renamed(point, names))
            return self.renamed(theirs, {b: a for a, b in names.items()})
        side = int(bool(point & self.bit[node.x]))
        if node not in self.joins:
            branch = node.branches[side]
            assert branch, "the point is inside, so its branch is not empty"
            return side * self.bit[node.x] + self.name_all(branch.factors, point)
        common, blocks = self.joins[node]
        vertices = [(side, self.name_all(block.factors[side], point)) for block in blocks]
        if all(vertex in block.parents for block, vertex in zip(blocks, vertices, strict=True)):
            side, vertices = 0, list(map(Block.root, blocks, vertices))
        own = side * self.bit[node.x] + sum(name for _, name in vertices)
        return own + self.name_all(common, point)

    def points(self, node: Node) -> list[int]:
        """One point of each cluster."""
        if node not in self.listed:
            if node.twin:
                back = {b: a for a, b in node.twin[1].items()}
                found = [self.renamed(point, back) for point in self.points(node.twin[0])]
            else:
                named: dict[int, int] = {}
                for side, branch in enumerate(node.branches[:2]):
                    if branch and len(named) < self.count(node):
                        base = side * self.bit[node.x] + self.ones(branch)
                        for point in self.points_of(base, branch.factors):
                            named.setdefault(self.name(node, point), point)
                found = list(named.values())
            self.listed[node] = found
        return self.listed[node]

    def points_of(self, base: int, factors: list[Node]) -> Iterator[int]:
        return (base + sum(parts) for parts in product(*[self.points(each) for each in factors]))

    def ones(self, branch: Branch) -> int:
        return sum(self.bit[literal] for literal in branch.literals if literal > 0)

    def renamed(self, point: int, names: dict[int, int]) -> int:
        pairs = ((a, b) for a, b in names.items() if b > 0)
        return sum(self.bit[b] for a, b in pairs if bool(point & self.bit[abs(a)]) == (a > 0))


def meets(factor: Node, others: list[Node]) -> bool:
    return any(factor.variables & other.variables for other in others)
