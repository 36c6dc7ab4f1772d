"""The one way to time work: in a forked process, under limits on its CPU time and its memory.

CPU time includes that of the processes which the work starts, and other load changes it little.
This needs Linux.
"""

import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psutil

MEMORY = 6 << 30
FAILURE = 3  # an exit status
SECONDS_BETWEEN_LOOKS = 0.1
LOOKS_BETWEEN_SEARCHES = 5  # for new processes, which takes milliseconds

Report = Callable[[Any], None]


@dataclass
class Outcome:
    seconds: float | None = None  # None if the work reached a limit or failed
    has_failed: bool = False  # by an exception, other than for memory
    value: Any = None  # what it returned
    # What it reported on the way, each with the CPU seconds until then. A limit loses none.
    reports: list[tuple[Any, float]] = field(default_factory=list)
    peak_memory: int = 0  # resident bytes of all its processes together, sampled


def family_of(pid: int) -> list[psutil.Process]:
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


def seconds_of(process: psutil.Process) -> float:
    """With its ended children's. Its own clock is finer than psutil's steps of 10 ms."""
    with suppress(OSError, psutil.NoSuchProcess):
        clock = ~process.pid << 3 | 2  # what clock_getcpuclockid gives
        return time.clock_gettime(clock) + sum(process.cpu_times()[2:4])
    return 0.0


def running_children() -> list[psutil.Process]:
    try:  # far quicker than psutil's look at every process
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    return family_of(os.getpid())[1:]


class Stopwatch:
    """CPU time of this process and all that it has started, less the time to look for those."""

    def __init__(self) -> None:
        self._left_out = 0.0
        before = self.seconds()
        self._left_out += before

    def seconds(self) -> float:
        began = time.thread_time()
        running = sum(map(seconds_of, running_children()))
        self._left_out += time.thread_time() - began
        own, ended = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return running + sum(own[:2] + ended[:2]) - self._left_out


def limited(work: Callable[[Report], Any], seconds: float, memory: int = MEMORY) -> Outcome:
    """Run `work(report)`. What it prints is dropped, and an exception is shown but not raised."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    sys.stdout.flush()
    if not (child := os.fork()):
        try:
            os.setpgid(0, 0)
            _serve(work, seconds, sender.send)
        finally:
            os._exit(0)
    os.setpgid(child, child)  # as the child does, since either may be first
    sender.close()
    outcome = Outcome()
    try:
        with receiver, suppress(EOFError, OSError):  # the latter if killed in mid-message
            _follow(child, receiver, outcome, seconds, memory)
    finally:
        os.killpg(child, signal.SIGKILL)  # with any program that it has started
        _, status = os.waitpid(child, 0)
    outcome.has_failed = os.waitstatus_to_exitcode(status) == FAILURE
    return outcome


def _serve(work: Callable[[Report], Any], seconds: float, send: Report) -> None:
    errors = os.fdopen(os.dup(2), "w")
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    sending, watch = threading.Lock(), Stopwatch()

    def report(value: Any, is_last: bool = False) -> None:
        with sending:  # engines report from several threads
            send((value, watch.seconds(), is_last))

    signal.setitimer(signal.ITIMER_PROF, seconds)  # whose signal ends the process
    try:
        report(work(report), is_last=True)
    except MemoryError:
        pass
    except Exception:
        print(traceback.format_exc(), file=errors, flush=True)
        os._exit(FAILURE)


def _follow(child: int, receiver: Any, outcome: Outcome, seconds: float, memory: int) -> None:
    family, looks = [], 0
    while outcome.peak_memory <= memory:
        if receiver.poll(SECONDS_BETWEEN_LOOKS):
            value, spent, is_last = receiver.recv()
            if spent > seconds:
                return
            if is_last:
                outcome.value, outcome.seconds = value, spent
                return
            outcome.reports.append((value, spent))
            continue
        if looks % LOOKS_BETWEEN_SEARCHES == 0:
            family = family_of(child)
        looks += 1
        with suppress(psutil.NoSuchProcess):
            resident = sum(each.memory_info().rss for each in family)
            outcome.peak_memory = max(outcome.peak_memory, resident)
            if sum(map(seconds_of, family)) > seconds + SECONDS_BETWEEN_LOOKS:
                return
