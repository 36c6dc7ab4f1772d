"""Marginals over clusters by halving the variables, against enumeration and a closed form."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest

import clustercount as cc
from clustercount.exact.compiled import Stopped
from clustercount.exact.search import tuning
from clustercount.exact.search.answers.compiler import SearchCompiler
from clustercount.exact.search.methods import search
from clustercount.exact.search.statistics import Recorder
from clustercount.exact.search.task import Task
from clustercount.queries.marginals import ONE, STAR, ZERO, FindMarginals
from tests import brute
from tests.brute_census import frequencies, values_taken
from tests.exact.search import mixes
from tests.fuzzing import instances

SEEDS = 40
FORMULAS = {
    "gadgets": lambda rng: instances.structured(rng, 6, 11),
    "circuits": lambda rng: instances.circuit(rng, 5, 6),
    "twins": lambda rng: instances.twins(rng, 10),
    "parities": lambda rng: cc.generate("xorsat", 11, 5, seed=rng.getrandbits(30), planted=True),
    "random": lambda rng: cc.generate("ksat", 10, rng.randint(8, 35), seed=rng.getrandbits(30)),
}


@pytest.mark.parametrize("family", FORMULAS)
def test_halves_of_any_size_agree_with_enumeration(family, monkeypatch):
    rng, run = random.Random(family), search.run

    def mostly_too_slow(strategy, component, goal, task):
        if task.limit == tuning.FIRST_STEPS_FOR_A_HALF and rng.random() < 0.7:
            raise Stopped(task)
        return run(strategy, component, goal, task)

    monkeypatch.setattr(search, "run", mostly_too_slow)
    shares = {each.name: tuning.Weights(delay=10**6) for each in mixes.DEFAULT.methods}
    settings = replace(
        mixes.DEFAULT,
        off=mixes.without("quick_try", "listing", "joining", "forest", "rigid"),
        shares=shares | {"halving": tuning.Weights(10**6)},
        recorder=Recorder(on=True),
    )
    for seed in range(SEEDS):
        problem = FORMULAS[family](rng)
        clusters = list(map(values_taken, brute.clusters(brute.solutions(problem))))
        found = FindMarginals("clusters").answer(mixes.compiler(problem.plain(), settings))
        assert found.total == len(clusters), seed
        assert not clusters or found.of == frequencies(clusters, range(problem.variables)), seed
    efforts = settings.recorder.statistics().efforts
    assert sum(each.successes for each in efforts if each.technique == "halving") >= SEEDS // 4


def test_marginals_need_no_count_of_the_solutions():
    """Each of ten choices among three needs some of 200 options, which can all be taken."""
    rng, options = random.Random(0), range(31, 231)
    clauses = [[-rng.randint(1, 30), *rng.sample(options, 3)] for _ in range(2000)]
    for first in range(1, 31, 3):
        choice = range(first, first + 3)
        clauses += [list(choice), *([-a, -b] for a, b in combinations(choice, 2))]
    compiler = SearchCompiler(cc.Problem.from_cnf(clauses), Task(mixes.DEFAULT, limit=10**9))
    found = FindMarginals("clusters").answer(compiler)
    assert found.total == 3**10
    one_of_three = {ZERO: Fraction(2, 3), ONE: Fraction(1, 3)}
    assert list(found.of.values()) == [one_of_three] * 30 + [{STAR: 1}] * 200
