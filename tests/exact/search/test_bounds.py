import random
from dataclasses import replace

import networkx as nx
import pytest

import clustercount as cc
from clustercount._native.cubes import Lister, relaxed, support_of, undefined
from clustercount._native.search import Meter
from clustercount.cli.progress import Progress
from clustercount.cli.text import interval
from clustercount.exact.engines import most_clusters
from clustercount.exact.search.answers.count import count
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.methods.bounds import BOUNDING, count_briefly, most_in_blocks
from clustercount.exact.search.task import Task
from clustercount.results.events import AtLeast, AtMost, Counted, Figure, Planned, ShareDone
from tests import brute, samples
from tests.closed_forms import shifted
from tests.exact.search.bounding import checked_bounds
from tests.exact.search.mixes import DEFAULT, figures, only
from tests.fuzzing.instances import circuit, interchangeable, structured


def formula_of(clauses, variables):
    return encode(cc.Problem.from_cnf(clauses, variables).plain(), all_barred=False)


def listed(formula):
    lister = Lister(formula, Meter())
    lister.advance(1_000_000)
    return lister.clusters


def test_listing_and_relaxing_hold_the_truth_between_them():
    several = tight = 0
    for seed in range(60):
        problem = cc.generate("ksat", 8, 24, seed=seed)
        truth, formula = (
            brute.figures(problem)["clusters"],
            encode(problem.plain(), all_barred=False),
        )
        highs = [
            count_briefly(relaxed(formula, range(8), size, Meter()), 10**9, Task(DEFAULT)).high
            for size in (3, 6, 8)
        ]
        assert listed(formula) <= truth == highs[-1] <= min(highs)
        several += listed(formula) > 1
        tight += highs[1] < highs[0]
    assert several > 5
    assert tight > 50


def test_a_support_tells_the_clusters_apart():
    shrunk = 0
    for seed in range(300):
        rng = random.Random(seed)
        problem = rng.choice(
            [structured(rng, 4, 9), circuit(rng, 4, 4), interchangeable(rng, 3, 2, 2)]
        )
        formula = encode(problem.plain(), all_barred=False)
        clusters = brute.clusters(brute.solutions(problem))
        first = support_of(formula, Meter())
        support = undefined(formula, first, [], Meter())
        shrunk += len(support) < len(first) < problem.variables
        settings = nx.Graph(
            (number, tuple(point[v] for v in support))
            for number, cluster in enumerate(clusters)
            for point in cluster
        )
        assert len(nx.max_weight_matching(settings)) == len(clusters), seed
        for size in (1, 2, 4, 9):
            at_most, _ = most_in_blocks(formula, support, size, 10**9, Task(DEFAULT))
            assert len(clusters) <= at_most <= 2 ** len(support), seed
    assert shrunk > 20


def test_the_gates_of_a_circuit_add_nothing_to_its_bound():
    problem = circuit(random.Random(0), 12, 200)
    assert len(support_of(encode(problem.plain(), all_barred=True), Meter())) <= 12


def test_a_branch_may_have_more_clusters_than_the_whole():
    assert listed(formula_of([[1, 2, -3], [1, -2, 3]], 3)) == 1
    assert listed(formula_of([[2, -3], [-2, 3]], 3)) == 2


def test_the_first_upper_bound():
    assert most_clusters(cc.Problem.from_graph(nx.path_graph(3))) == 9
    assert most_clusters(cc.Problem.from_cnf([], 0)) == 1
    assert most_clusters(cc.Problem.from_cnf([], 9).projected([1, 2])) == 2
    for problem in map(samples.random_csp, range(30)):
        assert brute.figures(problem)["clusters"] <= most_clusters(problem)


def test_later_components_are_bounded_before_their_turn():
    clauses = list(cc.generate("ksat", 30, 100, seed=1).clauses)
    formula = cc.Problem.from_cnf(clauses + shifted(clauses, 30), 60)
    graphs = [nx.random_regular_graph(3, n, seed=1) for n in (14, 16)]
    settings = replace(DEFAULT, off=only("probe", "pin", "theorems"))
    for problem in (formula, cc.Problem.from_graph(nx.disjoint_union_all(graphs))):
        low, high = checked_bounds(problem, figures(problem), settings, random.Random(0))
        assert 0 < low < high


def test_any_engine_leaves_an_upper_bound():
    colouring = cc.Problem.from_graph(nx.gnm_random_graph(400, 760, seed=1))
    with pytest.raises(cc.LimitReached) as reached:
        cc.count(colouring, engine="bdd", timeout=2, cores=1)
    assert int(reached.value.partial.as_json()["clusters_at_most"]) <= 3**399


def test_bounds_are_rounded_outwards():
    assert interval(1_239_999_999, 1_230_000_001) == ["at least 1.23e9", "at most 1.24e9"]
    assert interval(None, 10**5000 - 1) == ["at most 1.00e5000"]


def test_the_progress_line():
    progress = Progress()
    for event in (Planned(1), AtMost(900), AtLeast(7), AtMost(2000), ShareDone(0.259)):
        progress.hear(event)
    assert progress.text(3).endswith("about 25% done  clusters: at least 7, at most 900")
    progress.hear(Counted(Figure.CLUSTERS, 8))
    assert "clusters" not in progress.text(3)


def test_at_the_last_call_cadical_gets_the_clauses_as_written():
    problem = cc.generate("ksat", 250, 700, seed=1)  # far too many solutions to count
    others = {each.name for each in BOUNDING} | {"cores"}

    def stop_at_a_bound(event):
        if isinstance(event, AtLeast):
            raise InterruptedError(event.clusters)

    settings = replace(DEFAULT, off=frozenset(others), emit=stop_at_a_bound)
    with pytest.raises(InterruptedError, match="1"):
        count(settings, problem.plain(), [Figure.CLUSTERS], timeout=1e-9)
