"""`connected FILE A B`, `clusters --of`, and why there is no path."""

import pytest

FILES = {
    # Its solutions are 000, 100, 010, 001 and 111.
    "star.cnf": "c 1 turbo\np cnf 3 3\n-1 -2 3 0\n-1 2 -3 0\n1 -2 -3 0\n",
    "100": "v 1 -2 -3 0\n",
    "010": '{"1": 0, "2": 1, "3": 0}',
    "111": "v 1 2 3 0\n",
    "110": "v 1 2 -3 0\n",
    "pentagon.col": "p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n",
    "rising": "1=1 2=2 3=3 4=1 5=2\n",
    "falling": "1=1 2=3 3=2 4=1 5=3\n",
}


@pytest.fixture
def run(run):
    def unwrapped(line, status=0):
        found = run(line, status)
        return " ".join(found.split()) if isinstance(found, str) else found

    return unwrapped


@pytest.mark.parametrize("engine", ["search", "bdd"])
def test_two_solutions(run, engine):
    options = f"--json --check --engine {engine}"
    assert run(f"connected star.cnf 100 010 {options}")["connected"] is True
    for command in ("connected", "path"):
        line = run(f"{command} star.cnf 010 111 {options}")
        assert (line["connected"], line["checked"]) == (False, True)
        frozen = {"kind": "frozen", "variables": ["1"], "start_values": None, "goal_values": [1]}
        assert line["reason"] == frozen


def test_reasons_in_words(run):
    assert "1 (turbo) is frozen at 1 in the first solution's" in run("path star.cnf 111 010")
    assert "wind differently" in run("connected pentagon.col rising falling")
    walk = run("path pentagon.col rising falling --json")["reason"]["variables"]
    assert walk[0] == walk[-1] and sorted(walk[1:]) == list("12345")


@pytest.mark.parametrize("engine", ["search", "bdd"])
def test_a_solutions_cluster_is_an_entry_of_the_census(run, engine):
    found = [
        run(f"clusters star.cnf --of {solution} --json --check --engine {engine}")["cluster"]
        for solution in ("010", "111")
    ]
    assert found == run("clusters star.cnf --json")["largest"]
    assert [each["size"] for each in found] == ["4", "1"]


def test_what_is_refused(run):
    assert "two solutions" in run("connected star.cnf 100", 2)
    assert "110: not a solution" in run("connected star.cnf 100 110", 2)
    assert "110: not a solution" in run("clusters star.cnf --of 110", 2)
    assert "--plot" in run("clusters star.cnf --of 100 --plot sizes.png", 2)
