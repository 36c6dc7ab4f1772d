"""Every small formula and graph, and the random cases of the built-in claims."""

from collections import Counter
from itertools import combinations, permutations, product
from typing import NamedTuple

import numpy as np

from clustercount.problem import Clauses, Problem, generators

Formula = tuple[tuple[int, ...], ...]


class Listed(NamedTuple):
    """A formula's clauses or, with `colors`, a graph's edges. It stands for `copies` cases."""

    n: int
    rows: Formula
    colors: int | None = None
    copies: int = 1

    def problem(self) -> Problem:
        if self.colors is None:
            return Problem.from_cnf(Clauses.of(self.rows), self.n)
        edges = np.array(self.rows, np.int32).reshape(-1, 2)
        return Problem.from_edges(range(1, self.n + 1), edges, self.colors)


def _clause_masks(n: int, width: int) -> dict[tuple[int, ...], int]:
    """The points that satisfy each clause of at most `width` literals, as a bit mask."""
    return {
        clause: sum(
            1 << point
            for point in range(2**n)
            if any((point >> abs(literal) - 1 & 1) == (literal > 0) for literal in clause)
        )
        for size in range(width, 0, -1)
        for scope in combinations(range(1, n + 1), size)
        for clause in product(*((v, -v) for v in scope))
    }


def solution_sets(n: int, width: int, up_to_symmetry: bool = False) -> list[Listed]:
    """A shortest formula for each set of points that clauses of at most `width` literals define.

    Each set is an intersection of clauses' sets, so a breadth-first search from the whole cube
    meets them all, the empty one included. With `up_to_symmetry`, one set stands for all that
    renaming and negating variables makes of it.
    """
    bits = np.arange(2**n)[:, None] >> np.arange(n) & 1
    renamed = np.array([bits @ (1 << np.array(order)) for order in permutations(range(n))])
    # For each symmetry of the cube, the bit that each point goes to.
    moved = 1 << (renamed[:, None, :] ^ np.arange(2**n)[:, None]).reshape(-1, 2**n)

    def copies_of(points: int) -> set[int]:
        if not up_to_symmetry:
            return {points}
        return set((moved @ (points >> np.arange(2**n) & 1)).tolist())

    masks = _clause_masks(n, width)
    queue = [(2**2**n - 1, Listed(n, ()))]
    seen = {queue[0][0]}
    for points, shorter in queue:
        for clause, mask in masks.items():
            if points & mask not in seen:
                seen |= (copies := copies_of(points & mask))
                queue.append((points & mask, Listed(n, (*shorter.rows, clause), None, len(copies))))
    return [listed for _, listed in queue]


def graphs(n: int) -> list[Formula]:
    """The edges of one graph on the vertices 0..n-1 for each isomorphism class, fewest first.

    Every graph is a smaller one plus a vertex of least degree. Its class is known by the least bit
    mask of its edges, over all orders of the vertices.
    """
    if n == 1:
        return [()]
    places = np.array(list(permutations(range(n))), np.int64).T
    images = {}  # the bit that each order gives an edge
    for u, v in combinations(range(n), 2):
        low, high = np.minimum(places[u], places[v]), np.maximum(places[u], places[v])
        images[u, v] = (1 << high * (high - 1) // 2 + low).astype(np.uint32)
    classes: dict[int, Formula] = {}
    for smaller in graphs(n - 1):
        masks = sum((images[u, v] for u, v in smaller), np.zeros(places.shape[1], np.uint32))
        degrees = Counter(v for edge in smaller for v in edge)
        for degree in range(min(degrees[v] for v in range(n - 1)) + 2):
            for neighbours in combinations(range(n - 1), degree):
                if all(degrees[v] + (v in neighbours) >= degree for v in range(n - 1)):
                    added = [(v, n - 1) for v in neighbours]
                    least = sum((images[edge] for edge in added), masks).min()
                    classes.setdefault(int(least), tuple(sorted([*smaller, *added])))
    return sorted(classes.values(), key=len)


def random_two_sat(n: int, m: int, seed: int) -> Problem:
    """A quarter of the clauses come with their mirror image, which ties two variables together.

    Without such ties a random 2-SAT formula almost always has one cluster or none.
    """
    clauses = list(generators.ksat(n, m, 2, seed).clauses)
    return Problem.from_cnf(clauses + [[-a, -b] for a, b in clauses[: m // 4]], n)


def random_graph_with_triangles(n: int, m: int, seed: int) -> Problem:
    """A colourable random graph, changed so that each component with an edge has a triangle."""
    import networkx as nx

    graph = generators.graph(n, m, 3, seed, planted=True).graph()
    triangles = nx.triangles(graph)
    for component in list(nx.connected_components(graph)):
        if len(component) == 2:
            graph.remove_edge(*component)
        elif len(component) > 2 and not any(triangles[v] for v in component):
            centre = max(sorted(component), key=graph.degree)
            graph.add_edge(*sorted(graph[centre])[:2])
    return Problem.from_graph(graph)
