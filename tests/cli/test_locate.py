"""`locate`, `clusters --overlaps`, ranks, and the core at a limit."""

import json
from pathlib import Path

import pytest

import clustercount as cc
from clustercount.api.questions.asking import answer_here
from clustercount.api.questions.solution import solutions_from
from clustercount.exact.plan import Counting
from clustercount.queries.locate import Locate
from tests import brute_census

ROOT = Path(__file__).parents[2]
FILES = {
    # Its solutions are 000, 100, 010, 001 and 111.
    "star.cnf": "p cnf 3 3\n-1 -2 3 0\n-1 2 -3 0\n1 -2 -3 0\n",
    "none.cnf": "p cnf 1 2\n1 0\n-1 0\n",
    "biased": "100\n" + "111\n" * 19,
    "wrong": "v 1 2 3 0\nv 1 2 -3 0\n",
}


def test_visits_and_the_test(run):
    line = run("locate star.cnf biased --json --check --plot hits.svg")
    assert line["visits"] == [
        {"rank": 1, "size": "4", "hits": "1"},
        {"rank": 2, "size": "1", "hits": "19"},
    ]
    assert (line["p_value"], line["simulations"], line["checked"]) == (0.0001, 9999, True)
    assert "p is about 0.0001 or less, by 9,999 simulations" in run("locate star.cnf biased")
    assert "uniform sampling" in Path("hits.svg").read_text()
    assert "wrong, line 2: solution 2: not a solution" in run("locate star.cnf wrong", 2)


@pytest.mark.parametrize("form", ["", "--json"])
@pytest.mark.parametrize("name", ["hexagon.col", "timetable.xml", "gates.cnf", "random-3sat.cnf"])
def test_samples_of_one_cluster_land_there(run, name, form):
    Path(name).write_bytes((ROOT / "instances" / name).read_bytes())
    drawn = run(f"sample {name} --samples 30 --cluster 1 --no-project {form}")
    Path("drawn").write_text(json.dumps(drawn) if form else drawn)
    size = run(f"clusters {name} --json")["largest_size"]
    assert run(f"locate {name} drawn --json")["visits"] == [{"rank": 1, "size": size, "hits": "30"}]


def test_in_a_worker_it_gives_the_same():
    glass = cc.level_set(cc.generate("spin-glass", 16, seed=1), within=2)
    solutions = cc.sample(glass, 50)
    question = Locate(solutions_from(glass, solutions, None), 3)
    assert answer_here(question, glass, Counting(seed=3)) == cc.locate(glass, solutions, seed=3)
    with pytest.raises(cc.InputError, match=r"solution 2: .* the objective"):
        cc.locate(glass, [solutions[0], dict.fromkeys(glass.names, 1)])


def test_a_cluster_knows_its_rank_and_diameter():
    problem = cc.read(ROOT / "instances/small-3sat.cnf")
    census = cc.clusters(problem, limit=2)
    for rank, cluster in enumerate(census, 1):
        member, solutions = cluster.representative, list(cluster)
        diameter = max(len(a.items() - b.items()) for a in solutions for b in solutions)
        others = census.cluster(rank), census.cluster_of(member), cc.cluster_of(problem, member)
        assert {(each.rank, each.diameter) for each in (cluster, *others)} == {(rank, diameter)}


def test_a_rank_far_down_is_unknown():
    clauses = [[sign * v, sign * (v + 1)] for v in range(1, 80, 2) for sign in (1, -1)]
    first, last = ({v: (v + shift) % 2 for v in range(1, 81)} for shift in (1, 0))
    found = cc.locate(cc.Problem.from_cnf(clauses), [last, first, last])
    assert found.visits == ((1, 1, 1), (None, 1, 2))


def test_overlaps(run):
    line = run("clusters star.cnf --overlaps --json --check --plot q.svg")
    assert [list(row.values()) for row in line["overlaps"]] == [
        [0, "5", "5"],
        [1, "6", "6"],
        [2, "12", "6"],
        [3, "2", "0"],
    ]
    assert [each["diameter"] for each in line["largest"]] == [2, 0]
    assert "P(q)" in Path("q.svg").read_text()
    assert run("clusters none.cnf --overlaps --json --plot none.svg")["overlaps"] == []
    Path("apart.cnf").write_text("p cnf 3 3\n1 -2 0\n2 -3 0\n3 -1 0\n")
    assert "no pair at distance 1 to 2" in run("clusters apart.cnf --overlaps")


def test_a_limit_keeps_the_core(run):
    """Two variables hold each other, beside a part that is far too large to measure."""
    planted = [c for c in cc.generate("ksat", 2000, 8000, seed=1).clauses if max(c) > 0]
    problem = cc.Problem.from_cnf([*planted, [2001, -2002], [-2001, 2002]])
    Path("large.cnf").write_text(cc.to_dimacs(problem))
    Path("ones").write_text("1" * 2002)
    cluster = run("clusters large.cnf --of ones --timeout 2 --json", 3)["cluster"]
    assert (cluster["core"], cluster["size"]) == ({"2001": 1, "2002": 1}, None)
    assert cc.whitening_core("large.cnf", "ones") == {2001: 1, 2002: 1}


def test_a_core_alone():
    problem = cc.generate("ksat", 30, 190, seed=4, planted=True)
    for solution in cc.sample(problem, 3):
        core = brute_census.core(problem, list(solution.values()))
        assert cc.whitening_core(problem, solution) == {v + 1: x for v, x in core.items()} != {}
    with pytest.raises(cc.InputError, match="only a CNF"):
        cc.whitening_core(problem.showing("1-5"), solution)
