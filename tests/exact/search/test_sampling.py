import json
import math
import random
from dataclasses import replace
from statistics import fmean

import networkx as nx
import pytest

import clustercount as cc
from clustercount.api.sampling import estimate_of
from clustercount.exact.search.bounds.brief import count_briefly
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.sampling import draws, estimate
from clustercount.exact.search.sampling.confidence import log_lower_bound
from clustercount.results.events import last
from clustercount.results.sampled import Sampled
from tests import brute
from tests.exact.search.mixes import DEFAULT, only
from tests.processes import clustercount


@pytest.fixture
def only_tiny_counts(monkeypatch):
    def count_if_unbarred(settings, formula, steps):
        is_easy = formula.variables <= 4 and not formula.barred
        return count_briefly(settings, formula, steps) if is_easy else Figures()

    for module in (draws, estimate):
        monkeypatch.setattr(module, "count_briefly", count_if_unbarred)


def sampled(problem, samples, seed=0, confidence=0.99):
    events, settings = [], replace(DEFAULT, techniques=only("probe"), seed=seed)
    estimate.estimate(settings, events.append, problem.plain(), samples, confidence)
    return last(Sampled, events)


@pytest.mark.parametrize("chance", [1, 0.5, 0.05])
def test_the_bound_fails_no_more_often_than_its_risk(chance):
    """Draws that are 0 or large are the worst case for Markov's inequality."""
    rng, truth, failures = random.Random(0), math.log(1000), 0
    for _ in range(100):
        drawn = [truth - math.log(chance) if rng.random() < chance else -math.inf for _ in range(9)]
        failures += log_lower_bound(drawn, risk=0.2) > truth
    assert failures <= 20
    assert log_lower_bound([truth] * 100, risk=0.01) > truth - 0.1


def test_estimates_are_unbiased(only_tiny_counts):
    ratios = []
    for seed in range(12):
        tied = [[v, -v - 1] for v in (1, 3, 5)] + [[-v, v + 1] for v in (1, 3, 5)]
        problem = cc.Problem.from_cnf([*cc.generate("ksat", 9, 9, seed=seed).clauses, *tied], 9)
        truth, found = math.log(brute.figures(problem)["clusters"]), sampled(problem, 40, seed)
        assert found.log_at_least <= truth + 1e-9
        if found.samples and found.log_estimate is not None and not found.understates:
            ratios.append(math.exp(found.log_estimate - truth))
    assert len(ratios) >= 8
    assert len(set(ratios)) > 4
    assert fmean(ratios) == pytest.approx(1, abs=0.06)


def test_without_a_barred_variable_there_is_only_a_bound(only_tiny_counts):
    result = estimate_of(sampled(cc.Problem.from_graph(nx.cycle_graph(6)), 5))
    assert (result.status, result.log_estimate) == ("not-converged", None)
    assert 0 < result.log_at_least <= math.log(7) + 1e-9


def test_the_command_and_compare():
    done = clustercount("estimate", "instances/hexagon.col", "--method", "sampling", "--json")
    line = json.loads(done.stdout)
    assert line["log_estimate"] == line["log_at_least"] == pytest.approx(math.log(7))
    assert (done.returncode, line["confidence"], line["samples"]) == (0, 0.99, 0)
    (record,) = cc.compare("instances/petersen.col", methods="sampling", marginals=True)
    assert record.estimates["sampling"].log_ratio(record.clusters) == pytest.approx(0)


def test_no_solution_and_bad_options():
    problem = cc.Problem.from_cnf([[1], [-1]], 1)
    for exact_parts in (True, False):
        assert cc.estimate(problem, "sampling", exact_parts=exact_parts).status == "contradiction"
    for options in ({"samples": 0}, {"confidence": 1}, {"marginals": True}):
        with pytest.raises(cc.InputError):
            cc.estimate(problem, "sampling", **options)
