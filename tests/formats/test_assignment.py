import io
from pathlib import Path

import pytest

import clustercount as cc
from clustercount.cli.main import main
from clustercount.formats.assignment import read_assignment

ROOT = Path(__file__).parents[2]
LABELS = 'c 1 root\nc 2 Intel "Core" i5\nc 3 a=b\nc 4 1\nc 5 twin\nc 6 twin\nc 7 {x}\nc 8 c\n'
TEXTS = {
    "labels.cnf": LABELS + "p cnf 8 2\n2 3 0\n-2 -3 0\n",
    "towns.csv": 'source,target\nNew York,"St. John\'s, NL"\nNew York,v\nv,sunsat\n',
}


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("labels.cnf", []),
        ("labels.cnf", ["--groups"]),
        ("labels.cnf", ["--hide", "root"]),
        ("labels.cnf", ["--json"]),
        ("towns.csv", []),
        ("instances/timetable.xml", []),
        ("instances/small.sudoku", []),
        ("instances/weather.uai", []),
        ("tests/formats/samples/budget.opb", []),
    ],
)
def test_what_sample_prints_is_read_back(file, options, tmp_path, capsys):
    path = tmp_path / file if file in TEXTS else ROOT / file
    if file in TEXTS:
        path.write_text(TEXTS[file])
    assert main(["sample", str(path), "--cores", "1", *options]) == 0
    (solution := tmp_path / "solution").write_text(capsys.readouterr().out)
    ends = [str(solution)] * 2
    assert main(["path", str(path), *ends, "--cores", "1", *options, "--json"]) == 0
    assert '"steps": []' in capsys.readouterr().out


def test_labels_are_printed_and_mean_their_variables(tmp_path, capsys):
    (path := tmp_path / "model.cnf").write_text(
        LABELS + "p cnf 8 8\n1 0 2 0 -3 0 -4 0 5 0 -6 0 7 0 -8 0"
    )
    assert main(["sample", str(path), "--cores", "1"]) == 0
    text = capsys.readouterr().out
    assert text == 'root=1 "Intel \\"Core\\" i5"=1 "a=b"=0 4=0 5=1 6=0 "{x}"=1 c=0\n'
    assert cc.read(path).point(read_assignment(io.StringIO(text))) == (1, 1, 0, 0, 1, 0, 1, 0)


def test_a_pseudo_boolean_solvers_line():
    text = "c time=3\no 4\ns OPTIMUM FOUND\nv x1 -x2\nv x3\n"
    assert read_assignment(io.StringIO(text)) == {"x1": 1, "x2": 0, "x3": 1}


@pytest.mark.parametrize(
    "text", ["a=1 b=0\na=1 b=0\n", '{"samples": [{"a": 1}, {"a": 0}]}', "v 1 0\nv 1 0"]
)
def test_several_solutions_are_refused(text):
    with pytest.raises(cc.InputError, match="one in each file"):
        read_assignment(io.StringIO(text))


def test_python_gives_labels_where_they_are_unambiguous():
    problem = cc.read(io.StringIO(TEXTS["labels.cnf"]))
    [solution] = cc.sample(problem)
    labelled = problem.labelled(solution)
    assert list(labelled) == ["root", 'Intel "Core" i5', "a=b", 4, 5, 6, "{x}", "c"]
    assert problem.point(labelled) == problem.point(solution)
    assert problem.labelled(cc.marginals(problem).marginals)["root"] == {frozenset([0, 1]): 1}
