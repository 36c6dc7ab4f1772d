"""Random single changes to many solutions at once, which leave each in its cluster."""

import random
from collections import defaultdict

import numpy as np

from clustercount.exact.compiled import Points
from clustercount.problem import Problem

MOST_STEPS = 300_000  # looks at a literal, for all the solutions together
SWEEPS = 2


def shaken(problem: Problem, points: Points, rng: random.Random) -> Points:
    """Solutions of a CNF, with each variable flipped at random where it can be.

    Those of other problems, and of large ones, come back as they are.
    """
    widths = np.diff(problem.clauses.starts)
    too_large = SWEEPS * int(widths @ widths) > MOST_STEPS
    if too_large or not points.size or not problem.is_cnf or problem.shown is not None:
        return points
    homes = defaultdict(list)
    for clause in problem.clauses:
        for variable in set(map(abs, clause)):
            homes[variable].append(clause)
    # For each literal, a bit for each solution in which it is true.
    packed = np.packbits(points.T.astype(np.bool_), axis=1, bitorder="little")
    true = {v: int.from_bytes(row.tobytes(), "little") for v, row in enumerate(packed, 1)}
    true |= {-variable: ~bits for variable, bits in true.items()}
    for variable in sorted(homes) * SWEEPS:
        flips = rng.getrandbits(len(points))
        for clause in homes[variable]:
            satisfied_by_others = 0
            for literal in clause:
                satisfied_by_others |= 0 if abs(literal) == variable else true[literal]
            flips &= satisfied_by_others
        true[variable] ^= flips
        true[-variable] ^= flips
    rows = b"".join(true[v + 1].to_bytes(packed.shape[1], "little") for v in range(len(packed)))
    columns = np.frombuffer(rows, np.uint8).reshape(packed.shape)
    return np.unpackbits(columns, 1, len(points), "little").T.astype(np.int32)
