"""The questions on paths and on one solution's cluster, held against the list of all solutions."""

import random
from itertools import pairwise

import numpy as np

from clustercount.exact.compiled import shown_of
from clustercount.queries.census import marked
from clustercount.queries.cluster_of import DescribeClusterOf, surroundings_of
from clustercount.queries.connected import FindTwoApart
from clustercount.queries.path import FindPath
from clustercount.queries.paths.finder import Wanted
from clustercount.results.events import ignore
from tests import brute, brute_census
from tests.brute_census import distances, values_taken


def row_of(problem, point):
    return tuple(point[list(shown_of(problem))].tolist())


def as_point(problem, row):
    point = np.zeros(problem.variables, np.int32)
    point[list(shown_of(problem))] = row
    return point


def home_of(clusters, row):
    return next(cluster for cluster in clusters if row in cluster)


def pairs_of(points):
    """A start with the farthest solution of its cluster, and with two others. Each pair comes with
    its distance, or None.
    """
    rng, listed = random.Random(len(points)), sorted(points)
    for start in rng.sample(listed, min(len(listed), 1)):
        known = distances(points, start)
        for goal in dict.fromkeys([max(known, key=known.get), *rng.choices(listed, k=2)]):
            yield start, goal, known.get(goal)


def check_connected(compiler, points, clusters):
    apart = FindTwoApart().answer(compiler)
    assert (None if apart is None else len(apart)) == {0: None, 1: 0}.get(len(clusters), 2)
    if apart:
        first, second = (home_of(clusters, row_of(compiler.problem, each)) for each in apart)
        assert first != second


def check_steps(problem, points, start, goal, steps):
    point = as_point(problem, start)
    for variable, value in steps:
        assert variable in shown_of(problem)
        assert point[variable] != value
        point[variable] = value
        assert row_of(problem, point) in points
    assert row_of(problem, point) == goal


def check_reason(problem, clusters, start, goal, reason):
    places = [list(shown_of(problem)).index(variable) for variable in reason.variables]
    if reason.kind == "winding":
        own = [{rises(each, places) for each in home_of(clusters, end)} for end in (start, goal)]
        assert len(own[0]) == len(own[1]) == 1
        assert own[0] != own[1]
        return
    [place], excludes = places, []
    for end, other, values in (start, goal, reason.start_values), (goal, start, reason.goal_values):
        if values is not None:
            assert not values_taken(home_of(clusters, end))[place] & ~sum(1 << x for x in values)
            excludes.append(other[place] not in values)
    assert any(excludes)


def rises(colouring, way):
    return sum((colouring[v] - colouring[u]) % 3 == 1 for u, v in pairwise(way))


def check_paths(compiler, points, clusters):
    """Of `connected A B`, `path --any` and `path`."""
    problem = compiler.problem
    for start, goal, distance in pairs_of(points):
        for wanted in Wanted:
            question = FindPath(as_point(problem, start), as_point(problem, goal), wanted)
            verdict = question.answer(compiler)
            assert verdict.connected == (distance is not None), wanted
            if verdict.reason:
                check_reason(problem, clusters, start, goal, verdict.reason)
            if verdict.connected and wanted is not Wanted.VERDICT:
                check_steps(problem, points, start, goal, verdict.steps)
                assert len(verdict.steps) == distance or wanted is Wanted.ANY_PATH


def check_cluster_of(compiler, points, clusters):
    problem = compiler.problem
    for cluster in [*clusters[:1], *clusters[1:][-1:]]:
        solution = as_point(problem, max(cluster))
        surroundings = surroundings_of(ignore, problem, solution)
        variables, part = surroundings.part
        within = DescribeClusterOf(solution[variables]).answer(compiler.on(part))
        found = surroundings.widened(problem, solution, within)
        assert found.size == len(cluster)
        assert row_of(problem, found.least(problem.variables)) == min(cluster)
        masks = zip(shown_of(problem), values_taken(cluster), strict=True)
        assert marked(found.frozen_bits) == [v for v, mask in masks if mask.bit_count() == 1]
        assert found.details.z_minus_one == brute.z_minus_one(cluster)
        if problem.is_cnf and problem.shown is None:
            assert marked(found.details.core) == list(brute_census.core(problem, max(cluster)))
        else:
            assert found.details.core is None
