"""Wider moves and holes on families whose answers are known, beyond enumeration."""

from math import comb

import networkx as nx
import pytest

from clustercount import generate
from clustercount.problem import Problem, Xor
from clustercount.queries.distances import CountWithin, FindTree
from clustercount.queries.explain import explain
from clustercount.queries.explain.explain import Explain
from tests import brute
from tests.closed_forms import shifted

both_engines = pytest.mark.parametrize("compile_", ["bdd", "search"], indirect=True)


def not_all_equal(n):
    return [list(range(1, n + 1)), list(range(-n, 0))]


def exactly_one(n):
    return [list(range(1, n + 1)), *([-a, -b] for a in range(1, n + 1) for b in range(1, a))]


def parity(n):
    return Problem(range(n), [(0, 1)] * n, constraints=(Xor(tuple(range(n)), 0),))


def betti(compiler):
    return Explain(holes=True).answer(compiler).betti


@both_engines
@pytest.mark.parametrize(
    ("m", "n", "z"), [(3, 4, -12), (3, 5, 30), (4, 5, -120), (4, 6, 480), (5, 7, 6720)]
)
def test_the_colourings_of_a_clique_are_a_wedge_of_spheres(m, n, z, compile_):
    spheres = (z - 1) * (-1) ** (n - m)
    expected = (1, *[0] * (n - m - 1), spheres)
    assert betti(compile_(Problem.from_graph(nx.complete_graph(m), n))) == expected


@pytest.mark.parametrize("compile_", ["search"], indirect=True)
@pytest.mark.parametrize(("n", "clusters"), [(4, 25), (5, 121)])
def test_crown_graphs(n, clusters, compile_):
    crown = nx.complete_bipartite_graph(n, n)
    crown.remove_edges_from((v, v + n) for v in range(n))
    assert compile_(Problem.from_graph(crown, n)).clusters().count == clusters


@both_engines
@pytest.mark.parametrize("n", [3, 4, 9, 60])
def test_not_all_equal_is_a_sphere(n, compile_):
    assert betti(compile_(Problem.from_cnf(not_all_equal(n)))) == (1, *[0] * (n - 3), 1)


@both_engines
def test_independent_rings_make_a_torus(compile_):
    rings = [clause for k in range(70) for clause in shifted(not_all_equal(3), 3 * k)]
    assert betti(compile_(Problem.from_cnf(rings))) == tuple(comb(70, k) for k in range(71))


@both_engines
@pytest.mark.parametrize(
    ("problem", "clusters"), [(Problem.from_cnf(exactly_one(40)), 40), (parity(80), 2**79)]
)
def test_moves_of_two_join_a_choice_and_a_parity(problem, clusters, compile_):
    assert [CountWithin(d).answer(compile_(problem)) for d in (1, 2)] == [clusters, 1]


@both_engines
def test_blocks_of_equal_variables_merge_at_their_lengths(compile_):
    clauses, first = [], 1
    for length in (2, 5, 5, 45):
        clauses += [[v, -v - 1] for v in range(first, first + length - 1)]
        clauses += [[-v, v + 1] for v in range(first, first + length - 1)]
        first += length
    merges = FindTree(16, []).answer(compile_(Problem.from_cnf(clauses))).merges
    assert [(each.distance, each.clusters) for each in merges] == [(1, 16), (2, 8), (5, 2), (45, 1)]


@both_engines
def test_many_clusters_are_told_apart_by_a_support(compile_, monkeypatch):
    monkeypatch.setattr(explain, "MOST_CLUSTERS_TO_PAIR", 2)
    found = Explain(holes=False).answer(compile_(parity(12)))
    assert (found.telling, found.support, found.tells_all) == (*[tuple(range(11))] * 2, True)


@both_engines
@pytest.mark.parametrize("seed", range(4))
def test_a_support_is_said_to_tell_all_only_if_it_does(seed, compile_, monkeypatch):
    monkeypatch.setattr(explain, "MOST_CLUSTERS_TO_PAIR", 1)
    problem = generate("ksat", 9, 28, seed=seed)
    clusters = brute.clusters(brute.solutions(problem))
    found = Explain(holes=False).answer(compile_(problem))
    patterns = {tuple(min(each)[v] for v in found.telling) for each in clusters}
    assert found.tells_all == (len(patterns) == len(clusters))
