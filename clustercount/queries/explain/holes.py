"""The Betti numbers modulo 2. `cpp/diagrams/homology.cpp` has the method.

As coefficients of a polynomial, those of independent parts multiply (the Kuenneth formula).
"""

from collections import Counter

import numpy as np

from clustercount._native.search import Meter
from clustercount.exact.compiled import Box, Compiler
from clustercount.queries.factors import bdd_of, factors_of, memory_of


def betti_numbers(compiler: Compiler, box: Box) -> tuple[int, ...]:
    """The box must hold all the solutions, of which there must be some."""
    factors: Counter[tuple[int, ...]] = Counter()
    for part in factors_of(compiler.problem, box):
        for retract in compiler.on(part.problem).retracts():
            if isinstance(retract, int):
                factors[retract,] += 1
                continue
            bdd = bdd_of(retract.flat)
            factors[tuple(bdd.betti_numbers(retract.choices, memory_of(compiler), Meter()))] += 1
    total = np.ones(1, object)
    for factor, times in factors.items():
        if len(factor) == 1:
            total = total * factor[0] ** times
            continue
        for _ in range(times):
            total = np.convolve(total, np.array(factor, object))
    return tuple(total.tolist())
