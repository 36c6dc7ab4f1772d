"""Records where the time goes, and what each technique does. Nothing is decided by it."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from operator import add
from typing import Any

from clustercount._native.search import Meter
from clustercount.results.statistics import Effort, Statistics


class Recorder:
    """The totals of one run, over all its threads. Switched off, it costs tiny counts nothing."""

    def __init__(self, on: bool = True) -> None:
        self.on = on
        self._lock = threading.Lock()
        self._totals: dict[str, list[Any]] = {}

    def add(self, effort: Effort) -> None:
        if not self.on:
            return
        amounts = list(effort[1:])
        with self._lock:
            known = self._totals.get(effort.technique)
            self._totals[effort.technique] = list(map(add, known, amounts)) if known else amounts

    def statistics(self) -> Statistics:
        with self._lock:
            efforts = [Effort._make((name, *totals)) for name, totals in self._totals.items()]
        return Statistics(tuple(sorted(efforts, key=lambda each: -each.cpu_seconds)))


class Timer(Meter):
    """A meter that also books its thread's CPU time and progress to the activity under way."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self.recorder = recorder
        self._activity: str | None = None
        self._booked = 0.0, 0, 0, 0

    def doing(self, activity: str) -> AbstractContextManager[None]:
        return self._timing(activity) if self.recorder.on else nullcontext()

    @contextmanager
    def _timing(self, activity: str) -> Iterator[None]:
        self._activity, self._booked = activity, self._reading()
        self.recorder.add(Effort(activity, runs=1))
        try:
            yield
        finally:
            self._book()
            self._activity = None

    def poll(self) -> None:
        self._book()

    def _reading(self) -> tuple[float, int, int, int]:
        return time.thread_time(), self.nodes, self.conflicts, self.cache_hits

    def _book(self) -> None:
        if self._activity is None:
            return
        before, now = self._booked, self._reading()
        self._booked = now
        self.recorder.add(
            Effort(
                self._activity,
                now[0] - before[0],
                nodes=now[1] - before[1],
                conflicts=now[2] - before[2],
                cache_hits=now[3] - before[3],
            )
        )
