"""Every small formula and graph, and the random cases of the built-in claims."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from clustercount.problem import Clauses, Problem, generators

ATLAS_VERTICES = 7

Formula = tuple[tuple[int, ...], ...]


class Listed(NamedTuple):
    """A formula's clauses or, with `colors`, a graph's edges."""

    n: int
    rows: Formula
    colors: int | None

    def problem(self) -> Problem:
        if self.colors is None:
            return Problem.from_cnf(Clauses.of(self.rows), self.n)
        edges = np.array(self.rows, np.int32).reshape(-1, 2)
        return Problem.from_edges(range(1, self.n + 1), edges, self.colors)


def solution_sets(n: int, width: int) -> list[Formula]:
    """A shortest formula for each set of points that clauses of at most `width` literals define.

    A set is a bit mask over the 2^n points. Each is an intersection of clauses' sets, so a
    breadth-first search from the whole cube meets them all, the empty one included.
    """
    masks = {
        clause: sum(
            1 << point
            for point in range(2**n)
            if any((point >> abs(literal) - 1 & 1) == (literal > 0) for literal in clause)
        )
        for size in range(width, 0, -1)
        for scope in combinations(range(1, n + 1), size)
        for clause in product(*((v, -v) for v in scope))
    }
    queue = [2**2**n - 1]
    formulas: dict[int, Formula] = {queue[0]: ()}
    for points in queue:
        for clause, mask in masks.items():
            if points & mask not in formulas:
                formulas[points & mask] = (*formulas[points], clause)
                queue.append(points & mask)
    return list(formulas.values())


def _graphs(n: int) -> Iterator[Any]:
    if n <= ATLAS_VERTICES:
        yield from (graph for graph in nx.graph_atlas_g() if len(graph) == n)
        return
    # Every graph is a smaller one plus a vertex of least degree.
    seen: dict[Any, list[Any]] = {}
    for smaller in _graphs(n - 1):
        for degree in range(min(dict(smaller.degree).values()) + 2):
            for neighbours in combinations(range(n - 1), degree):
                graph = smaller.copy()
                graph.add_node(n - 1)
                graph.add_edges_from((n - 1, v) for v in neighbours)
                triangles = nx.triangles(graph)
                looks = sorted(
                    (triangles[v], sorted(len(graph[u]) for u in graph[v])) for v in graph
                )
                alike = seen.setdefault(repr(looks), [])
                if not any(nx.is_isomorphic(graph, other) for other in alike):
                    alike.append(graph)
                    yield graph


def graphs(n: int) -> list[Formula]:
    """The edges of one graph on the vertices 0..n-1 for each isomorphism class."""
    return [tuple(graph.edges) for graph in _graphs(n)]


def random_two_sat(n: int, m: int, seed: int) -> Problem:
    """A quarter of the clauses come with their mirror image, which ties two variables together.

    Without such ties a random 2-SAT formula almost always has one cluster or none.
    """
    clauses = list(generators.ksat(n, m, 2, seed).clauses)
    return Problem.from_cnf(clauses + [[-a, -b] for a, b in clauses[: m // 4]], n)


def random_graph_with_triangles(n: int, m: int, seed: int) -> Problem:
    """A colourable random graph, changed so that each component with an edge has a triangle."""
    graph = generators.graph(n, m, 3, seed, planted=True).graph()
    triangles = nx.triangles(graph)
    for component in list(nx.connected_components(graph)):
        if len(component) == 2:
            graph.remove_edge(*component)
        elif len(component) > 2 and not any(triangles[v] for v in component):
            centre = max(sorted(component), key=graph.degree)
            graph.add_edge(*sorted(graph[centre])[:2])
    return Problem.from_graph(graph)
