"""`count --certificate`, `count --check` and `check`, as a user runs them."""

import json
from pathlib import Path

import pytest

import clustercount as cc
from clustercount.cli.main import main

RING = "p cnf 3 2\n1 2 3 0\n-1 -2 -3 0\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("ring.cnf").write_text(RING)

    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in line and out else out + err

    return run


@pytest.mark.parametrize("name", ["ring.cert", "ring.cert.xz"])
def test_write_and_check(run, name):
    assert run(f"count ring.cnf --solutions --certificate {name}")[0] == 0
    assert Path(name).read_bytes().startswith(b"clustercount") == (name == "ring.cert")
    status, line = run(f"check ring.cnf {name} --json")
    expected = {"valid": True, "clusters": "1", "z_minus_one": "0", "solutions": "6"}
    assert status == 0
    assert line.items() >= expected.items()


def test_exit_statuses(run):
    Path("edge.col").write_text("p edge 2 1\ne 1 2\n")
    run("count edge.col --colors 4 --certificate edge.cert")
    assert run("check edge.col edge.cert --colors 4")[0] == 0
    status, line = run("check edge.col edge.cert --json")
    assert (status, line["valid"], line["clusters"]) == (1, False, None)
    assert run("check edge.col ring.cnf") == (2, "clustercount: ring.cnf: is not a certificate\n")
    assert run("check edge.col missing.cert")[0] == 2


def test_a_false_claim_is_shown_beside_the_true_figure(run):
    run("count ring.cnf --certificate ring.cert")
    Path("ring.cert").write_text(Path("ring.cert").read_text().replace("clusters 1", "clusters 2"))
    status, line = run("check ring.cnf ring.cert --json")
    assert (status, line["valid"], line["clusters"]) == (1, False, "1")


def test_limits(run):
    Path("hard.cnf").write_text(cc.to_dimacs(cc.generate("ksat", 2000, 8600)))
    claim = "clustercount certificate 1\nclusters 0\nz_minus_one 0\nroot\nend\n"
    Path("hard.cert").write_text(claim)
    status, line = run("check hard.cnf hard.cert --timeout 0.5 --json")
    assert (status, line["status"], line["valid"]) == (3, "timeout", None)
    assert run("count hard.cnf --certificate hard.cert --timeout 0.3 --cores 1")[0] == 3
    assert Path("hard.cert").read_text() == claim


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ring.cnf --show 1 --certificate c", "projection"),
        ("sum.opb --certificate c", "only a CNF"),
        ("ring.cnf sum.opb --certificate c", "one instance"),
        ("ring.cnf --engine bdd --certificate c", "only the search"),
        ("ring.cnf --certificate ring.cnf", "is an input"),
        ("ring.cnf --certificate c -o c", "results file"),
        ("ring.cnf --certificate nowhere/c", "folder does not exist"),
    ],
)
def test_what_cannot_be_certified_is_refused(run, line, cause):
    Path("sum.opb").write_text("+2 x1 +3 x2 +4 x3 +1 x4 >= 5 ;\n")
    status, text = run(f"count {line}")
    assert status == 2
    assert cause in text
    assert not Path("c").exists()
    assert Path("ring.cnf").read_text() == RING


def test_results_files_say_what_confirmed(run, monkeypatch):
    monkeypatch.setattr("clustercount.exact.plan.BDD_DELAY", 60)
    Path("sum.opb").write_text("+2 x1 +3 x2 +4 x3 +1 x4 >= 5 ;\n")
    assert run("count ring.cnf sum.opb --check -j 1 -o counts.jsonl")[0] == 0
    records = cc.read_results("counts.jsonl")
    assert [(each.checked, each.checked_by) for each in records] == [
        (True, "certificate"),
        (True, "bdd"),
    ]


def test_a_stored_line_does_not_stand_in_for_a_certificate(run):
    run("count ring.cnf -o counts.jsonl")
    assert run("count ring.cnf -o counts.jsonl --certificate ring.cert")[0] == 0
    assert cc.check("ring.cnf", "ring.cert").valid
    assert len(cc.read_results("counts.jsonl")) == 1
