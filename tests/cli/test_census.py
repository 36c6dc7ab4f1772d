"""The commands that look inside the clusters."""

import pytest

import clustercount as cc

# Its solutions are 000, 100, 010, 001 and 111.
STAR = "p cnf 3 3\n-1 -2 3 0\n-1 2 -3 0\n1 -2 -3 0\n"
FILES = {
    "star.cnf": STAR,
    "labelled.cnf": 'c 1 fast"mode"\n' + STAR,
    "none.cnf": "p cnf 1 2\n1 0\n-1 0\n",
    "gate.cnf": "p cnf 3 3\nc p show 1 3 0\n-3 1 0\n-3 2 0\n3 -1 -2 0\n",
    "edge.col": "p edge 2 1\ne 1 2\n",
    "100.txt": "c a solver's output\r\ns SATISFIABLE\r\nv 1 -2\r\nv -3 0\r\n",
    "010.json": '{"1": 0, "2": true, "3": "0"}',
    "111.txt": "SAT\n1 2 3 0\n",
}


def test_census(run):
    line = run("clusters star.cnf --json")
    assert (line["clusters"], line["solutions"], line["z_minus_one"]) == ("2", "5", "2")
    assert line["sizes"] == [{"size": "4", "clusters": "1"}, {"size": "1", "clusters": "1"}]
    ones = {"1": 1, "2": 1, "3": 1}
    point = {"size": "1", "z_minus_one": "1", "frozen": ones, "representative": ones, "core": ones}
    assert line["largest"][1] == point
    assert "core" not in run("clusters edge.col --json")["largest"][0]
    assert run("clusters none.cnf --json")["sizes"] == []
    assert "so it has holes" in run("clusters edge.col")
    assert r'"fast\"mode\""=1' in run("clusters labelled.cnf")


def test_plot(run, folder):
    pytest.importorskip("matplotlib")
    run("clusters star.cnf --plot sizes.png")
    assert (folder / "sizes.png").read_bytes().startswith(b"\x89PNG")
    assert "must end in" in run("clusters star.cnf --plot sizes.txt", 2)


def test_marginals(run):
    assert run("marginals star.cnf --json")["marginals"]["1"] == {"1": 0.5, "0,1": 0.5}
    assert run("marginals star.cnf --method covers --json")["covers"] == "2"
    assert run("marginals edge.col --json")["marginals"]["2"] == {"1,2,3": 1}
    assert list(run("marginals gate.cnf --method solutions --json")["marginals"]) == ["1", "3"]
    assert run("marginals edge.col --method z --json", 3)["marginals"] is None
    assert run("marginals none.cnf --json")["status"] == "unsatisfiable"
    assert "defined for a CNF" in run("marginals edge.col --method covers", 2)
    assert "estimated by bp" in run("marginals edge.col --method bp")


def test_connected(run):
    line = run("connected star.cnf --json")
    assert line["connected"] is False
    assert {"1": 1, "2": 1, "3": 1} in line["witnesses"]
    assert run("connected edge.col --json")["connected"] is True
    assert run("connected none.cnf --json")["connected"] is None


def test_path(run, folder):
    assert run("path star.cnf 100.txt 010.json --json")["steps"] == [["1", 0], ["2", 1]]
    line = run("path star.cnf 100.txt 111.txt --json")
    assert (line["connected"], line["steps"]) == (False, None)
    assert run("path gate.cnf 100.txt 111.txt --json")["steps"] == [["3", 1]]
    (folder / "twice.txt").write_text("v 1 -2 1 -3 0")
    assert run("path gate.cnf twice.txt 111.txt --json")["steps"] == [["3", 1]]
    (folder / "bad.json").write_text('{"1": 0, "3": 1}')
    assert "bad.json: not a solution" in run("path gate.cnf 100.txt bad.json", 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("v 1 2 -3 0", "violates clause 1 (-1 -2 3)"),
        ("v 1 -2 0", "no value to 3"),
        ("v 1 -2 -3 4 0", "no variable 4"),
        ("v 1 -1 -2 -3 0", "two values"),
        ("v 1 -2 -3 0\nv 1 2 3 0", "line 2: a second solution"),
        ("s UNSATISFIABLE", "no solution"),
        ("v 1 two 3", "line 1: expected"),
        ('{"1": 2, "2": 0, "3": 0}', "no value 2"),
        ('{"1": [0], "2": 0, "3": 0}', "names and their values"),
        ('{"1": 0,', "not valid JSON"),
    ],
)
def test_a_bad_end_is_refused(run, folder, text, cause):
    (folder / "bad").write_text(text)
    message = run("path star.cnf 100.txt bad", 2)
    assert message.startswith("clustercount: bad")
    assert cause in message


def test_sample(run):
    ones = {"1": 1, "2": 1, "3": 1}
    assert run("sample star.cnf --samples 3 --cluster 2 --json")["samples"] == [ones] * 3
    diverse = run("sample star.cnf --samples 5 --diverse --json")["samples"]
    assert (len(diverse), diverse.count(ones)) == (2, 1)
    assert run("sample star.cnf --cluster 2") == "v 1 2 3 0\n"
    assert run("sample none.cnf --json")["samples"] == []
    assert "no cluster of rank 3" in run("sample star.cnf --cluster 3", 2)
    assert "one cluster" in run("sample star.cnf --cluster 1 --diverse", 2)


def test_compile(run, folder):
    assert run("compile edge.col -o e.nnf --json")["legend"][3] == ["4", "2", 1]
    assert (folder / "e.nnf").read_text().split("\n")[0].endswith(" 6")
    run("compile labelled.cnf -o s.dot")
    assert r'label="fast\"mode\""' in (folder / "s.dot").read_text()
    assert "must end in" in run("compile star.cnf -o s.bdd", 2)
    (folder / "in.nnf").write_text(STAR)
    assert "is an input" in run("compile in.nnf -o in.nnf", 2)
    assert (folder / "in.nnf").read_text() == STAR


@pytest.mark.parametrize(
    ("command", "field"), [("clusters", "sizes"), ("connected", "connected"), ("sample", "samples")]
)
def test_a_limit_leaves_the_answer_unknown(run, folder, command, field):
    (folder / "hard.cnf").write_text(cc.to_dimacs(cc.generate("ksat", 2000, 8400)))
    line = run(f"{command} hard.cnf --timeout 0.6 --json", 3)
    assert (line["status"], line[field]) == ("timeout", None)
