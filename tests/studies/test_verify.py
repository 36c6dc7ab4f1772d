import json

import networkx as nx
import pytest

import clustercount as cc
from clustercount.cli.main import main
from clustercount.studies.verification import cases, claims
from clustercount.studies.verification.condition import meets_colouring_condition
from clustercount.studies.verification.shrink import shrink
from tests import brute, samples


def test_the_solution_sets_of_two_sat_are_distinct_and_complete():
    for n, known in enumerate([4, 16, 166, 4170], 1):
        formulas = cases.solution_sets(n, 2)
        sets = {frozenset(brute.solutions(cc.Problem.from_cnf(each, n))) for each in formulas}
        assert len(formulas) == len(sets) == known


def test_graphs_past_the_atlas_are_extended_rightly(monkeypatch):
    monkeypatch.setattr(cases, "ATLAS_VERTICES", 2)
    assert [len(cases.graphs(n)) for n in range(3, 7)] == [4, 11, 34, 156]


def test_the_condition_is_asked_of_each_component():
    def meets(graph):
        return meets_colouring_condition(cc.Problem.from_graph(graph))

    assert meets(nx.disjoint_union(nx.cycle_graph(3), nx.empty_graph(1)))
    assert not meets(nx.disjoint_union(nx.cycle_graph(3), nx.path_graph(2)))
    assert meets(nx.petersen_graph())  # without a triangle
    assert not meets(nx.cycle_graph(6))


def test_the_theorems_hold():
    two = cc.verify("2sat", exhaustive=3, random=10, n=30)
    assert (two.checked, two.counterexamples, two.smallest) == (176, 0, None)
    three = cc.verify("3col", exhaustive=5, random=10, n=10)
    assert (three.checked + three.outside, three.counterexamples) == (44, 0)
    assert three.checked - three.vacuous > 20


def test_each_side_has_its_own_engine_without_theorems(monkeypatch):
    calls = []

    def figure_of(problem, figure, attempt):
        calls.append((attempt.engine, attempt.theorems))
        return len(calls)

    monkeypatch.setattr(claims, "figure_of", figure_of)
    assert claims.Claim("2sat").judge(cc.Problem.from_cnf([[1, 2]])) == "fails"
    assert sorted(calls) == [("bdd", False), ("search", False)]


def test_a_false_claim_gives_a_small_file_and_overwrites_nothing(folder, capsys):
    (folder / "counterexample.cnf").write_text("kept")
    assert main(["verify", "3sat", "--random", "60", "--json"]) == 1
    line = json.loads(capsys.readouterr().out)
    assert line["checked"] == 60 > line["counterexamples"] > 0
    assert (folder / "counterexample.cnf").read_text() == "kept"
    smallest = cc.read(line["smallest"]["file"])
    figures = brute.figures(smallest)
    assert figures["clusters"] != figures["z_minus_one"] == int(line["smallest"]["z_minus_one"])
    assert smallest.variables <= 6


def test_users_claims():
    assert cc.verify("mine:true", family="xorsat", random=3).checked == 3
    refuted = cc.verify("mine:small", family="graph", colors=4, random=5, output="found.col")
    assert refuted.counterexamples == 5
    assert cc.read("found.col").constraint_count == 3
    assert "--colors 4" in refuted.as_json()["smallest"]["dimacs"]
    assert cc.verify("mine:hangs", family="ksat", random=1, timeout=0.3).undecided == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "4sat",
        "2sat --exhaustive 6",
        "mine:small",
        "mine:absent --family ksat",
        "mine:raises --family ksat",
        "mine:forgetful --family ksat",
    ],
)
def test_refusals(arguments, capsys):
    assert main(["verify", *arguments.split()]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_shrinking_renumbers_every_kind_of_constraint():
    def refutes(problem):
        return not brute.solutions(problem)

    unsatisfiable = list(filter(refutes, map(samples.random_csp, range(150))))
    assert len(unsatisfiable) > 5
    for problem in unsatisfiable:
        *_, last = problem, *shrink(problem, refutes)
        used = {abs(each) - 1 for each in last.clauses.literals} | set(last.edges.ravel())
        assert used.union(*(each.scope for each in last.constraints)) == set(range(last.variables))
