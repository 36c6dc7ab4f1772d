"""`--moves`, through the command line."""

from pathlib import Path

import pytest

import clustercount as cc
from clustercount.exact.plan import Counting, Traits, Uniting, attempts
from scripts.benchmarks import move_models as models

ONE_TWO = '{"from": {"1": 1, "2": 0}, "to": {"1": 0, "2": 1}}\n'
TWO_THREE = '{"from": {"2": 1, "3": 0}, "to": {"2": 0, "3": 1}}\n'
FILES = {
    # Exactly one of three is true.
    "one.cnf": "c 1 red\np cnf 3 4\n1 2 3 0\n-1 -2 0\n-1 -3 0\n-2 -3 0\n",
    "equal.cnf": "p cnf 2 2\n1 -2 0\n-1 2 0\n",
    "costs.opb": "min: 2 x2 + 1 x3;\n1 x1 + 1 x2 + 1 x3 = 1;\n",
    "first": ONE_TWO,
    "second": TWO_THREE,
    "named": ONE_TWO.replace('"1"', '"x1"').replace('"2"', '"x2"'),
    "100": "v 1 -2 -3 0\n",
    "001": "v -1 -2 3 0\n",
}


@pytest.mark.parametrize("more", ["", "--check", "--engine search --check"])
def test_the_commands_follow_the_moves(run, more):
    line = run(f"count one.cnf --moves first --solutions --json {more}")
    assert (line["clusters"], line["solutions"], line["z_minus_one"]) == ("2", "3", None)
    assert (line["moves"], line["checked"]) == (["first"], bool(more))
    census = run(f"clusters one.cnf --moves first --json {more}")
    assert (census["z_minus_one"], census["largest"][0]["z_minus_one"]) == (None, None)
    assert [each["frozen"] for each in census["largest"]] == [{"3": 0}, {"1": 0, "2": 0, "3": 1}]
    assert run(f"clusters one.cnf --moves swap --of 001 --json {more}")["cluster"]["size"] == "3"
    witnesses = run(f"connected one.cnf --moves first --json {more}")["witnesses"]
    assert sorted(each["3"] for each in witnesses) == [0, 1]
    assert run(f"connected one.cnf --moves first --moves second --json {more}")["connected"]
    assert run(f"connected one.cnf 100 001 --moves first --json {more}")["connected"] is False
    way = run(f"path one.cnf 100 001 --moves first --moves second --json {more}")["steps"]
    assert way == [{"1": 0, "2": 1}, {"2": 0, "3": 1}]
    drawn = run(f"sample one.cnf --moves first --cluster 1 --samples 30 --json {more}")["samples"]
    assert {tuple(each.values()) for each in drawn} == {(1, 0, 0), (0, 1, 0)}
    levels = run(f"landscape costs.opb --moves named --json {more}")["levels"]
    assert [level["clusters"] for level in levels] == ["1", "2", "2"]
    assert run(f"count costs.opb --within 2 --moves swap --json {more}")["clusters"] == "1"


def test_readable_output(run):
    text = run("count one.cnf --moves swap --moves single --check")
    assert "swap, single" in text and "both routes agree" in text and "Z(-1)" not in text
    assert "Z(-1)" not in run("clusters one.cnf --moves swap")
    assert "  set red=0 3=1\n" in run("path one.cnf 100 001 --moves swap")


def test_single_changes_alone_are_the_default(run):
    plain, single = (run(f"count one.cnf --json {more}") for more in ("", "--moves single"))
    assert plain | {"seconds": 0} == single | {"seconds": 0}
    assert cc.read("one.cnf", moves=["single"]).moves is None


def test_a_check_takes_two_routes_that_share_no_uniting():
    traits = Traits.of(cc.Problem.from_cnf([[1, 2]]).with_moves("swap"))
    planned = attempts(traits, Counting(check=True), cores=1)
    assert [each.uniting for each in planned] == [Uniting.SWEEP, Uniting.PEEL]


def test_a_limit_keeps_proved_bounds():
    problem = models.hopping_chain(40)
    for question in cc.count, cc.clusters:
        with pytest.raises(cc.LimitReached) as reached:
            question(problem, engine="bdd", check=True, timeout=4, memory="600M")
        partial = reached.value.partial
        assert partial.clusters is None and partial.moves == ("listed",)
        assert partial.clusters_at_least <= 2**41 - 1 <= partial.clusters_at_most <= 3**40


def test_explain_offers_swaps_only_where_they_help(run):
    assert "clustercount count one.cnf --moves=swap" in run("explain one.cnf")
    assert "--moves" not in run("explain equal.cnf")


def test_a_file_as_it_may_be_saved(run):
    text = '\ufeff\r\n {"to": {"red": false, "2": "1"}, "from": {"2": 0, "red": true}}\r\n'
    Path("saved").write_text(text + ONE_TWO + '{"from": {"3": 1}, "to": {"3": 1}}', "utf-8")
    assert cc.read("one.cnf", moves="saved").moves.listed == (((0, 1, 0), (1, 0, 1)),)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"from": {"7": 1}, "to": {"7": 0}}', "there is no variable 7"),
        ('{"from": {"1": 2}, "to": {"1": 0}}', "variable 1 has no value 2"),
        ('{"from": {"1": [1]}, "to": {"1": 0}}', "variable 1 has no value [1]"),
        ('{"from": {"1": 1, "2": 0}, "to": {"1": 0}}', "only one side of the move gives a value"),
        ('{"from": {"1": 1, "1": 0}, "to": {"1": 0}}', "'1' is given two values"),
        ('{"from": {"1": 1, "red": 0}, "to": {"1": 0}}', "variable red is given two values"),
        ('{"from": {}, "to": {}}', "a move needs at least one variable"),
        ('{"from": [1], "to": [-1]}', "each side of a move must be"),
        ('{"from": {"1": 1}, "to": {"1": 0}, "if": {"2": 0}}', "expected one move on each line"),
        ('{"from": {"1": 1},', "expected one move on each line"),
        ("[" * 100_000, "expected one move on each line"),
    ],
    ids=range(11),
)
def test_a_bad_move_is_refused_with_its_line(run, line, cause):
    Path("bad").write_text(f"{ONE_TWO}\n{line}\n")
    assert f"bad, line 3: {cause}" in run("count one.cnf --moves bad", status=2)


def test_other_bad_moves(run):
    Path("empty").write_text("\n")
    assert "there is no move" in run("count one.cnf --moves empty", status=2)
    assert "there is no file swaps" in run("connected one.cnf --moves swaps", status=2)
    assert "first, line 1: a move names 2" in run("count one.cnf --hide 2 --moves first", status=2)


@pytest.mark.parametrize(
    "line",
    [
        *(f"count one.cnf {each}" for each in ("--only z", "--distance 2", "--certificate c")),
        *(f"count one.cnf {each}" for each in ("--checkpoint c", "--scheduler nowhere")),
        *(f"marginals one.cnf --method {each}" for each in ("z", "covers", "bp")),
        *("estimate one.cnf", "estimate one.cnf --method sampling", "explain one.cnf"),
        *("clusters one.cnf --distances", "compile one.cnf -o c.nnf", "draw one.cnf -o c.svg"),
        *("check one.cnf first", "sudoku one.cnf", "verify 2-sat --on one.cnf"),
    ],
)
def test_what_cannot_follow_the_moves_refuses_them(run, line):
    assert "--moves" in run(f"{line} --moves swap", status=2)
    assert not list(Path().glob("c")) + list(Path().glob("c.*"))


def test_a_results_file_tells_moves_apart(run):
    command = "count one.cnf --moves first -o results.jsonl --json"
    before = run(command)
    assert run(command) == before
    Path("first").write_text(ONE_TWO + TWO_THREE)
    after = run(command)
    assert (before["clusters"], after["clusters"]) == ("2", "1")
    assert before["problem_sha256"] != after["problem_sha256"]
    assert [each.moves for each in cc.read_results("results.jsonl")] == [("first",)]
    for other in ("", "--moves swap"):
        assert "another study" in run(f"count one.cnf -o results.jsonl {other}", status=2)
