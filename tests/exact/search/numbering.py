"""Holds the numbering of clusters and of solutions against what is known of a problem."""

from itertools import pairwise

import numpy as np

from clustercount.exact.search.numbering.clusters import clusters_of, solutions_of
from tests import brute


def as_point(values):
    return np.array(values, np.int32)


def check_by_enumeration(problem, settings, rng):
    solutions = brute.solutions(problem)
    check_partition(clusters_of(settings, problem), brute.clusters(solutions), rng)
    check_partition(solutions_of(settings, problem), [{each} for each in solutions], rng)


def check_partition(numbered, classes, rng):
    class_of = {point: place for place, members in enumerate(classes) for point in members}
    points = rng.sample(sorted(class_of), min(len(class_of), 30))
    for first, second in pairwise(points[:7]):
        together = numbered.together(as_point(first), as_point(second))
        assert together == (class_of[first] == class_of[second]), (first, second)
    assert numbered.count == len(classes)
    if not classes:
        return
    picked = list(map(tuple, numbered.pick_many(range(len(classes)), rng).tolist()))
    assert sorted(class_of[point] for point in picked) == list(range(len(classes)))
    assert set(map(tuple, numbered.sample(5, rng).tolist())) <= class_of.keys()
    points += picked[:30]
    pairs = {(class_of[point], numbered.locate(as_point(point))) for point in points}
    assert len(pairs) == len(dict(pairs)) == len({mark for _, mark in pairs})


def walked(problem, point, rng, steps=40):
    """A solution in the same cluster."""
    point = point.copy()
    for _ in range(steps):
        variable = rng.randrange(problem.variables)
        before, point[variable] = point[variable], rng.randrange(problem.sizes[variable])
        if problem.violation(point):
            point[variable] = before
    return point


def check_by_walks(problem, figures, settings, rng):
    """Different numbers give solutions with different marks, and no walk changes a mark."""
    for number, figure in ((clusters_of, "clusters"), (solutions_of, "solutions")):
        if figure == "solutions" and rng.random() < 0.7:
            continue
        numbered = number(settings, problem)
        assert numbered.count == figures[figure]
        numbers = sorted({rng.randrange(numbered.count) for _ in range(min(numbered.count, 8))})
        points = numbered.pick_many(numbers, rng) if numbers else []
        assert not any(map(problem.violation, points))
        assert len(set(map(numbered.locate, points))) == len(numbers)
        if figure == "clusters" and numbers:
            far = walked(problem, points[0], rng)
            assert numbered.locate(far) == numbered.locate(points[0])
            assert numbered.together(far, points[0])
            assert numbered.together(far, points[-1]) == (len(numbers) == 1)
