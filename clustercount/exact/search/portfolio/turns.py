"""Lets strategies take turns on a formula, where no simplifying runs beside them."""

from collections.abc import Callable, Sequence
from functools import partial

from clustercount._native.search import Formula, Strategy
from clustercount.exact.search.portfolio.scheduler import Scheduler, Task
from clustercount.exact.search.portfolio.strategies import share_of
from clustercount.exact.search.settings import Settings


def take_turns(
    settings: Settings,
    cores: int,
    formula: Formula,
    strategies: Sequence[Strategy],
    run: Callable[[Strategy, Task], None],
) -> None:
    """Returns once a `run` has stopped its task's scheduler, or all have ended."""
    scheduler = Scheduler(cores, formula.variables, settings.recorder)
    for strategy in strategies:
        scheduler.add(partial(run, strategy), partial(share_of, formula, strategy))
    if settings.pace:
        scheduler.keep_pace(settings.pace)
    for _ in scheduler.run():
        pass
