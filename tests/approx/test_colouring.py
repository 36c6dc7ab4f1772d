import math
from itertools import product

import networkx as nx
import numpy as np
import pytest

from clustercount.api.estimate import estimate_here
from clustercount.approx import csp
from clustercount.approx.estimate import estimate
from clustercount.approx.iteration import SCHEDULES, Iteration
from clustercount.problem import Problem, generators
from clustercount.problem.graphs import Graph, peel
from tests import brute, samples
from tests.approx.test_estimate import assert_same_marginals


def clusters(problem):
    return len(brute.clusters(brute.solutions(problem)))


def test_small_graphs_reduce_to_their_exact_count():
    for seed in range(300):
        problem = samples.random_colouring(seed).plain()
        result = estimate(problem, "bp-1", False, Iteration(), clusters)
        truth = clusters(problem)
        assert result.status == ("converged" if truth else "contradiction")
        assert not truth or result.value == pytest.approx(truth)


def test_components_multiply():
    prism = nx.circular_ladder_graph(3)
    parts = [nx.cycle_graph(3000), nx.path_graph(9), prism, nx.empty_graph(1), nx.cycle_graph(5)]
    graph = nx.disjoint_union_all(parts)
    shuffled = nx.empty_graph(np.random.default_rng(0).permutation(len(graph)).tolist())
    shuffled.add_edges_from(graph.edges)
    result = estimate(Problem.from_graph(shuffled).plain(), "bp-1", False, Iteration(), clusters)
    assert result.value == pytest.approx(1005 * clusters(Problem.from_graph(prism)) * 2)


@pytest.mark.parametrize("length", range(3, 10))
def test_marginals_of_a_cycle_with_a_tail(length):
    graph = nx.cycle_graph(length)
    nx.add_path(graph, [0, "near", "tip"][: 3 if length < 7 else 1])
    problem = Problem.from_graph(graph)
    found = brute.clusters(brute.solutions(problem))
    truth = {name: {} for name in graph}
    for cluster, (v, name) in product(found, enumerate(graph)):
        taken = frozenset(point[v] + 1 for point in cluster)
        truth[name][taken] = truth[name].get(taken, 0) + 1 / len(found)
    result = estimate_here(problem, marginals=True)
    assert result.value == pytest.approx(len(found))
    assert_same_marginals(result.marginals, truth)


def test_folding_mends_a_grid_and_short_cycles_are_flagged():
    assert estimate_here(Problem.from_graph(nx.grid_2d_graph(30, 30))).value == 1
    cube = estimate_here(Problem.from_graph(nx.hypercube_graph(3)), exact_parts=False)
    assert cube.value == pytest.approx(11.7, abs=0.05)
    assert "length 4" in cube.notes[0]


@pytest.mark.parametrize(("colors", "degree"), [(3, 3), (3, 4), (4, 8), (5, 13)])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_symmetric_form_equals_the_general_one(colors, degree, schedule):
    graph = nx.random_regular_graph(degree, 60, seed=1)
    graph.remove_edges_from(sorted(nx.maximal_matching(graph))[:5])
    problem = Problem.from_graph(graph, colors).plain()
    fast = estimate(problem, "bp-1", True, Iteration(schedule, tolerance=1e-10))
    general = csp.estimate(problem, True, True, Iteration(tolerance=1e-10))
    assert fast.status == general.status == "converged"
    assert (fast.log_estimate, fast.sign) == (pytest.approx(general.log_estimate), general.sign)
    assert_same_marginals(fast.marginals, general.marginals)
    plain = csp.estimate(problem, False, False, Iteration())
    assert estimate_here(problem, "bp").log_estimate == pytest.approx(plain.log_estimate)


@pytest.mark.parametrize(("q", "degree"), [(3, 5), (4, 9), (7, 24)])
def test_surveys_on_a_regular_graph_match_the_alternating_sums(q, degree):
    def alternating(top, shift, power):
        sizes = range(1, q + 1)
        return sum(
            (-1) ** (s + 1) * math.comb(top, s - shift) * (1 - s * eta) ** power for s in sizes
        )

    eta = 1 / q
    for _ in range(2000):
        eta = alternating(q - 1, 1, degree - 1) / alternating(q, 0, degree - 1)
    expected = math.log(alternating(q, 0, degree)) - degree / 2 * math.log(1 - q * eta**2)
    problem = Problem.from_graph(nx.random_regular_graph(degree, 100, seed=0), q)
    assert eta > 0.01
    assert estimate_here(problem, "sp").log_estimate / 100 == pytest.approx(expected)


def test_random_graphs():
    n = 30_000
    dense, sparse = generators.graph(n, round(2.3 * n)), generators.graph(n, n)
    assert estimate_here(dense, "sp").log_estimate / n == pytest.approx(0.0082, abs=0.002)
    assert estimate_here(dense).log_estimate / n == pytest.approx(0.0392, abs=0.002)
    assert estimate_here(sparse).log_estimate / n == pytest.approx(0.1218, abs=0.003)
    assert estimate_here(sparse, "sp").status == "trivial"


def test_no_vertex_that_is_left_could_be_deleted():
    for seed in range(100):
        graph = nx.gnm_random_graph(14, 16 + seed % 20, seed=seed)
        arrays = Graph(np.arange(14), Problem.from_graph(graph).edges)
        graph.remove_nodes_from(peel(arrays, 3, and_fold=True).tolist())
        assert all(degree > 1 for _, degree in graph.degree)
        assert not any(set(graph[u]) <= set(graph[v]) for u in graph for v in graph if u != v)
