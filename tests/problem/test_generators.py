import io
from collections import Counter
from itertools import product
from pathlib import Path

import networkx as nx
import pytest

import clustercount as cc
from clustercount.cli.main import main
from tests import brute


def chi_square(counts, cells):
    mean = counts.total() / cells
    assert len(counts) == cells
    return sum((count - mean) ** 2 / mean for count in counts.values())


@pytest.mark.parametrize(("planted", "cells"), [(False, 80), (True, 70)])
def test_clauses_are_uniform(planted, cells):
    clauses = cc.generate("ksat", 5, 20_000, planted=planted).clauses
    assert chi_square(Counter(map(tuple, clauses)), cells) < 1.6 * cells


def test_graphs_are_uniform():
    graphs = (cc.generate("graph", 4, 2, seed=seed).edges.tolist() for seed in range(900))
    assert chi_square(Counter(frozenset(map(tuple, edges)) for edges in graphs), 15) < 36


@pytest.mark.parametrize(("family", "m"), [("ksat", 80), ("xorsat", 20), ("graph", 12)])
def test_planting_leaves_a_solution_where_chance_rarely_does(family, m):
    def satisfiable(planted):
        problems = [cc.generate(family, 6, m, seed=seed, planted=planted) for seed in range(10)]
        assert {problem.constraint_count for problem in problems} == {m}
        return sum(bool(brute.solutions(problem)) for problem in problems)

    assert satisfiable(True) == 10
    assert satisfiable(False) < 4


def test_extremes():
    assert len(cc.generate("graph", 30, 435).edges) == 435
    assert [cc.generate(family, 0, 0).variables for family in ("ksat", "graph")] == [0, 0]


@pytest.mark.parametrize(
    ("family", "n", "m", "options"),
    [
        ("ksat", 2, 1, {}),
        ("ksat", 5, -1, {}),
        ("ksat", 5, 10**12, {}),
        ("xorsat", 5, 1, {"k": 0}),
        ("graph", 4, 7, {}),
        ("graph", 4, 6, {"planted": True}),
        ("graph", 10**12, 1, {}),
        ("maze", 4, 1, {}),
    ],
)
def test_refusals(family, n, m, options):
    with pytest.raises(cc.InputError):
        cc.generate(family, n, m, **options)


@pytest.mark.parametrize("name", ["random-3sat.cnf", "xorsat.cnf"])
def test_an_instance_comes_back_from_the_command_in_its_comment(name, capsys):
    comment, text = (Path(__file__).parents[2] / "instances" / name).read_text().split("\n", 1)
    assert main(comment.split()[2:]) == 0
    assert capsys.readouterr().out == text


@pytest.mark.parametrize(("family", "allowed"), [("naesat", {1, 2, 3}), ("one-in-k", {1})])
def test_how_many_literals_may_be_true(family, allowed):
    for seed in range(10):
        problem = cc.generate(family, 7, 3, k=4, seed=seed)
        rows = list(problem.clauses)[:: len(problem.clauses) // 3]
        assert [len({*map(abs, row)}) for row in rows] == [4] * 3
        assert brute.solutions(problem) == {
            point
            for point in product((0, 1), repeat=7)
            if all(sum(point[abs(x) - 1] == (x > 0) for x in row) in allowed for row in rows)
        }


@pytest.mark.parametrize(
    ("family", "m"), [("naesat", 60), ("one-in-k", 60), ("perceptron", 60), ("regular", 12)]
)
def test_a_planted_instance_has_a_solution(family, m):
    for seed in range(5):
        assert brute.solutions(cc.generate(family, 6, m, seed=seed, planted=True))
    assert not all(brute.solutions(cc.generate(family, 6, m, seed=s, colors=2)) for s in range(5))


def test_regular_graphs():
    for n, degree in [(1, 0), (8, 3), (8, 7), (30, 6), (13, 6), (30, 20), (200, 4)]:
        graph = cc.generate("regular", n, n * degree // 2).graph()
        assert [d for _, d in graph.degree] == [degree] * n
    with pytest.raises(cc.InputError, match="no regular graph"):
        cc.generate("regular", 5, 7)
    # Of the 70 cycle covers of six vertices, 10 are two triangles.
    graphs = (cc.generate("regular", 6, 6, seed=seed).graph() for seed in range(700))
    assert 70 < sum(not nx.is_connected(graph) for graph in graphs) < 130


def test_a_perceptron_is_written_as_opb(capsys):
    assert main(["generate", "perceptron", "-n", "7", "-m", "3", "--seed", "2"]) == 0
    text = capsys.readouterr().out
    patterns = [[int(word) for word in line.split()[:-3:2]] for line in text.splitlines()[1:]]
    stored = {
        point
        for point in product((0, 1), repeat=7)
        if all(
            sum(p * (2 * x - 1) for p, x in zip(row, point, strict=True)) > 0 for row in patterns
        )
    }
    assert brute.solutions(cc.read(io.StringIO(text))) == stored
    assert brute.solutions(cc.generate("perceptron", 7, 3, seed=2)) == stored
