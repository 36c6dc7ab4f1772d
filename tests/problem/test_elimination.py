import random
from dataclasses import replace

import pytest

from clustercount.problem import elimination
from tests import brute, samples


@pytest.mark.parametrize("make", [samples.random_csp, samples.random_cnf, samples.random_colouring])
def test_the_solutions_are_the_projections(make):
    for seed in range(150):
        problem, rng = make(seed), random.Random(seed)
        hidden = {v for v in range(problem.variables) if rng.random() < 0.4}
        shown = [v for v in range(problem.variables) if v not in hidden]
        smaller = elimination.without(replace(problem, shown=None), hidden)
        projections = {tuple(point[v] for v in shown) for point in brute.solutions(problem)}
        assert brute.solutions(smaller) == projections
        assert list(smaller.names) == [problem.names[v] for v in shown]
