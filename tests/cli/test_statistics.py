import json

import pytest
from click.testing import CliRunner

import clustercount as cc
from clustercount.cli.count import count
from clustercount.problem.generators import ksat

# Variable 4 is pure, and the ring on the other three is left for the search.
TEXT = "p cnf 4 3\n1 2 3 0\n-1 -2 -3 0\n1 4 0\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "ring.cnf").write_text(TEXT)
    return str(tmp_path / "ring.cnf")


def test_statistics_come_only_on_request(file):
    assert cc.count(file).statistics is None
    assert "statistics" not in cc.count(file).as_json()
    efforts = {each.technique: each for each in cc.count(file, statistics=True).statistics.efforts}
    assert efforts["pure_literals"].variables_removed == 1
    assert efforts["pure_literals"].clauses_removed == 1
    assert efforts["quick_try"].successes == 1
    assert efforts["quick_try"].nodes > 0


def test_the_command_prints_them(file):
    text = CliRunner().invoke(count, [file, "--statistics"]).output
    assert "1 variable removed, 1 clause removed" in text
    line = json.loads(CliRunner().invoke(count, [file, "--statistics", "--json"]).stdout)
    seconds = [row["cpu_seconds"] for row in line["statistics"]]
    assert seconds == sorted(seconds, reverse=True)
    assert "quick_try" in [row["technique"] for row in line["statistics"]]


def test_a_limit_keeps_them():
    hard = ksat(400, 1200, seed=1)
    with pytest.raises(cc.LimitReached) as reached:
        cc.count(hard, statistics=True, timeout=2, cores=1)
    assert any(each.nodes for each in reached.value.partial.statistics.efforts)
