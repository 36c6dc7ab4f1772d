import random
from collections import Counter
from itertools import combinations
from operator import ne

import networkx as nx
import pytest

from clustercount.problem import Problem
from clustercount.queries.sample import Diverse, FromCluster, Uniform
from tests import brute
from tests.closed_forms import STAR_AND_POINT, cnf, copies
from tests.queries.compilers import every_route
from tests.queries.enumerated import rows

PROBLEMS = {
    "cnf": cnf([1, 2, 3], [-1, -2, 4], [-3, -4, 5], [1, -5], [2, -4, -5], variables=6),
    "colouring": Problem.from_graph(nx.cycle_graph(6), 3),
    "projected": cnf([1, 2, 3], [-1, 4, 5], [-2, -3, 6], [1, -6]).projected([1, 2, 3, 4]),
}
DRAWS = 3000


def draw(question, compiler):
    return rows(compiler.problem, question.answer(compiler).points)


def looks_uniform(drawn, points):
    """Is chi-squared within four standard deviations of its mean?"""
    counts, mean, freedom = Counter(drawn), len(drawn) / len(points), len(points) - 1
    assert set(counts) <= points
    chi_squared = sum((counts[point] - mean) ** 2 / mean for point in points)
    return abs(chi_squared - freedom) < 4 * (2 * freedom) ** 0.5


@every_route
@pytest.mark.parametrize("name", PROBLEMS)
def test_samples_are_uniform(name, compile_):
    problem = PROBLEMS[name]
    points = brute.solutions(problem)
    assert looks_uniform(draw(Uniform(DRAWS, 0), compile_(problem)), points)
    largest = max(brute.clusters(points), key=len)
    assert looks_uniform(draw(FromCluster(DRAWS, 0, 1), compile_(problem)), largest)


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_sampler_that_tosses_a_coin_at_each_variable_fails(name):
    points, rng = brute.solutions(PROBLEMS[name]), random.Random(0)

    def biased():
        left = sorted(points)
        for v in range(len(left[0])):
            value = rng.choice(sorted({point[v] for point in left}))
            left = [point for point in left if point[v] == value]
        return left[0]

    assert not looks_uniform([biased() for _ in range(DRAWS)], points)


@pytest.mark.parametrize("compile_", ["bdd", "search"], indirect=True)
def test_the_seed_decides_the_samples(compile_):
    first, again, other = (draw(Uniform(20, seed), compile_(PROBLEMS["cnf"])) for seed in (1, 1, 2))
    assert first == again != other


@every_route
def test_a_diverse_sample_takes_each_cluster_once(compile_):
    problem = PROBLEMS["colouring"]
    drawn = set(draw(Diverse(12, 0), compile_(problem)))
    assert [len(drawn & own) for own in brute.clusters(brute.solutions(problem))] == [1] * 7


@every_route
def test_a_diverse_sample_is_farther_apart_than_a_uniform_one(compile_):
    def nearest(points):
        return min(sum(map(ne, a, b)) for a, b in combinations(points, 2))

    compiler = compile_(copies(STAR_AND_POINT, 3, 12))
    best_by_chance = max(nearest(draw(Uniform(8, seed), compiler)) for seed in range(10))
    assert nearest(draw(Diverse(8, 0), compiler)) > best_by_chance
