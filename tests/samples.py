"""Small seeded random problems, within reach of brute force."""

import random
from itertools import combinations, product

import networkx as nx
import numpy as np

from clustercount.problem import AllDifferent, Clauses, Diagram, Factor, Problem, Sum, Table, Xor


def random_cnf(seed, most_variables=9):
    """Mixed widths and densities, with gates, equivalences, repeats and tautologies."""
    rng = random.Random(seed)
    n = rng.randint(1, most_variables)
    widths = rng.choice([[2], [3], [3], [2, 3], [3, 4], [1, 2, 3, 3, 3, 4, 5]])

    def literals(count):
        if count > n or rng.random() < 0.05:
            return [rng.choice([-1, 1]) * rng.randint(1, n) for _ in range(count)]
        return [rng.choice([-1, 1]) * v for v in rng.sample(range(1, n + 1), count)]

    clauses = []
    for _ in range(round(n * rng.uniform(0.2, 1.2) * (min(widths) + max(widths) - 2) * 0.7)):
        clause, shape = literals(rng.choice(widths)), rng.random()
        clauses.append(clause)
        if shape < 0.15:
            clauses.append([-lit for lit in clause])
        elif shape < 0.2:
            clauses += [[-clause[0], -lit] for lit in clause[1:]]
        elif shape < 0.25:
            clauses += [[-a, -b] for a, b in combinations(clause, 2)]
    return Problem.from_cnf(clauses, variables=n)


def random_colouring(seed):
    rng = random.Random(seed)
    colors = rng.randint(2, 5)
    n = rng.randint(1, {2: 9, 3: 7, 4: 5, 5: 4}[colors])
    return Problem.from_graph(nx.gnp_random_graph(n, rng.uniform(0.2, 0.9), seed=seed), colors)


def random_constraint(rng, sizes):
    scope = tuple(rng.sample(range(len(sizes)), rng.randint(1, min(4, len(sizes)))))
    shape = [sizes[v] for v in scope]
    kind = rng.choice(["table", "table", "different", "diagram", "factor", "xor", "sum"])
    if kind == "xor" and set(shape) == {2}:
        return Xor(scope, rng.randint(0, 1))
    if kind == "different":
        return AllDifferent(scope, tuple(tuple(rng.sample(range(-1, 5), size)) for size in shape))
    if kind == "sum":
        weights = tuple(tuple(rng.randint(-3, 3) for _ in range(size)) for size in shape)
        return Sum(scope, weights, rng.randint(-5, 0), rng.randint(0, 5))
    if kind == "diagram":
        widths = [1, *(rng.randint(1, 3) for _ in scope[1:]), 1]
        layers = [
            [[rng.randrange(after) if rng.random() < 0.85 else -1 for _ in range(size)]
             for _ in range(width)]
            for size, width, after in zip(shape, widths, widths[1:], strict=False)
        ]  # fmt: skip
        return Diagram(scope, tuple(np.array(layer, np.int32) for layer in layers))
    share = rng.uniform(0.4, 0.95)
    kept = {row: rng.random() < share for row in product(*map(range, shape))}
    if kind == "factor":
        return Factor(scope, np.array(list(kept.values()), float).reshape(shape) * 0.5)
    allowed = rng.random() < 0.5
    rows = [row for row, keep in kept.items() if keep == allowed]
    return Table(scope, np.array(rows, np.int32).reshape(-1, len(scope)), allowed)


def random_csp(seed):
    """Domains of 1 to 5 values, arity up to 4, every kind of constraint."""
    rng = random.Random(seed)
    sizes = [rng.choice([1, 2, 2, 2, 3, 3, 4, 5]) for _ in range(rng.randint(1, 7))]
    while np.prod([2**size - 1 for size in sizes]) > 40_000:
        sizes.pop()
    constraints = tuple(random_constraint(rng, sizes) for _ in range(rng.randint(0, len(sizes))))
    booleans = [v + 1 for v, size in enumerate(sizes) if size == 2]
    clauses = [
        [rng.choice([-1, 1]) * rng.choice(booleans) for _ in range(3)]
        for _ in range(rng.randint(0, len(booleans)))
    ]
    edges = [
        (u, v)
        for u, v in combinations(range(len(sizes)), 2)
        if sizes[u] == sizes[v] > 1 and rng.random() < 0.2
    ]
    return Problem(
        [f"x{v}" for v in range(len(sizes))],
        [range(size) for size in sizes],
        Clauses.of(clauses),
        np.array(edges, np.int32).reshape(-1, 2),
        constraints,
    )
