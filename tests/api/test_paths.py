import networkx as nx
import numpy as np
import pytest

import clustercount as cc


def test_a_cluster_among_frozen_variables_can_be_listed_sampled_and_tested():
    # 1 equals 2, and either lets 3 or 4 be false.
    problem = cc.Problem.from_cnf([[1, -2], [-1, 2], [3, 4], [1, 3]])
    cluster = cc.cluster_of(problem, {1: 1, 2: 1, 3: 1, 4: 1})
    members = [{1: 1, 2: 1, 3: x, 4: y} for x, y in [(0, 1), (1, 0), (1, 1)]]
    assert sorted(cluster, key=lambda each: list(each.values())) == members
    assert all(each in cluster and each in members for each in cluster.sample(5))
    assert {1: 0, 2: 0, 3: 1, 4: 1} not in cluster
    assert {1: 1, 2: 1, 3: 0, 4: 0} not in cluster
    assert (cluster.representative, cluster.frozen) == (members[0], {1: 1, 2: 1})


def test_a_cluster_far_beyond_a_count():
    rng, n = np.random.default_rng(0), 3000
    clauses = rng.integers(1, n + 1, (12 * n, 3)) * rng.choice([-1, 1], (12 * n, 3))
    problem = cc.Problem.from_cnf(clauses[(clauses > 0).any(axis=1)].tolist(), n)
    planted = dict.fromkeys(range(1, n + 1), 1)
    cluster = cc.cluster_of(problem, planted)
    assert planted in cluster
    assert 0.95 * n < len(cluster.frozen) < n
    assert cluster.size <= 2 ** (n - len(cluster.frozen))
    assert cc.connected(problem, planted, cluster.representative)


def test_counting_shows_that_a_checkerboard_cannot_be_swapped():
    """Two tokens short of a full board, there are far too many solutions to visit."""
    grid, model = nx.grid_2d_graph(16, 16), cc.Model()
    model.variables(sorted(grid, key=lambda cell: (7 * cell[0] + cell[1]) % 11), (0, 1))
    for edge in grid.edges:
        model.require(edge, lambda one, other: not (one and other))
    model.linear(list(grid), ">=", 126)
    ends = ({cell: (sum(cell) + shift) % 2 for cell in grid} for shift in (0, 1))
    assert cc.path(model.problem(), *ends).reason.kind == "frozen"


def test_many_detours():
    """In each of 40 linked pairs that swap their colours, one must step aside first."""
    problem = cc.Problem.from_graph(nx.path_graph(120), 4)
    ends = ({v: colours[v % 3] for v in range(120)} for colours in ([1, 2, 4], [2, 1, 4]))
    assert len(cc.path(problem, *ends).steps) == 40 * 3


def test_a_sum_too_wide_for_any_diagram():
    model, weights = cc.Model(), {v: 10**9 + 7**v % 10**9 for v in range(60)}
    model.variables(weights, (0, 1))
    model.linear(weights, "<=", sum(weights.values()) * 2 // 3)
    model.allow([0, 1], [(0, 0), (1, 1)])
    ends = ({v: (v // 2 + shift) % 2 for v in weights} for shift in (0, 1))
    assert not cc.connected(model.problem(), *ends)


def test_one_solution_is_not_enough():
    with pytest.raises(cc.InputError, match="two solutions"):
        cc.connected(cc.Problem.from_cnf([[1]]), {1: 1})
