"""Runs a portfolio of strategies on a piece, for a trace that keeps every solution."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from clustercount._native.search import Goal, Strategy, Trace, trace_for
from clustercount.exact.search.portfolio.portfolio import (
    MOST_VARIABLES_FOR_QUICK_TRY,
    QUICK_TRY_STEPS,
)
from clustercount.exact.search.portfolio.scheduler import Cancelled, StepLimit, Task
from clustercount.exact.search.portfolio.strategies import ACTIVITY, FOR_GLUING
from clustercount.exact.search.portfolio.turns import take_turns
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.shapes.pieces import Piece
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import QUICK_TRY

Result = TypeVar("Result")
Finish = Callable[[Trace, int, Timer], Result]  # further work on a trace, within so many bytes


def traced(
    settings: Settings, piece: Piece, goal: Goal, finish: Finish[Result], renamings: bool = False
) -> Result | None:
    """What `finish` makes of the first trace that it gets through. None if there is no solution.

    With `renamings`, the trace may hold a component as a renamed copy of another.
    """
    formula = piece.formula
    roles = np.zeros_like(piece.roles) if goal is Goal.BOXES else piece.roles

    def attempt(strategy: Strategy, memory: int, timer: Timer) -> Result | None:
        steered = strategy.replace(seed=settings.seed, trace_renamings=True)
        with timer.doing(strategy.name):
            trace = trace_for(formula, steered, goal, roles, memory, timer)
            return None if trace is None else finish(trace, memory // 2, timer)

    if formula.variables <= MOST_VARIABLES_FOR_QUICK_TRY and settings.techniques.allows(QUICK_TRY):
        with suppress(Cancelled, MemoryError):
            timer = StepLimit(settings.recorder, QUICK_TRY_STEPS)
            return attempt(ACTIVITY.replace(barred_first=True), settings.memory, timer)

    renamings &= not roles.any()  # symmetric keys know nothing of roles
    strategies = [each for each in settings.strategies(formula) if renamings or not each.symmetry]
    if goal is Goal.SHAPES and 0 < formula.barred < formula.variables:
        strategies[:0] = FOR_GLUING
    results: list[Result | None] = []

    def run(strategy: Strategy, task: Task) -> None:
        result = attempt(strategy, settings.memory // len(strategies), task)
        task.synchronize()
        results.append(result)
        task.scheduler.stop()

    take_turns(settings, settings.cores, formula, strategies, run)
    if not results:
        raise MemoryError
    return results[0]


def trace_of(settings: Settings, piece: Piece, goal: Goal, renamings: bool = False) -> Trace | None:
    return traced(settings, piece, goal, lambda trace, memory, timer: trace, renamings)
