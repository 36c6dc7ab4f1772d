"""Runs rival computations on threads, at most `cores` at a time, until one of them settles it."""

import threading
import time
from collections import deque
from collections.abc import Callable

# Native code calls this every few milliseconds. It may block, or raise Cancelled.
Poll = Callable[[], None]

TURN_SECONDS = 0.01


class Cancelled(Exception):
    """Raised by a poll, to unwind a computation that is no longer needed."""


def poll_until(deadline: float) -> Poll:
    def poll() -> None:
        if time.perf_counter() > deadline:
            raise Cancelled

    return poll


class Scheduler:
    """Tasks take turns on the cores, in order of arrival. One that runs out of memory drops out."""

    def __init__(self, over: Callable[[], bool], cores: int, stack_bytes: int) -> None:
        self.over, self.free_cores, self.stack_bytes = over, cores, stack_bytes
        self.lock = threading.Lock()
        self.waiting: deque[threading.Event] = deque()
        self.threads: list[threading.Thread] = []
        self.failures: list[BaseException] = []

    def add(self, run: Callable[[Poll], None], share: Callable[[], float]) -> None:
        """Start a task, also from within another. `share` sets the length of each of its turns."""
        thread = threading.Thread(target=self.drive, args=(run, share, self.queue()), daemon=True)
        with self.lock:
            usual = threading.stack_size(self.stack_bytes)
            try:
                thread.start()
            finally:
                threading.stack_size(usual)
            self.threads.append(thread)

    def finish(self) -> None:
        """Wait until the portfolio is decided, or every task has ended."""
        for thread in self.threads:
            thread.join()
        if self.failures:
            raise self.failures[0]

    def queue(self) -> threading.Event:
        turn = threading.Event()
        with self.lock:
            if self.free_cores:
                self.free_cores -= 1
                turn.set()
            else:
                self.waiting.append(turn)
        return turn

    def give_way(self) -> None:
        with self.lock:
            if self.waiting:
                self.waiting.popleft().set()
            else:
                self.free_cores += 1

    def drive(
        self, run: Callable[[Poll], None], share: Callable[[], float], first_turn: threading.Event
    ) -> None:
        first_turn.wait()
        turn_began = time.thread_time()

        def poll() -> None:
            nonlocal turn_began
            if time.thread_time() > turn_began + TURN_SECONDS * share():
                self.give_way()
                self.queue().wait()
                turn_began = time.thread_time()
            if self.failures or self.over():
                raise Cancelled

        try:
            poll()
            run(poll)
        except (Cancelled, MemoryError):
            pass
        except BaseException as failure:
            self.failures.append(failure)
        finally:
            self.give_way()
