import random
from functools import cache

import networkx as nx
import pytest

import clustercount as cc
from clustercount.exact.bdd import cubes, manager
from clustercount.exact.bdd.colouring import is_uncolourable
from clustercount.exact.bdd.count import count
from clustercount.problem import Problem, generators
from clustercount.results.events import Figure, Rigid, figures_in
from tests import brute
from tests.bdd_routes import FAMILIES, ROUTES, force
from tests.closed_forms import CASES, PROJECTED, not_all_equal

FIGURES = tuple(Figure)


def emitted(problem, wanted=FIGURES, **options):
    events = []
    count(events.append, problem.plain(), list(map(Figure, wanted)), **options)
    return events


def figures(problem, wanted=FIGURES, **options):
    return figures_in(emitted(problem, wanted, **options))


@cache
def truth(family, seed):
    return brute.figures(FAMILIES[family](seed))


def test_thousands_of_formulas_equal_brute_force():
    cases = [("cnf", seed) for seed in range(1400)] + [("holes", seed) for seed in range(600)]
    for family, seed in cases:
        assert figures(FAMILIES[family](seed)) == truth(family, seed), (family, seed)
    assert sum(truth(*case)["clusters"] != truth(*case)["z_minus_one"] for case in cases) > 400


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("family", FAMILIES)
def test_every_route_equals_brute_force(family, route, monkeypatch):
    force(route, monkeypatch)
    for seed in range(40 if family in ("colouring", "holes") else 100):
        events, expected = emitted(FAMILIES[family](seed)), truth(family, seed)
        assert expected.items() <= figures_in(events).items(), seed
        assert (Rigid() in events) == (expected["clusters"] == expected["solutions"] > 0)
        if route == "default":
            assert figures(FAMILIES[family](seed), ["clusters"])["clusters"] == expected["clusters"]


@pytest.mark.parametrize("name", CASES | PROJECTED)
def test_closed_forms(name):
    problem, expected = (CASES | PROJECTED)[name]
    assert figures(problem, list(expected)) == expected


def test_routes_agree_beyond_brute_force(monkeypatch):
    problems = [generators.ksat(24, 75, seed=seed) for seed in range(8)]
    expected = [figures(problem) for problem in problems]
    force("cubes", monkeypatch)
    monkeypatch.setattr(cubes, "CUBE_NODES", 40)
    assert [figures(problem) for problem in problems] == expected
    assert sum(each["clusters"] for each in expected) > 30


def test_shuffling_and_flipping_change_nothing():
    problem, rng = generators.ksat(60, 235, seed=1), random.Random(0)
    renamed = [v * rng.choice([1, -1]) for v in rng.sample(range(1, 61), 60)]
    clauses = [[renamed[abs(x) - 1] * (x // abs(x)) for x in each] for each in problem.clauses]
    rng.shuffle(clauses)
    expected = figures(problem)
    assert expected["clusters"] > 1
    assert figures(Problem.from_cnf(clauses, 60)) == expected


@pytest.mark.parametrize(("backend", "n"), [("cudd", 6000), ("autoref", 1600)])
def test_deep_diagrams(backend, n, monkeypatch):
    pytest.importorskip(f"dd.{backend}")
    monkeypatch.setattr(manager, "BACKEND", backend)
    problem, expected = not_all_equal(n)
    assert figures(problem) == expected


def test_only_wanted_figures_are_reported():
    assert figures(CASES["petersen"][0], ["z_minus_one"]) == {"z_minus_one": 60}


def test_a_diagram_past_the_memory_limit_is_a_memory_error():
    pytest.importorskip("dd.cudd")
    with pytest.raises(MemoryError):
        figures(CASES["parity"][0].projected(range(69)), memory=2**19)


def test_uncolourable_graphs_are_recognised_and_no_others():
    verdicts = set()
    for seed in range(150):
        graph, colours = nx.gnp_random_graph(7, 0.65, seed=seed), 3 + seed % 2
        colourable = any(
            all(colour[u] != colour[v] for u, v in graph.edges)
            for colour in _partitions(7, colours)
        )
        verdicts.add(colourable)
        assert is_uncolourable(Problem.from_graph(graph, colours)) != colourable, seed
    assert verdicts == {True, False}
    assert is_uncolourable(Problem.from_graph(nx.mycielski_graph(5), 4))
    assert not is_uncolourable(Problem.from_graph(nx.mycielski_graph(5), 5))


@cache
def _partitions(n, most):
    if n == 1:
        return [(0,)]
    return [(*p, c) for p in _partitions(n - 1, most) for c in range(min(most, max(p) + 2))]


@pytest.mark.parametrize(
    ("name", "solutions", "clusters"),
    [("driverlog1_ks99i", 856_152, 338_100), ("rovers1_v01a", 83_200_608, 46)],
)
def test_published_figures(corpus, name, solutions, clusters):
    found = figures(cc.read(corpus / "maris05" / f"{name}.cnf"))
    assert found == {"solutions": solutions, "clusters": clusters, "z_minus_one": clusters}
