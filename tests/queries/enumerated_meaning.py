"""Distances, explanations and Betti numbers, held against the list of all solutions."""

from itertools import combinations, product
from math import prod

import networkx as nx
import numpy as np

from clustercount.exact.compiled import shown_of
from clustercount.queries.distances import CountWithin, FindTree
from clustercount.queries.explain.explain import Explain
from tests import brute
from tests.brute_census import values_taken
from tests.queries.enumerated_paths import as_point

MOST_IN_MATRIX = 6
MOST_BOXES = 3000


def least_distances(clusters):
    arrays = [np.array(sorted(cluster)) for cluster in clusters]
    return [[int((a[:, None] != b).sum(axis=2).min()) for b in arrays] for a in arrays]


def check_distances(compiler, points, clusters):
    matrix, groups = least_distances(clusters), {}
    for distance in range(1, len(shown_of(compiler.problem)) + 3):
        graph = nx.empty_graph(len(clusters))
        graph.add_edges_from((a, b) for a, b in combinations(graph, 2) if matrix[a][b] <= distance)
        groups[distance] = list(nx.connected_components(graph))
    for distance in [2, 3][: len(groups) - 1]:
        assert CountWithin(distance).answer(compiler) == len(groups[distance])
    some = range(min(len(clusters), MOST_IN_MATRIX))
    members = [as_point(compiler.problem, max(clusters[each])) for each in some]
    tree = FindTree(len(clusters), members).answer(compiler)
    counts = {distance: len(each) for distance, each in groups.items()}
    falls = [(d, count) for d, count in counts.items() if count != counts.get(d - 1)]
    assert [(each.distance, each.clusters) for each in tree.merges] == falls
    assert tree.distances == tuple(tuple(matrix[a][b] for b in some) for a in some)
    for a, b in product(some, some):
        together = min(d for d, each in groups.items() if any({a, b} <= own for own in each))
        assert tree.joins[a][b] == (0 if a == b else together)


def betti_by_ranks(boxes):
    """From the boundary matrices modulo 2. A face leaves out one value of one variable."""
    by_dimension = {}
    for box in boxes:
        own = by_dimension.setdefault(sum(mask.bit_count() - 1 for mask in box), {})
        own[box] = len(own)
    ranks = [0] * (len(by_dimension) + 1)
    for dimension in range(1, len(by_dimension)):
        pivots = {}
        for box in by_dimension[dimension]:
            column = 0
            for v, mask in enumerate(box):
                for value in range(mask.bit_length()):
                    if mask >> value & 1 and mask != 1 << value:
                        face = (*box[:v], mask ^ 1 << value, *box[v + 1 :])
                        column ^= 1 << by_dimension[dimension - 1][face]
            while column.bit_length() in pivots:
                column ^= pivots[column.bit_length()]
            if column:
                pivots[column.bit_length()] = column
        ranks[dimension] = len(pivots)
    betti = [len(by_dimension[k]) - ranks[k] - ranks[k + 1] for k in range(len(by_dimension))]
    while betti and not betti[-1]:
        betti.pop()
    return tuple(betti)


def check_explanation(compiler, points, clusters):
    shown, boxes = list(shown_of(compiler.problem)), brute.boxes(points)
    found = Explain(holes=len(boxes) <= MOST_BOXES).answer(compiler)
    assert found.betti == (betti_by_ranks(boxes) if len(boxes) <= MOST_BOXES else None)
    assert (found.clusters, found.solutions) == (len(clusters), len(points))
    if not points:
        return

    def cut(variables):
        return {tuple(point[shown.index(v)] for v in variables) for point in points}

    frozen = [
        {v: mask for v, mask in zip(shown, values_taken(own), strict=True) if mask.bit_count() == 1}
        for own in clusters
    ]
    assert found.fixed == {v: min(cut([v]))[0] for v in shown if len(cut([v])) == 1}
    never_change = [v for v in shown if v not in found.fixed and all(v in own for own in frozen)]
    assert list(found.never_change) == never_change
    assert sorted([*found.fixed, *(v for own, _ in found.factors for v in own)]) == shown
    assert prod(len(cut(own)) for own, _ in found.factors) == len(points)
    assert all(len(brute.clusters(cut(own))) == count for own, count in found.factors)
    if found.tells_all:
        for a, b in combinations(frozen, 2):
            assert any(v in a and v in b and a[v] != b[v] for v in found.telling)
    assert (found.support is not None) == (len(points) == len(clusters) > 1)
    if found.support is not None:
        assert found.tells_all
        assert len(cut(found.support)) == len(points)
        assert all(len(cut(set(found.support) - {v})) < len(points) for v in found.support)
