"""Trying every input of a circuit, against enumeration and a planted key."""

import random
from dataclasses import replace
from itertools import product

import numpy as np

import clustercount as cc
from clustercount.exact.search.goal import COUNTING
from clustercount.exact.search.method import NO_SOLUTION
from clustercount.exact.search.reduce.inputs import by_inputs
from clustercount.exact.search.solve import solve_product, solved
from clustercount.exact.search.subproblems import Csp
from clustercount.exact.search.task import Task
from tests import brute
from tests.exact.search.mixes import DEFAULT
from tests.exact.search.test_cores import check_numbering
from tests.fuzzing.instances import circuit


def test_the_new_clauses_keep_every_cluster():
    narrowed = 0
    for seed in range(150):
        problem = circuit(random.Random(seed), 5, 4).plain()
        task, clusters = (
            Task(replace(DEFAULT, least_inputs=0)),
            brute.clusters(brute.solutions(problem)),
        )
        [found] = by_inputs(Csp(problem, False), COUNTING, task)
        if found is NO_SOLUTION:
            assert not clusters, seed
            continue
        *_, known = solve_product(found, COUNTING, task, no_holes=False)
        assert (known.clusters, known.z) == (len(clusters), brute.figures(problem)["z_minus_one"])
        check_numbering(known.numbering, clusters)
        narrowed += len(found.factors[0].subproblem.problem.clauses) > len(problem.clauses)
    assert narrowed > 30


def cipher(key, gates):
    """A register starts as the key, and shifts in x xor (y and z). Every 100th bit is known."""
    rng, values, clauses = random.Random(0), [None, *key], []

    def gate(function, *inputs):
        values.append(function(*(values[v] for v in inputs)))
        for bits in product([0, 1], repeat=len(inputs)):
            output = len(values) - 1 if function(*bits) else 1 - len(values)
            clauses.append(
                [*(-v if bit else v for v, bit in zip(inputs, bits, strict=True)), output]
            )
        return len(values) - 1

    state = list(range(1, len(key) + 1))
    for step in range(gates):
        oldest, *state = state
        state.append(gate(lambda x, y, z: x ^ (y & z), oldest, *rng.sample(state, 2)))
        if step % 100 == 99:
            clauses.append([state[-1] if values[-1] else -state[-1]])
    return cc.Problem.from_cnf(clauses).plain()


def test_the_key_of_a_cipher_is_found_in_few_steps():
    key = [int(bit) for bit in "101100111000101101"]
    known = solved(Csp(cipher(key, 3500), False), COUNTING, Task(DEFAULT, limit=2 * 10**9))
    assert known.clusters == 1
    assert known.numbering.sample(1, np.random.default_rng(0))[0, :18].tolist() == key
