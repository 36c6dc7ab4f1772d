"""Long, thin problems, and the techniques that keep their cost linear."""

import random
from dataclasses import replace

import numpy as np

from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.encoding.narrow import narrow
from clustercount.exact.search.formula import unravels
from clustercount.exact.search.portfolio import strategies
from clustercount.problem import Problem, Table, Xor, generators
from clustercount.problem.diagrams import diagram_of
from tests import brute
from tests.exact.search.mixes import DEFAULT, figures, only


def unequal_triples(n):
    return Problem.from_cnf(
        [s * v, s * (v + 1), s * (v + 2)] for v in range(1, n - 1) for s in (1, -1)
    )


def test_a_chain_of_unequal_triples_unravels():
    assert unravels(DEFAULT, encode(unequal_triples(20_000), exact=False))
    assert figures(unequal_triples(9)) == brute.figures(unequal_triples(9))


def test_unravelling_keeps_the_figures():
    settings, outcomes = replace(DEFAULT, techniques=only("unravel")), set()
    for seed in range(150):
        rng = random.Random(seed)
        problem = generators.naesat(7, rng.randint(1, 7), rng.choice([2, 3, 3, 4]), seed)
        assert figures(problem, settings) == brute.figures(problem), seed
        outcomes.add(unravels(settings, encode(problem, exact=False)))
    assert outcomes == {False, True}


def test_a_thin_formula_gets_one_strategy():
    chain = encode(unequal_triples(2 * strategies.LARGE), exact=True)
    tangle = encode(generators.ksat(2 * strategies.LARGE, 3 * strategies.LARGE), exact=True)
    assert len(strategies.choose(chain)) == 1 < len(strategies.choose(tangle))


def test_solutions_with_a_variable_of_many_values():
    problem = Problem(range(3), [range(5000), range(2), range(2)], constraints=(Xor((1, 2), 1),))
    assert figures(problem) == {"solutions": 10_000, "clusters": 2, "z_minus_one": 2}


def supported(tables, live):
    """Arc consistency, by reading the tables again until nothing changes."""
    while True:
        before = set(live)
        for table in tables:
            rows = [set(zip(table.scope, row, strict=True)) for row in table.rows.tolist()]
            used = set().union(*(row for row in rows if row <= live))
            live = {atom for atom in live if atom[0] not in table.scope or atom in used}
        if live == before:
            return live


def test_narrowing_is_arc_consistency():
    sizes, partly = np.full(5, 4, np.int32), 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        tables = []
        for width in rng.integers(2, 4, 3).tolist():
            rows = np.unique(rng.integers(0, 4, (4 * width, width), np.int32), axis=0)
            tables.append(Table(tuple(rng.permutation(5)[:width].tolist()), rows, allowed=True))
        live = rng.random(20) < 0.9
        expected = supported(tables, {divmod(atom, 4) for atom in np.flatnonzero(live).tolist()})
        partly += 10 < len(expected) < live.sum()
        narrow(live, np.arange(0, 21, 4), [diagram_of(table, sizes) for table in tables])
        assert {divmod(atom, 4) for atom in np.flatnonzero(live).tolist()} == expected, seed
    assert partly > 20
