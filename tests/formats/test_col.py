import pytest

import clustercount as cc
from tests import brute
from tests.formats.texts import read, refusal


@pytest.mark.parametrize(
    "text",
    [
        "p edge 4 2\ne 1 2\ne 2 3\n",
        "\ufeffc x\r\nP EDGES 4 2\r\n\r\n E\t1\t2 \r\ne 2 3 c last",
        "p col 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p col 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
    ],
)
def test_spellings(text):
    problem = read(text, colors=5)
    assert (problem.sizes.tolist(), problem.edges.tolist()) == ([5] * 4, [[0, 1], [1, 2]])
    assert problem.notes == ()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("p edge 3 2\ne 1 2\n", 1, "--lenient"),
        ("p edge 4 3\ne 1 2\ne 2 1\ne 1 3\ne 3 1\n", 1, "cut short"),
        ("p edge 3 1\n\ne 1 4\n", 3, "vertex 4 is above"),
        ("e 1 2\n", None, "no 'p edge' header"),
        ("p edge 3 1\ne 0 1\n", 2, "numbered from 1"),
        ("p edge 3 1\ne 1\n", 2, "an edge like"),
        ("p edge 3 1\ne 1 2 7 8\n", 2, "an edge like"),
        ("p edge 3 2\ne 1 3\n1 2\n", 3, "an edge like"),
        ("p edge 3 1\ne 1 -2\n", 2, "an edge like"),
        ("p edge 1000000000000 1\ne 1 2\n", 1, "too many variables"),
    ],
)
def test_refusals(text, line, cause):
    error = refusal(text)
    assert error.line == line
    assert cause in error.cause


def test_lenient_reads_what_is_there():
    problem = read("p edge 2 5\ne 1 3\n", lenient=True)
    assert (problem.variables, problem.edges.tolist(), len(problem.notes)) == (3, [[0, 2]], 2)


def test_a_self_loop_leaves_no_colouring():
    problem = read("p edge 2 2\nn 1 7\ne 1 2\ne 2 2\n")
    assert brute.solutions(problem) == set()
    assert problem.notes[0].startswith("line 4: vertex 2")


@pytest.mark.parametrize("colors", [2, 3])
def test_what_is_written_reads_back(colors):
    for edges in (0, 20):
        problem = cc.generate("graph", 12, edges, colors=colors)
        assert cc.to_dimacs(problem).startswith("p edge 12")
        assert read(cc.to_dimacs(problem)).edges.tolist() == problem.edges.tolist()
