"""Simple graphs as arrays of edges, and the reductions that keep the clusters of a colouring."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from clustercount._native import graphs as native
from clustercount.problem.model import Problem
from clustercount.problem.rows import Rows, pairs_as_rows, starts_of


@dataclass(frozen=True, eq=False)
class Graph:
    """Vertex v of this graph is `vertices[v]` of the problem's."""

    vertices: NDArray[np.int64]
    edges: NDArray[np.int32]

    @classmethod
    def of(cls, problem: Problem) -> "Graph":
        return cls(np.arange(problem.variables), problem.edges)

    def as_problem(self, colors: int) -> Problem:
        return Problem(range(len(self)), [range(colors)] * len(self), edges=self.edges)

    def __len__(self) -> int:
        return len(self.vertices)

    @cached_property
    def neighbours(self) -> Rows:
        """Each row is ascending."""
        u, v = self.edges.astype(np.int64).T
        arcs = np.sort(np.concatenate([u << 32 | v, v << 32 | u]))
        return starts_of(np.bincount(arcs >> 32, minlength=len(self))), arcs.astype(np.int32)

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        return np.bincount(self.edges.ravel(), minlength=len(self))

    @cached_property
    def neighbour_sets(self) -> list[set[int]]:
        starts, items = (array.tolist() for array in self.neighbours)
        return [set(items[start:end]) for start, end in pairwise(starts)]

    @cached_property
    def components(self) -> NDArray[np.int32]:
        """For each vertex, the least vertex of its component."""
        return native.components(len(self), pairs_as_rows(self.edges))

    def induced(self, kept: NDArray[np.bool_]) -> "Graph":
        renamed = np.cumsum(kept, dtype=np.int32) - 1
        return Graph(self.vertices[kept], renamed[self.edges[kept[self.edges].all(axis=1)]])

    def without(self, deleted: NDArray[np.integer]) -> "Graph":
        kept = np.ones(len(self), bool)
        kept[deleted] = False
        return self.induced(kept)

    def has_triangle(self) -> bool:
        around = self.neighbour_sets
        return any(not around[u].isdisjoint(around[v]) for u, v in self.edges.tolist())

    def split(self) -> list["Graph"]:
        """The components of a graph with no isolated vertex."""
        order = np.argsort(self.components, kind="stable")
        roots, first = np.unique(self.components[order], return_index=True)
        place = np.argsort(order)
        renamed = (place - first[roots.searchsorted(self.components)]).astype(np.int32)
        edges = self.edges[np.argsort(self.components[self.edges[:, 0]], kind="stable")]
        cuts = self.components[edges[:, 0]].searchsorted(roots)
        vertices = np.split(self.vertices[order], first)[1:]
        return list(map(Graph, vertices, np.split(renamed[edges], cuts)[1:]))

    def is_bipartite(self) -> bool:
        """Exactly then, no vertex meets its own copy in the double cover."""
        n = len(self)
        cover = np.concatenate([self.edges + np.array([0, n]), self.edges + np.array([n, 0])])
        copies = native.components(2 * n, pairs_as_rows(cover))
        return bool((copies[:n] != copies[n:]).all())


def peel(graph: Graph, colors: int, and_fold: bool = False) -> NDArray[np.int32]:
    """The vertices, in order, that can be deleted for having at most `colors` - 2 neighbours.

    Such a vertex always has two colours to choose from, so it can step aside for any change of a
    neighbour. That keeps the clusters, but not Z(-1).
    """
    return native.peel_and_fold(graph.neighbours, colors - 2, and_fold)


def fold(graph: Graph) -> NDArray[np.int32]:
    """The vertices, in order, that can be deleted because another has all their neighbours.

    Such a vertex can always take the other's colours, so every box slides there: clusters and
    Z(-1) stay.
    """
    return native.peel_and_fold(graph.neighbours, 0, True)


def prune_leaves(graph: Graph) -> NDArray[np.int32]:
    """The vertices, in order, that can be deleted for having at most one neighbour."""
    return native.peel_and_fold(graph.neighbours, 1, False)


def cycle_clusters(length: int) -> tuple[int, int]:
    """The frozen and the other clusters among the 3-colourings of a cycle.

    Each edge steps the colour by +1 or -1, and no move changes the sum w of the steps. Each w
    short of +-length is one cluster; at +-length, the three colourings cannot move at all. A
    cluster that moves is a ring, round which all colours shift, so it adds 0 to Z(-1).
    """
    moving = sum(1 for w in range(2 - length, length, 2) if w % 3 == 0)
    return (0 if length % 3 else 6), moving
