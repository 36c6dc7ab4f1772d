"""Runs work on diagrams with room to recurse, and so that `Settings.pace` can end it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from clustercount._native.search import Meter
from clustercount.exact.search.portfolio.scheduler import (
    Cancelled,
    Scheduler,
    StepLimit,
    Task,
    with_stack,
)
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer

Result = TypeVar("Result")
Work = Callable[[int, Timer], Result]  # is given its bytes of memory, and its meter

QUICK_STEPS = 5_000_000


def briefly(
    settings: Settings, variables: int, work: Work[Result], steps: int = QUICK_STEPS
) -> Result | None:
    """None if it takes more steps."""
    with suppress(Cancelled, MemoryError):
        timer = StepLimit(settings.recorder, steps)
        return with_stack(variables, partial(work, settings.memory, timer))
    return None


def first_of(settings: Settings, variables: int, rivals: Mapping[Work[Result], float]) -> Result:
    """Each rival has a share of the time."""
    results: list[Result] = []

    def run(rival: Work[Result], task: Task) -> None:
        result = rival(settings.memory // len(rivals), task)
        task.synchronize()
        results.append(result)
        task.scheduler.stop()

    def share_of(rival: Work[Result], _: Meter) -> float:
        return rivals[rival]

    scheduler = Scheduler(settings.cores, variables, settings.recorder)
    for rival in rivals:
        scheduler.add(partial(run, rival), partial(share_of, rival))
    if settings.pace:
        scheduler.keep_pace(settings.pace)
    for _ in scheduler.run():
        pass
    if not results:
        raise MemoryError
    return results[0]


def paced(settings: Settings, variables: int, work: Work[Result]) -> Result:
    result = briefly(settings, variables, work)
    return first_of(settings, variables, {work: 3}) if result is None else result
