import pytest

import clustercount as cc
from tests.formats.texts import read, refusal

LABELLED = "c 1 root\nc 2 NET bool\nc 3 NET_IP bool\nc 4 a,b\np cnf 6 0\n"
GRID = '<instance><variables><array id="x" size="[2][2]"> 0 1 </array><var id="y"> 0 1 </var>'
GRID += "</variables></instance>"


def shown(problem):
    return [problem.names[v] for v in problem.shown]


@pytest.mark.parametrize(
    ("text", "selection", "names"),
    [
        (LABELLED, "2-4, 6", [2, 3, 4, 6]),
        (LABELLED, "root,NET", [1, 2]),
        (LABELLED, "NET*", [2, 3]),
        (LABELLED, ["a,b", 5, "1..2"], [1, 2, 4, 5]),
        (GRID, "x[*][1],y", ["x[0][1]", "x[1][1]", "y"]),
        (GRID, "x[*]", ["x[0][0]", "x[0][1]", "x[1][0]", "x[1][1]"]),
        (GRID, "x[1][]", ["x[1][0]", "x[1][1]"]),
        (GRID, "x[1][0..1]", ["x[1][0]", "x[1][1]"]),
        ("+1 x1 +1 x4 >= 1 ;", "x2-x3", ["x2", "x3"]),
        ("1 5\n5 900\n900 901", "1-900", [1, 5, 900]),
    ],
)
def test_show_and_hide(text, selection, names):
    assert shown(read(text, show=selection)) == shown(read(text).showing(selection)) == names
    rest = [name for name in read(text).names if name not in names]
    assert shown(read(text, hide=selection)) == rest


def test_show_replaces_the_files_projection_and_hide_narrows_it():
    text = "p cnf 4 0\nc p show 1 2 0\n"
    assert shown(read(text, show="2,3")) == [2, 3]
    assert shown(read(text, hide="2,3")) == [1]
    assert shown(read(text, show="2-4", hide="3")) == [2, 4]


@pytest.mark.parametrize("selection", ["7", "1-7", "3-2", "nope*", "", "1,nope"])
def test_each_item_must_select_something(selection):
    assert refusal(LABELLED, show=selection).file


def test_a_label_that_is_also_a_number():
    problem = read("c 3 1\nc 2 40\np cnf 3 0\n")
    for ambiguous in (lambda: problem.assuming({"1": 1}), lambda: problem.showing("1")):
        with pytest.raises(cc.InputError, match="label"):
            ambiguous()
    assert list(problem.assuming({"#1": 1, "40": 0}).clauses) == [[1], [-2]]
    assert problem.point({"1": 1, "2": 0, "3": 0}) == (1, 0, 0)
