"""Graphs as {vertex: neighbours}, and the reductions that colouring allows."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clustercount.problem import Problem

Graph = dict[int, set[int]]
Edges = tuple[tuple[int, int], ...]


def of_edges(edges: Edges) -> Graph:
    graph = defaultdict(set)
    for u, v in edges:
        graph[u].add(v)
        graph[v].add(u)
    return dict(graph)


def as_problem(edges: Edges, colors: int) -> Problem:
    vertices = 1 + max(map(max, edges))
    return Problem(range(vertices), [range(colors)] * vertices, edges=np.array(edges, np.int32))


def components(graph: Graph) -> Iterator[Edges]:
    """The components that have an edge, each with its vertices numbered from 0."""
    numbers: dict[int, int] = {}
    for start in graph:
        if start in numbers or not graph[start]:
            continue
        members, numbers[start] = [start], 0
        for vertex in members:
            for other in graph[vertex]:
                if other not in numbers:
                    numbers[other] = len(members)
                    members.append(other)
        pairs = ((numbers[u], numbers[v]) for u in members for v in graph[u] if u < v)
        yield tuple(pairs)


def remove(graph: Graph, vertex: int) -> set[int]:
    for other in graph[vertex]:
        graph[other].remove(vertex)
    return graph.pop(vertex)


def fold(graph: Graph) -> None:
    """Remove each vertex whose neighbours all neighbour one other vertex.

    It can always take that vertex's colours, so every box slides there: clusters and Z(-1) stay.
    """
    pending = set(graph)
    while pending:
        vertex = pending.pop()
        if around := graph[vertex]:
            rivals = graph[min(around, key=lambda each: len(graph[each]))]
            if any(other != vertex and around <= graph[other] for other in rivals):
                pending |= remove(graph, vertex)


def peel(graph: Graph, colors: int) -> None:
    """Remove each vertex with at most `colors` - 2 neighbours.

    It always has two colours to choose from, so it can step aside for any change of a neighbour.
    That keeps the clusters, but not Z(-1).
    """
    pending = set(graph)
    while pending:
        vertex = pending.pop()
        if len(graph[vertex]) <= colors - 2:
            pending |= remove(graph, vertex)


def prune_leaves(graph: Graph) -> int:
    """Remove vertices with one neighbour, and say how many. Each has all colours but one."""
    before, pending = len(graph), set(graph)
    while pending:
        vertex = pending.pop()
        if len(graph[vertex]) == 1:
            pending |= remove(graph, vertex)
    return before - len(graph)


def has_triangle(graph: Graph) -> bool:
    return any(not graph[u].isdisjoint(graph[v]) for u in graph for v in graph[u] if u < v)
