import random
from itertools import product

import pytest

import clustercount as cc
from clustercount.formats import dimacs
from tests import brute, samples
from tests.formats.texts import read, refusal, values


@pytest.mark.parametrize(
    "text",
    [
        "p cnf 4 2\n1 -2 0\n2 3 0\n",
        "\ufeffc note\r\nP CNF 4 2\r\n1\t-2\t0\r\n\r\n  2 3 0  \r\n",
        "p cnf 4 2\r1 -2 0\r2 3 0\r",
        "p cnf 4 2 17 5\n1\nc between\n-2 0 2\n3",
        "  c indented\n p  cnf 4 2\n+1 -2 0 c trailing\n02 3 0\n%\n0\n\n",
        "p cnf 4 2\np cnf 4 2\n1\u00a0-2 0\n2 3 0\n\x1a",
        "c independent of ind 3\nc ind is a word\np cnf 4 2\n1 -2 0 2 3 0",
        b"c caf\xe9 \x85 1 0\np cnf 4 2\n1 -2 0\n2 3 0\n",
    ],
)
def test_spellings(text):
    problem = read(text)
    assert (problem.variables, list(problem.clauses)) == (4, [[1, -2], [2, 3]])
    assert problem.notes == ()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("p cnf 3 1\n1 two 0", 2, "'two' is not a literal"),
        ("p cnf 3 1\n1 2.5 0", 2, "'2.5' is not a literal"),
        ("p cnf 3 1\n1 c 3 0", 2, "'c' is not a literal"),
        ("p cnf 3 1\n\n1-2 0", 3, "minus"),
        ("p cnf 3 1\n1 - 2 0", 2, "minus"),
        ("p cnf 3 1\n1 -0 2 0", 2, "minus"),
        ("p cnf 3 1\n1+2 0", 2, "'1+2'"),
        ("p cnf 3 1\n1 \u22122 0", 2, "not a literal"),
        ("p cnf 3 1\ne 1 2 0\n1 0", 2, "not DIMACS CNF"),
        ("p wcnf 3 1\n5 1 0", 1, "header"),
        ("p cnf 3\n1 0", 1, "header"),
        ("p cnf 3 1\n1 0\np cnf 3 1\n2 0", 3, "second header"),
        ("p cnf 3 1\n1 0\n%\n2 0", 4, "after the end mark"),
        ("p cnf 3 2\n1\nx2 3 0", 3, "before the last clause"),
        ("p cnf 3 1\n1 0\nx", 3, "no XOR"),
        ("p cnf 3 1\nc p show 1 b 0\n1 0", 2, "'b'"),
        ("p cnf 1000000000000 1\n1 0", 1, "too many variables"),
        (f"p cnf {'9' * 5000} 1\n1 0", 1, "too many variables"),
        (f"p cnf 3 1\n{2**64 + 1} 0", 2, "too many variables"),
        (f"p cnf 3 1\n{-(2**32) - 1} 0", 2, "too many variables"),
        ("c only a comment", None, "no 'p cnf' header"),
        ("p cnf 1 1\n1 0".encode("utf-16"), None, "UTF-16"),
    ],
    ids=lambda value: str(value)[:30],
)
@pytest.mark.parametrize("lenient", [False, True])
def test_refusals(text, line, cause, lenient):
    error = refusal(text, format="cnf", lenient=lenient)
    assert error.line == line
    assert cause in error.cause


@pytest.mark.parametrize(
    ("text", "line", "variables"),
    [
        ("p cnf 3 3\n1 2 0\n", 1, 3),
        ("p cnf 1 1\nc\n1\n2 0\n", 4, 2),
        ("p cnf 2 1\nc p show 5 0\n1 2 0\n", 2, 5),
        ("1 2 0\n", None, 2),
    ],
)
def test_a_header_that_does_not_fit_needs_lenient(text, line, variables):
    error = refusal(text)
    assert error.line == line
    assert "--lenient" in error.cause
    problem = read(text, lenient=True)
    assert (problem.variables, list(problem.clauses), len(problem.notes)) == (
        variables,
        [[1, 2]],
        1,
    )


def test_lines_are_counted_across_blocks(monkeypatch):
    monkeypatch.setattr(dimacs, "_BLOCK", 7)
    body = "p cnf 3 40\n" + "1 -2\nc\n\n3 0\n" * 39
    assert list(read(body + "x1 2 0").clauses) == [[1, -2, 3]] * 39
    assert refusal(body + "4 0").line == refusal(body + "? 0").line == 158


def test_extra_clauses_and_weights_are_noted():
    problem = read("p cnf 2 1\nw 1 0.5\nc p weight -1 1/3 0\n1 0\n2 0\n0\n")
    assert list(problem.clauses) == [[1], [2], []]
    assert [word in " ".join(problem.notes) for word in ("all were", "lone 0", "weights")] == [
        1
    ] * 3


def test_xors_with_repeats_and_signs():
    rng = random.Random(0)
    for _ in range(200):
        rows = [rng.choices([1, 2, 3, -1, -2, -3], k=rng.randint(0, 4)) for _ in range(2)]
        lines = [rng.choice(["x", "X ", "x\n"]) + " ".join(map(str, [*row, 0])) for row in rows]
        problem = read("\n".join(["p cnf 3 3", lines[0], "1 2 3 0", lines[1]]))
        assert values(problem) == {
            point
            for point in product((0, 1), repeat=3)
            if any(point) and all(sum(point[abs(x) - 1] == (x > 0) for x in r) % 2 for r in rows)
        }


@pytest.mark.parametrize(
    ("lines", "project", "shown"),
    [
        ("c p show 3 0\nc p show 1 3 0", None, (0, 2)),
        ("c p show 3 0", False, None),
        ("c p show 0", None, ()),
        ("c p show 1 2 3 0", None, None),
        ("c ind 2 0", None, None),
        ("c ind 2 0\nC IND 1", True, (0, 1)),
        ("c ind 2 0\nc p show 1 0", True, (0,)),
        ("c p show 1 0", [2, "3"], (1, 2)),
        ("", True, None),
    ],
)
def test_projection(lines, project, shown):
    assert read(f"p cnf 3 0\n{lines}\n", project=project).shown == shown


def test_labels_are_told_from_prose():
    assert read("c 1 root\nc 2$ aux\nc 3 nodes made\np cnf 9 0").labels == {0: "root", 1: "aux"}
    problem = read("c 1 KILL bool\nc 2 PC \x1b[2Jcase\np cnf 2 0")
    assert problem.labels == {0: "KILL bool", 1: "PC [2Jcase"}
    assert problem.index_of("KILL") == 0


def test_what_is_written_reads_back():
    problems = [samples.random_cnf(seed) for seed in range(20)]
    problems += [cc.generate("xorsat", 6, 4, seed=seed).projected([1, 4]) for seed in range(10)]
    for problem in [*problems, cc.Problem.from_cnf([], 2), cc.Problem.from_cnf([[]])]:
        assert brute.solutions(read(cc.to_dimacs(problem))) == brute.solutions(problem)


def test_the_projection_lines_of_other_counters():
    assert read("p cnf 3 0\ncr 1 3 0\ncreated today\n").shown == (0, 2)
    assert read("p pcnf 3 0 1\nvp 2 0\n").shown == (1,)
    assert "'vp'" in refusal("p pcnf 3 0 1\n").cause


def test_a_preprocessors_factor():
    for factor in ("2**0", "1 0", "1"):
        assert read(f"p cnf 1 0\nc MUST MULTIPLY BY {factor}\n").notes == ()
    for factor in ("2**3", "4 0", "10", "0"):
        text = f"p cnf 1 0\nc MUST MULTIPLY BY {factor}\n"
        assert "preprocess" in refusal(text).cause
        assert "preprocess" in read(text, lenient=True).notes[0]


@pytest.mark.parametrize(
    "text",
    ["p cnf 3 2\n1 2\n-1 3\n", "p cnf 3 3\n1 2\n-1 3 0\n2 0", "1 2\n2 3\n3 0\n", "0 1 0\n1 0 0\n"],
)
@pytest.mark.parametrize("lenient", [False, True])
def test_lenient_makes_no_clauses_of_what_has_none(text, lenient):
    assert "--lenient" not in refusal(text, format="cnf", lenient=lenient).cause
