"""When the background may work, and with what. `exact/plan.py` fills this in."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

Value = TypeVar("Value")


class Workers(Protocol):
    """Workers on other machines."""

    def threads(self) -> int: ...

    def submit(
        self, job: Callable[[int], Value], done: Callable[[Callable[[], Value]], None]
    ) -> Callable[[], None]:
        """Has `job(memory)` called, and returns what cancels that.

        `done` gets a function that returns the job's value, or raises: MemoryError if the job
        outgrew its worker, and InterruptedError if it must be submitted again.
        """


@dataclass(frozen=True)
class Timetable:
    """Times are CPU seconds of the count, and shares are parts of its cores."""

    bounds_after: float
    bounds_share: float
    # Wall seconds, after which a count with no lower bound above 1 gives much of its time to one.
    last_call: float = math.inf
    cubes_after: float | None = None  # None for never
    cubes_share: float = 0  # while it is open whether they will finish before the portfolio
    cubes_share_when_ahead: float = 0
    checkpoint: str | None = None  # the file that keeps what is finished
