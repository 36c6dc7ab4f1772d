"""Objectives on the command line, and `landscape`."""

import json
import math

import pytest

import clustercount as cc
from clustercount.studies.command import regenerating_command

FILES = {
    # A ring of four spins that like to agree: 2 states at -2, 12 at 0 and 2 at 2.
    "ring.coo": "# vartype=SPIN\n" + "".join(f"{i} {(i + 1) % 4} -0.5\n" for i in range(4)),
    "either.wcnf": "h 1 2 0\n3 -1 0\n3 -2 0\n",
    "none.wcnf": "h 1 0\nh -1 0\n1 1 0\n",
    "plain.cnf": "p cnf 1 1\n1 0\n",
    "up.json": json.dumps(dict.fromkeys(range(4), 1)),
    "down.json": json.dumps(dict.fromkeys(range(4), -1)),
    "odd.json": json.dumps({0: 1, 1: -1, 2: 1, 3: -1}),
}


def figures(line):
    return [line.get(name) for name in ("optimum", "within", "solutions", "clusters")]


def test_a_count_is_of_the_best_solutions(run):
    count = "count ring.coo --solutions --check --json"
    assert figures(run(count)) == ["-2", "0", "2", "2"]
    assert figures(run(f"{count} --within 1.999999")) == ["-2", "1.999999", "2", "2"]
    assert figures(run(f"{count} --within 2")) == ["-2", "2", "14", "1"]
    assert figures(run(f"{count} --no-objective")) == [None, None, "16", "1"]
    assert figures(run("count none.wcnf --json")) == [None, "0", None, "0"]
    assert "solutions at the optimum, 3" in run("count either.wcnf")


@pytest.mark.parametrize(
    "command",
    [
        *("clusters --distances", "marginals", "sample", "connected", "explain --holes"),
        *("clusters --of up.json", "compile -o ring.nnf", "count --distance 2"),
    ],
)
def test_every_question_names_the_optimum(run, command):
    line = run(f"{command} ring.coo --within 2 --check --json")
    assert (line["optimum"], line["within"], line["constraints"]) == ("-2", "2", 0)


def test_paths_stay_in_the_level_set(run):
    assert len(run("path ring.coo up.json down.json --within 2 --json")["steps"]) == 4
    assert run("connected ring.coo up.json down.json --json")["connected"] is False
    cause = run("path ring.coo up.json odd.json --within 2", 2)
    assert "it costs 2, and the optimum is -2" in cause


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count either.wcnf --certificate out.cert", "no certificate covers an objective"),
        ("count plain.cnf --within 1", "there is no objective"),
        ("landscape plain.cnf", "there is no objective"),
        ("count ring.coo --within=-1", "cannot be -1"),
        ("count ring.coo --within much", "must be a finite number"),
        ("count ring.coo --within 1 --no-objective", "cannot go with"),
        ("generate spin-glass -n 10", "no such lattice"),
    ],
)
def test_refusals(run, line, cause):
    assert cause in run(line, 2)


def test_a_landscape(run, tmp_path):
    line = run("landscape ring.coo --check --json")
    levels = [(each["cost"], each["solutions"], each["clusters"]) for each in line["levels"]]
    assert levels == [("-2", "2", "2"), ("0", "14", "1"), ("2", "16", "1")]
    assert line["basins"] == [
        {"cost": "-2", "joins_at": "0", "count": "1"},
        {"cost": "-2", "joins_at": None, "count": "1"},
    ]
    assert len(run("landscape ring.coo --within 0 --json")["levels"]) == 1
    assert run("landscape none.wcnf --json")["levels"] == []
    pytest.importorskip("matplotlib")
    assert "still apart" in run("landscape ring.coo --plot tree.svg")
    assert (tmp_path / "tree.svg").read_text().startswith("<?xml")


def test_an_interrupt_keeps_the_finished_levels():
    def interrupt(level):
        if level.solutions > 10_000:
            raise KeyboardInterrupt

    glass = cc.generate("spin-glass", 100, seed=1)
    with pytest.raises(cc.Interrupted) as stopped:
        cc.landscape(glass, listener=interrupt)
    partial = stopped.value.partial
    whole = cc.landscape(glass, partial.levels[-1].cost - partial.optimum)
    assert (partial.levels, partial.basins) == (whole.levels, whole.basins)


def test_a_limit_gives_a_line(run):
    line = run("landscape ring.coo --memory 1M --json", 3)
    assert line["status"] == "memory" and not line["levels"]


def test_a_line_that_ignored_the_objective_is_not_resumed(run, tmp_path):
    run("count either.wcnf --no-objective -o new.jsonl")
    line = json.loads((tmp_path / "new.jsonl").read_text())
    del line["options"]["within"], line["options"]["objective"]
    (tmp_path / "old.jsonl").write_text(json.dumps(line | {"seconds": 77}) + "\n")
    kept = run("count either.wcnf --no-objective -o old.jsonl --json")
    assert (kept["clusters"], kept["seconds"]) == ("1", 77)
    assert figures(run("count either.wcnf -o old.jsonl --json")) == ["3", "0", None, "2"]
    assert cc.read_results(tmp_path / "old.jsonl")[0].optimum == 3
    assert "another study" in run("count either.wcnf --within 3 -o old.jsonl", 2)


def test_a_checkpoint_of_all_solutions_is_not_resumed(run):
    run("count either.wcnf --no-objective --checkpoint kept")
    assert "another" in run("count either.wcnf --checkpoint kept", 2)


@pytest.mark.parametrize(
    "words",
    ["maxsat -n 8 --density 6", "vertex-cover -n 8 --density 3", "spin-glass -n 9 --periodic"],
)
def test_a_sweep_counts_what_generate_writes(run, tmp_path, words):
    swept = run(f"sweep {words} --instances 1 --within 2 --solutions --census -o out.jsonl --json")
    [record] = cc.read_results(tmp_path / "out.jsonl")
    (tmp_path / "again").write_text(run(regenerating_command(record).removeprefix("clustercount")))
    assert figures(run("count again --within 2 --solutions --json")) == figures(swept)
    assert sum(size * times for size, times in record.census.sizes.items()) == record.solutions


def test_a_wide_sum_needs_no_listing():
    model = cc.Model()
    names = model.variables(range(100), (0, 1))
    model.linear(names, ">=", 50)
    model.minimize(names)
    found = cc.landscape(model.problem(), within=0)
    assert found.levels == ((50, math.comb(100, 50), math.comb(100, 50)),)


def test_an_estimator_is_not_handed_the_level_set():
    def sees_the_objective(problem):
        return float(problem.objective is not None and not problem.constraint_count)

    glass = cc.generate("spin-glass", 9)
    [record] = cc.compare(glass, methods=["bp-1"], estimators={"own": sees_the_objective})
    assert (record.estimates["own"].log_estimate, record.estimates["bp-1"].status) == (1, "error")
