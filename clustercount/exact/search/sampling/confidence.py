"""A lower bound on a mean, from draws of which nothing is known but that none is negative.

Suppose that each draw X has a mean of at most m, given the draws before it. For a stake s between
0 and 1, the product of (1 - s + s X / m) then has a mean of at most 1, as does its average over
several stakes. By Ville's inequality, which is Markov's for a whole sequence, that average ever
reaches 1 / risk with a probability of at most the risk. So every m for which it does is ruled out,
and that holds wherever the draws are stopped.
"""

import math
from collections.abc import Sequence

import numpy as np

STAKES = np.array([[0.1], [0.5], [0.9], [0.999]])
HALVINGS = 50


def log_mean(logarithms: Sequence[float]) -> float:
    return float(np.logaddexp.reduce(logarithms)) - math.log(len(logarithms))


def log_lower_bound(logarithms: Sequence[float], risk: float) -> float:
    """For a count, and so never below 0 once a draw has shown that the count is not 0."""
    if max(logarithms) == -math.inf:
        return -math.inf

    def is_ruled_out(log_guess: float) -> bool:
        gains = np.logaddexp(np.log1p(-STAKES), np.log(STAKES) + logarithms - log_guess)
        return log_mean(gains.sum(axis=1)) >= -math.log(risk)

    low, high = 0.0, max(logarithms)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if is_ruled_out(middle) else (low, middle)
    return low
