import random

import networkx as nx
import pytest

from clustercount.exact.bdd.paths import connected, path
from clustercount.exact.bdd.paths.connected import connectivity
from clustercount.exact.bdd.paths.path import find_path
from clustercount.problem import Problem, generators
from clustercount.results.events import ignore
from tests.bdd_routes import FAMILIES, force
from tests.brute_census import case, distances
from tests.closed_forms import cnf, shifted


def giving_up(*arguments):
    yield 0


def last(route):
    def delayed(*arguments):
        yield 1e18
        return (yield from route(*arguments))

    return delayed


@pytest.mark.parametrize("route", ["default", "probing", "cubes"])
@pytest.mark.parametrize("family", FAMILIES)
def test_connectivity_equals_brute_force(family, route, monkeypatch):
    if route == "probing":
        monkeypatch.setattr(connected, "FEW_BITS", 0)
        monkeypatch.setattr(connected, "MOST_PROBES", 2)
    else:
        force(route, monkeypatch)
    for seed in range(25 if family == "colouring" else 50):
        problem, shown, points, clusters = case(family, seed)
        verdict, witnesses = connectivity(ignore, problem)
        assert verdict == (len(clusters) == 1 if points else None), seed
        if verdict is False:
            first, second = (tuple(each[v] for v in shown) for each in witnesses)
            assert {first, second} <= points, seed
            assert not any({first, second} <= cluster for cluster in clusters), seed


def test_connectivity_needs_no_count(monkeypatch):
    monkeypatch.setattr(connected, "_by_compiling", last(lambda *_: pytest.fail("it compiled")))
    hard = list(generators.ksat(600, 1500, seed=0).clauses)
    # Two equal variables, tied to the rest, can never change.
    problem = cnf(*shifted(hard, 2), [1, -2], [-1, 2], [1, 3, 4], [-1, 5, 6])
    verdict, (first, second) = connectivity(ignore, problem)
    assert verdict is False
    assert first[0] != second[0]
    assert problem.violation([first[v] for v in range(602)]) is None
    sparse = Problem.from_graph(nx.random_regular_graph(3, 500, seed=0), 5)
    assert connectivity(ignore, sparse).connected


@pytest.mark.parametrize("route", ["default", "any", "layers", "parting"])
@pytest.mark.parametrize("family", FAMILIES)
def test_paths_equal_brute_force(family, route, monkeypatch):
    if route in ("layers", "parting"):
        monkeypatch.setattr(path, "_straight", lambda *_: None)
        monkeypatch.setattr(path, "_by_points", giving_up)
    if route == "layers":
        monkeypatch.setattr(path, "_by_parting", giving_up)
    elif route == "parting":
        monkeypatch.setattr(path, "_by_layers", last(path._by_layers))
    for seed in range(25 if family == "colouring" else 50):
        problem, shown, points, _ = case(family, seed)
        if not points:
            continue
        rng = random.Random(seed)
        start = rng.choice(sorted(points))
        known = distances(points, start)
        for goal in (rng.choice(sorted(points)), max(known, key=known.get)):
            point, end = (dict(zip(shown, each, strict=True)) for each in (start, goal))
            steps = find_path(ignore, problem, dict(point), end, shortest=route != "any")
            assert (steps is not None) == (goal in known), seed
            for variable, value in steps or ():
                point[variable] = value
                assert tuple(point.values()) in points, seed
            if steps is not None:
                assert point == end, seed
                assert len(steps) == known[goal] or route == "any", seed
