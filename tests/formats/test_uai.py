import io

import pytest

from tests.formats.texts import read, refusal, values

MODEL = "MARKOV\n2\n2 3\n1\n2 1 0\n6\n1 2\n0 4\n5 6e0\n"


def test_the_last_variable_of_a_scope_changes_fastest():
    problem = read(MODEL)
    (factor,) = problem.constraints
    assert (factor.scope, factor.weights.tolist()) == ((1, 0), [[1, 2], [0, 4], [5, 6]])
    assert values(problem) == {(0, 0), (1, 0), (1, 1), (0, 2), (1, 2)}


def test_constants_and_repeated_variables():
    constant, diagonal = read("BAYES 1 2 2 0 2 0 0 1 2.5 4 1 2 3 4").constraints
    assert (constant.weights.tolist(), diagonal.weights.tolist()) == ([2.5, 2.5], [1, 4])


@pytest.mark.parametrize(
    ("evidence", "left"),
    [
        ("1 1 1", {(1, 1)}),
        ("1\n1 1 1", {(1, 1)}),
        ("2\n0 0\n1 2\n", {(0, 2)}),
        ("2 0 0 0 1", set()),
        ("0", {(0, 0), (1, 0), (1, 1), (0, 2), (1, 2)}),
        ("1\n0", {(0, 0), (1, 0), (1, 1), (0, 2), (1, 2)}),
    ],
)
def test_evidence(evidence, left):
    assert values(read(MODEL, evidence=io.StringIO(evidence))) == left


@pytest.mark.parametrize("evidence", ["1 2 0", "1 0 2", "2 0 0", "1 0 0 1 1", "one"])
def test_bad_evidence(evidence):
    stream = io.StringIO(evidence)
    stream.name = "seen.evid"
    assert refusal(MODEL, evidence=stream).file == "seen.evid"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("2 3", "2 0", 3),
        ("2 1 0", "2 1 2", 5),
        ("\n6\n", "\n5\n", 6),
        ("0 4", "-1 4", 8),
        ("0 4", "nan 4", 8),
        ("0 4", "1e-400 4", 8),
        ("0 4", "0,5 4", 8),
        ("6e0\n", "6\n7", 10),
        ("6e0", "", None),
        ("2 3", "2 1000000000", None),
    ],
)
def test_refusals(old, new, line):
    assert refusal(MODEL.replace(old, new)).line == line


@pytest.mark.parametrize("evidence", ["2\n0\n1 1 1\n", "2\n1 0 0\n1 0 1\n", "3 0 0 0"])
def test_several_samples_of_evidence(evidence):
    assert "samples" in refusal(MODEL, evidence=io.StringIO(evidence)).cause


def test_a_table_whose_child_changes_slowest():
    model = "BAYES 2 3 2 1 2 0 1 6 {}"
    assert "pgmpy" in refusal(model.format("1 0.5 0 0 0.5 1")).cause
    assert len(values(read(model.format("1 0 0.5 0.5 0 1")))) == 4
    assert len(values(read(model.format("1 0 0.5 0 0 0")))) == 2
