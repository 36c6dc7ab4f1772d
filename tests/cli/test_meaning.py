"""`explain`, `count --distance` and `clusters --distances`."""

FILES = {
    # 1 is fixed, 2 differs from 3, and 4 to 6 are not all equal.
    "mixed.cnf": "c 2 left\np cnf 7 5\n1 0\n2 3 0\n-2 -3 0\n4 5 6 0\n-4 -5 -6 0\n",
    # 3 is the parity of 1 and 2, and 4 its copy.
    "parity.cnf": "p cnf 4 6\n-1 -2 -3 0\n1 2 -3 0\n1 -2 3 0\n-1 2 3 0\n3 -4 0\n-3 4 0\n",
    "none.cnf": "p cnf 1 2\n1 0\n-1 0\n",
}


def test_an_explanation_in_json(run):
    line = run("explain mixed.cnf --holes --check --json")
    assert (line["fixed"], line["never_change"], line["betti"]) == (
        {"1": 1},
        ["2", "3"],
        ["2", "2"],
    )
    factors = [(each["variables"], each["clusters"]) for each in line["factors"]]
    assert factors == [(["2", "3"], "2"), (["4", "5", "6"], "1"), (["7"], "1")]
    assert run("explain mixed.cnf --json")["betti"] is None
    assert run("explain none.cnf --holes --json")["betti"] == []


def test_a_readable_explanation_has_labels_and_the_sum_of_holes(run):
    text = run("explain mixed.cnf --holes")
    assert "never change  2  left 3" in text
    assert "Z(-1) = b0 - b1 = 0." in text


def test_the_suggested_commands_run_and_loosen_a_rigid_problem(run):
    lines = [line.strip() for line in run("explain parity.cnf").splitlines()]
    suggested = [line.partition(" ")[2] for line in lines if line.startswith("clustercount ")]
    counts = {line.split()[2]: run(f"{line} --json")["clusters"] for line in suggested}
    assert (counts["--show=1-2"], counts["--distance=2"]) == ("1", "2")


def test_a_count_at_a_distance(run):
    line = run("count parity.cnf --distance 3 --solutions --check --json")
    figures = [line[name] for name in ("distance", "clusters", "z_minus_one", "solutions")]
    assert (figures, line["checked_by"]) == ([3, "1", None, "4"], "bdd")
    assert run("count parity.cnf --distance 1 --json")["z_minus_one"] == "4"
    assert "no Z(-1)" in run("count parity.cnf --distance 2 --only z", status=2)
    assert "no certificate" in run("count parity.cnf --distance 2 --certificate c", status=2)


def test_a_results_file_keeps_to_one_distance(run):
    for _ in range(2):
        line = run("count parity.cnf --distance 2 -o counts.jsonl --json")
        assert (line["distance"], line["clusters"]) == (2, "2")
    assert "distance" in run("count parity.cnf -o counts.jsonl", status=2)


def test_the_tree_of_merges(run, tmp_path):
    line = run("clusters parity.cnf --distances --check --json --plot tree.svg")
    assert line["distances"] == [[0, 3, 3, 2], [3, 0, 2, 3], [3, 2, 0, 3], [2, 3, 3, 0]]
    merges = [(each["distance"], each["clusters"]) for each in line["merges"]]
    assert merges == [(1, "4"), (2, "2"), (3, "1")]
    assert "variables that may change at once" in (tmp_path / "tree.svg").read_text()
    empty = run("clusters none.cnf --distances --json --plot none.svg")
    assert (empty["distances"], empty["merges"]) == ([], [{"distance": 1, "clusters": "0"}])
