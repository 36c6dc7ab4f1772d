"""The ways to steer a search, which of them run on a formula, and for what share of the time."""

import math
import time
from dataclasses import dataclass, replace
from enum import IntEnum

from clustercount._native.search import Formula, Progress


class Order(IntEnum):
    NONE = 0
    DISSECT = 1
    SWEEP = 2
    SATURATE = 3


class Oracle(IntEnum):
    NONE = 0
    CDCL = 1
    LOOKAHEAD = 2


@dataclass(frozen=True)
class Strategy:
    """Of the variables that come first in the order, the search takes the most constrained."""

    order: Order = Order.NONE
    oracle: Oracle = Oracle.CDCL
    barred_first: bool = False  # then all gluing happens in small components
    learning: bool = True
    symmetry: bool = False  # the cache sees through renaming, but no trace is kept
    share: float = 1
    seed: int = 0
    pure_literals: bool = True
    caching: bool = True


SWEEP = Strategy(Order.SWEEP, share=2.5)
ACTIVITY = Strategy(share=1.2)
DISSECT = Strategy(Order.DISSECT)
SATURATE = Strategy(Order.SATURATE, share=0.7)
# Caching refutes pigeonholes that would stall an oracle.
SYMMETRIC = Strategy(Order.SWEEP, Oracle.NONE, learning=False, symmetry=True, share=3)
LOOKAHEAD = Strategy(oracle=Oracle.LOOKAHEAD, learning=False, share=12)
FOR_GLUING = (
    Strategy(Order.DISSECT, barred_first=True, share=4),
    Strategy(barred_first=True),
)
STRATEGIES = (SWEEP, ACTIVITY, DISSECT, SATURATE, SYMMETRIC, LOOKAHEAD, *FOR_GLUING)

MOST_VARIABLES_FOR_LOOKAHEAD = 600
LARGE = 10_000  # such a formula can only be counted if it falls apart quickly
NARROW, WIDE = 40, 100
CONFLICTS_PER_NODE_WHEN_STUCK = 300


def choose(formula: Formula) -> list[Strategy]:
    """Look-ahead leads on what looks like random 3-SAT: mostly ternary clauses and few bars."""
    if formula.variables > LARGE:
        return [replace(DISSECT, share=10), ACTIVITY, SWEEP]
    general = [SWEEP, ACTIVITY, DISSECT, SATURATE]
    if 2 * formula.count_kinds() < formula.variables:
        general.insert(1, SYMMETRIC)
    random_like = (
        formula.variables <= MOST_VARIABLES_FOR_LOOKAHEAD
        and 2.7 * formula.clauses <= formula.literals <= 3.3 * formula.clauses
        and 2 * formula.barred < formula.variables
    )
    return [LOOKAHEAD, *general] if random_like else general


def share_of(formula: Formula, strategy: Strategy, progress: Progress) -> float:
    """Called on the task's own thread."""
    # Tasks that wait on their oracle all do the same work, so one of them is enough.
    if progress.conflicts > CONFLICTS_PER_NODE_WHEN_STUCK * (progress.nodes + 20):
        return 3 if strategy.order == Order.NONE else 0.3
    if strategy.symmetry:
        return strategy.share / (1 + time.thread_time()) ** 2  # it wins early or not at all
    if 0 < progress.width <= NARROW:
        return 2.5 * strategy.share
    useless = min(formula.variables / 4, WIDE if strategy.order == Order.DISSECT else math.inf)
    return strategy.share * (0.35 if progress.width > useless else 1)
