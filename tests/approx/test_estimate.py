import csv
import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import clustercount as cc
from clustercount.api.estimate import estimate_here
from clustercount.approx import csp
from clustercount.approx.iteration import SCHEDULES, Iteration
from clustercount.problem import AllDifferent, Factor, Problem, Table, generators
from tests import brute, samples
from tests.approx.trees import random_tree


def assert_same_marginals(ours, theirs):
    for name, own in ours.items():
        for values in {*own, *theirs[name]}:
            assert own.get(values, 0) == pytest.approx(theirs[name].get(values, 0), abs=1e-7)


def test_trees_are_exact():
    for seed in range(300):
        problem = random_tree(seed)
        if problem.is_cnf or problem.is_graph:
            continue
        points = brute.solutions(problem)
        result = estimate_here(problem, "bp-1")
        assert result.status == ("converged" if points else "contradiction")
        assert not points or result.value == pytest.approx(brute.z_minus_one(points))
        if points and not any(isinstance(each, Factor) for each in problem.constraints):
            assert estimate_here(problem, "bp").value == pytest.approx(len(points))


@pytest.mark.parametrize("method", ["bp", "bp-1"])
def test_a_contradiction_is_a_proof(method):
    statuses = set()
    for seed in range(150):
        for sample in (samples.random_cnf, samples.random_colouring, samples.random_csp):
            problem = sample(seed)
            result = estimate_here(problem, method, True, max_sweeps=60, exact_parts=False)
            statuses.add(result.status)
            assert result.status != "contradiction" or not brute.solutions(problem)
            for own in (result.marginals or {}).values():
                assert sum(own.values()) == pytest.approx(1)
    assert statuses >= {"converged", "contradiction", "not-converged"}


@pytest.mark.parametrize(("clusters", "density"), [(True, 4.2), (False, 3)])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_cnf_form_equals_the_general_one(clusters, density, schedule):
    problem = generators.ksat(400, round(400 * density), seed=2).assuming({1: 1})
    fast = estimate_here(
        problem, "sp" if clusters else "bp", True, schedule=schedule, tolerance=1e-11
    )
    general = csp.estimate(problem, clusters, True, Iteration(tolerance=1e-11))
    assert fast.status == general.status == "converged"
    assert fast.log_estimate == pytest.approx(general.log_estimate, abs=1e-10)
    assert_same_marginals(fast.marginals, general.marginals)


def test_random_3sat():
    dense = estimate_here(generators.ksat(20_000, 84_000), "sp")
    assert dense.log_estimate / 20_000 == pytest.approx(0.006, abs=0.002)
    assert not dense.notes
    sparse = generators.ksat(2000, 7000)
    for result in (estimate_here(sparse), csp.estimate(sparse, True, False, Iteration())):
        assert (result.status, result.log_estimate, result.sign) == ("trivial", None, None)
    stopped = estimate_here(generators.ksat(2000, 8400), max_sweeps=3)
    assert (stopped.status, stopped.log_estimate, stopped.sweeps) == ("not-converged", None, 6)


@pytest.mark.parametrize("schedule", [None, "in-place"])
def test_products_beyond_the_range_of_floats(schedule):
    # Either value of variable 1 forces 2,000 others and frees 2,000 more.
    star = Problem.from_cnf([[1 if v % 2 else -1, v] for v in range(2, 4002)])
    result = estimate_here(star, "bp", True, schedule=schedule)
    assert result.log_estimate == pytest.approx(2001 * math.log(2))
    assert result.marginals[1][frozenset([0])] == pytest.approx(0.5)


def test_a_fixed_point_that_describes_one_box_is_trivial():
    # The messages decide for one value of the first two variables, though both are possible.
    tied = Problem.from_cnf([[1, -2], [-1, 2]] * 2 + [[1, 3, 4]])
    assert estimate_here(tied, "sp").status == "trivial"
    assert csp.estimate(tied, True, False, Iteration()).status == "trivial"
    forced = Problem.from_graph(nx.cycle_graph(3)).assuming({0: 1, 1: 2})
    assert estimate_here(forced).value == pytest.approx(1)


def test_a_lattice_of_pairwise_factors_is_flagged():
    lattice = Problem.from_graph(nx.grid_2d_graph(40, 40)).assuming({(0, 0): 1})
    assert "length 4" in estimate_here(lattice, "bp").notes[0]


def test_a_long_chain_needs_no_iteration():
    chain = Problem.from_cnf([[-v, v + 1] for v in range(1, 5000)])
    assert estimate_here(chain, "bp").value == pytest.approx(5001)
    assert estimate_here(chain, "sp").status == "trivial"


def test_clauses_as_written():
    problem = Problem.from_cnf([[1, 1], [2, -2], [-1, 3, 3, 4]], variables=5)
    assert estimate_here(problem, "bp").value == pytest.approx(12)
    assert estimate_here(Problem.from_cnf([[1], [-1, 2], [-2]])).status == "contradiction"
    assert estimate_here(Problem.from_cnf([[]])).status == "contradiction"
    assert estimate_here(Problem.from_cnf([])).value == 1


def test_a_large_all_different_is_taken_in_pairs():
    rule = AllDifferent(tuple(range(25)), (tuple(range(25)),) * 25)
    result = estimate_here(Problem(range(25), [range(25)] * 25, constraints=(rule,)), "bp")
    assert result.log_estimate == pytest.approx(25 * math.log(25) + 300 * math.log(24 / 25))
    assert "pair by pair" in result.notes[0]


def test_refusals_name_the_cause():
    graph = Problem.from_graph(nx.petersen_graph())
    wide = Problem(["x", "y"], [range(13), range(2)])
    for problem, method, cause in [
        (graph, "ep", "one of"),
        (graph.assuming({0: 1}), "sp", "bp-1"),
        (wide, "bp-1", "up to 12"),
        (replace(graph, shown=(0,)), "bp", "project"),
    ]:
        with pytest.raises(cc.InputError, match=cause):
            estimate_here(problem, method)


def test_the_public_function_names_variables_and_keeps_limits():
    graph = nx.relabel_nodes(nx.cycle_graph(3), dict(enumerate("abc")))
    result = cc.estimate(Problem.from_graph(graph), marginals=True)
    assert result.value == pytest.approx(6)
    assert result.marginals["b"] == pytest.approx({frozenset([c]): 1 / 3 for c in (1, 2, 3)})
    with pytest.raises(cc.LimitReached):
        cc.estimate(generators.ksat(999, 9999), "bp", max_sweeps=10**9, damping=0, timeout=0.3)


def test_an_estimate_has_a_number_only_if_it_converged():
    assert cc.Estimate(np.log(2), sign=-1).value == pytest.approx(-2)
    assert (cc.Estimate(-math.inf).sign, cc.Estimate(-math.inf).value) == (0, 0)
    assert cc.Estimate(1e6).value == math.inf
    assert cc.Estimate(3.0, status="trivial").log_estimate is None
    for bad in ({}, {"log_estimate": math.nan}, {"status": "fine"}):
        with pytest.raises(cc.InputError):
            cc.Estimate(**bad)


def test_uai_models(corpus):
    with open(corpus / "uai.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert any(row["is_tree"] == "true" for row in rows)
    for row in rows:
        result = estimate_here(cc.read(corpus / row["file"]))
        assert result.method == "bp"
        if row["is_tree"] == "true":
            assert result.log_estimate == pytest.approx(float(row["log_z"]), abs=1e-12)


@pytest.mark.parametrize("method", ["bp", "bp-1"])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_floor_of_the_messages_is_no_estimate(method, schedule):
    # There is no solution, which propagation cannot see, so the messages polarise without end.
    tables = {
        (0, 1, 4): [(1, 2, 2), (2, 0, 1)],
        (0, 3, 4): [(1, 0, 2), (2, 2, 1)],
        (1, 3): [(0, 2), (2, 0)],
        (2, 4): [(0, 2), (1, 2), (2, 1)],
        (0, 2): [(1, 2), (2, 0), (2, 1)],
    }
    constraints = (Table(scope, np.array(rows, np.int32), True) for scope, rows in tables.items())
    problem = Problem(range(5), [range(3)] * 5, constraints=tuple(constraints))
    result = cc.estimate(problem, method, schedule=schedule)
    # A symmetric fixed point exists too, and some schedules find it.
    assert result.status == "not-converged" or result.log_estimate > -2
