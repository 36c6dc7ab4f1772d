import json
import resource
from pathlib import Path

import pytest

import clustercount as cc
from clustercount.studies.results import ResultsFile
from tests.processes import clustercount
from tests.studies.conftest import assert_read_whole

SAMPLE = Path(__file__).with_name("schema-1.jsonl")


def sweep(instances=3, family="ksat", **options):
    options = {"n": 10, "density": "3:4:1", "methods": "z", "output": "r.jsonl"} | options
    return cc.sweep(family, instances=instances, **options)


def test_the_stored_sample_of_schema_1_reads_back_as_written():
    records = cc.read_results(SAMPLE)
    for record, line in zip(records, SAMPLE.read_text().splitlines(), strict=True):
        assert_read_whole(record, line)
    assert {each.run["command"] for each in records} == {"count", "compare", "sweep"}
    assert {each.status for each in records} == {"ok", "timeout", "error"}


def test_resuming_adds_only_what_is_missing(folder):
    sweep()
    before = (folder / "r.jsonl").read_text()
    assert len(sweep(4, density="3:5:1")) == 12
    after = (folder / "r.jsonl").read_text()
    assert after.startswith(before)
    assert after.count("\n") == len(cc.read_results("r.jsonl")) == 12


@pytest.mark.parametrize("cut", [1, 2, 40, -3])
def test_a_torn_last_line_is_made_good(folder, cut):
    seeds = sorted(each.origin["seed"] for each in sweep())
    text = (folder / "r.jsonl").read_text()
    (folder / "r.jsonl").write_text(text[:-cut] if cut > 0 else text[: text.index("\n") - cut])
    sweep()
    lines = (folder / "r.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["seed"] for line in lines) == seeds


def test_a_full_disk_gives_one_line_and_resumes(folder):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    arguments = "sweep ksat -n 10 --density 3:4:1 --instances 3 --methods z -o r.jsonl"
    done = clustercount(*arguments.split(), preexec_fn=fill)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert 0 < len(cc.read_results("r.jsonl")) < 6
    sweep()
    assert (folder / "r.jsonl").read_text().count("\n") == 6


def test_only_a_longer_limit_retries_and_no_line_is_doubled(folder):
    assert {each.status for each in sweep(1, timeout=1e-6)} == {"timeout"}
    before = (folder / "r.jsonl").read_text()
    sweep(1, timeout=1e-6)
    assert (folder / "r.jsonl").read_text() == before
    sweep(1)
    lines = (folder / "r.jsonl").read_text().splitlines()
    assert [json.loads(line)["status"] for line in lines] == ["ok", "ok"]


@pytest.mark.parametrize("change", [{"family": "xorsat"}, {"k": 2}, {"seed": 1}, {"methods": "sp"}])
def test_another_study_is_refused_untouched(folder, change):
    sweep(1)
    torn = (folder / "r.jsonl").read_text()[:-9]
    (folder / "r.jsonl").write_text(torn)
    with pytest.raises(cc.InputError, match="another study"):
        sweep(1, **change)
    assert (folder / "r.jsonl").read_text() == torn


@pytest.mark.parametrize("text", ["my notes", '{"a": 1}\n', '{"schema": 99}\n', "[1]\n"])
def test_a_foreign_file_is_refused_untouched(folder, text):
    (folder / "r.jsonl").write_text(text)
    with pytest.raises(cc.InputError, match="line 1"):
        sweep(1)
    assert (folder / "r.jsonl").read_text() == text


def test_two_runs_cannot_share_a_file():
    first = ResultsFile("r.jsonl", "sweep", {})
    with pytest.raises(cc.InputError, match="another run"):
        sweep(1)
    first.close()


def test_a_file_is_known_by_place_and_content(folder):
    (folder / "a.cnf").write_text("p cnf 2 2\n1 2 0\n-1 -2 0\n")
    (first,) = cc.count_files("a.cnf", output="r.jsonl")
    (again,) = cc.count_files(folder / "a.cnf", output="r.jsonl")
    assert again.seconds == round(first.seconds, 4)
    (folder / "a.cnf").write_text("p cnf 2 1\n1 2 0\n")
    cc.count_files("a.cnf", output="r.jsonl")
    assert json.loads((folder / "r.jsonl").read_text())["clusters"] == "1"
