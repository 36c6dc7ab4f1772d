"""Tasks, which count their work in steps and nest their limits, and the cores that they share.

A task's steps are charged to its parent as it goes, and so to all its ancestors. Any of them may
then pause the work or end it. So no child can shed a limit, however it was started.
"""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol, TypeVar

from clustercount._native.search import Meter
from clustercount.exact.compiled import Stopped
from clustercount.exact.search import tuning
from clustercount.exact.search.settings import Settings

Result = TypeVar("Result")

_stack_size_lock = threading.Lock()  # the size is one setting for the whole process


@contextmanager
def stack_for(variables: int) -> Iterator[None]:
    """Threads started in this block have room to recurse over so many variables."""
    with _stack_size_lock:
        usual = threading.stack_size(tuning.LEAST_STACK + tuning.STACK_PER_VARIABLE * variables)
        try:
            yield
        finally:
            threading.stack_size(usual)


def with_stack(variables: int, work: Callable[[], Result]) -> Result:
    """Do work that may recurse over so many variables."""
    if variables <= tuning.MOST_VARIABLES_ON_ANY_STACK:
        return work()
    with ThreadPoolExecutor(1) as thread:
        with stack_for(variables):
            future = thread.submit(work)
        return future.result()


class Queue(Protocol):
    def seats(self) -> list["Seat"]:
        """The earliest turn first."""


class Seat:
    """One thread's claim on a core."""

    def __init__(self, start: Callable[[], None] | None = None) -> None:
        self.start = start  # starts the thread, when it first gets a core
        self.is_ready: Callable[[], bool] = lambda: True
        self.is_dismissed = False
        self.wake = threading.Event()
        self.races: list[Queue] = []  # those that it has begun, the innermost last

    def by_urgency(self) -> Iterator["Seat"]:
        yield self
        for race in reversed(self.races):
            for seat in race.seats():
                yield from seat.by_urgency()


class Cores:
    """Gives the cores of one run to its most urgent threads. `lock` guards all seats and races."""

    def __init__(self, count: int) -> None:
        self.lock = threading.RLock()
        self.first = Seat()
        self._count, self._lent = count, 0
        self._running = {self.first}

    def wait(self, seat: Seat, is_ready: Callable[[], bool]) -> None:
        """Give up the core, and return with one once `is_ready` holds."""
        with self.lock:
            seat.is_ready = is_ready
            if not seat.is_dismissed:
                seat.wake.clear()
            self.release(seat)
        seat.wake.wait()
        if seat.is_dismissed:
            raise Stopped(seat)

    def release(self, seat: Seat) -> None:
        with self.lock:
            self._running.discard(seat)
            self._hand_out()

    def lend(self, count: int) -> None:
        """Leave so many cores to other work, as turns end. That cannot change the outcome."""
        with self.lock:
            self._lent = count
            self._hand_out()

    def _hand_out(self) -> None:
        for seat in self.first.by_urgency():
            if len(self._running) + self._lent >= self._count:
                return
            if seat not in self._running and not seat.is_dismissed and seat.is_ready():
                self._running.add(seat)
                seat.wake.set()
                if start := seat.start:
                    seat.start = None
                    start()


class Task(Meter):
    """The meter of a piece of work. `poll` is called about every million steps."""

    def __init__(self, above: "Task | Settings", limit: float = math.inf) -> None:
        """With settings, it is the root of a run. Else it runs on the thread of the task above."""
        super().__init__()
        self.limit = limit
        self.parent = above if isinstance(above, Task) else None
        self._charged = 0  # the steps that have been passed up
        self.settings: Settings
        self.memory: int  # the bytes that its work may hold
        self.cores: Cores
        self.seat: Seat
        if isinstance(above, Task):
            self.settings, self.memory = above.settings, above.memory
            self.cores, self.seat = above.cores, above.seat
        else:
            self.settings, self.memory, self.cores = above, above.memory, Cores(above.cores)
            self.seat = self.cores.first

    @property
    def root(self) -> "Task":
        """It outlasts all races, so it pays for the work that an answer does when it is used."""
        return self.parent.root if self.parent else self

    def poll(self) -> None:
        self.settings.recorder.book()
        if self.parent:
            self.parent.spend(self.uncharged_steps())
        if self.steps > self.limit:
            raise Stopped(self)

    def uncharged_steps(self) -> int:
        """Those since the last call."""
        before, self._charged = self._charged, self.steps
        return self._charged - before

    @contextmanager
    def limited(self, steps: float) -> Iterator["Task"]:
        """Gives a child, and leaves the block when that has taken about so many steps."""
        child = Task(self, steps)
        try:
            with child.doing():
                yield child
        except Stopped as stopped:
            if stopped.by is not child:
                raise
        self.spend(child.uncharged_steps())

    def doing(self, name: str | None = None) -> AbstractContextManager[None]:
        """Book the work in the block to a name; by default, to that of the work around it."""
        return self.settings.recorder.doing(name, self)

    def seconds_to_last_call(self) -> float:
        """Of a root. Near its time limit, a count turns to its bounds."""
        return math.inf

    def is_racing(self) -> bool:
        """Is it in a race that would go on without it?"""
        return False

    def stand_back(self, steps: float) -> None:
        """In a race, let each rival with the share 1 take so many steps first."""


class LongShot(Task):
    """Work that mostly ends soon or never. After its first steps it lets its rivals go ahead."""

    def __init__(self, parent: Task) -> None:
        super().__init__(parent)
        self._due = tuning.FIRST_STEPS_OF_A_LONG_SHOT

    def poll(self) -> None:
        super().poll()
        if self.parent and self.steps > self._due:
            self._due += tuning.TURN
            self.parent.stand_back(tuning.TURN / tuning.SHARE_OF_A_LONG_SHOT)
