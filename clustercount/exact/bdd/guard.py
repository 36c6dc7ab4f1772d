"""The conditions under which the engine runs."""

import gc
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from clustercount.exact.bdd.manager import memory_errors
from clustercount.problem import Problem

Value = TypeVar("Value")

# CUDD recurses once per level, at some 180 bytes a frame.
LEVELS_ON_ANY_STACK = 2_000
STACK_BYTES_PER_LEVEL = 512


def with_room(problem: Problem, work: Callable[[], Value]) -> Value:
    """Do work on a stack with room for dd's own recursion through a problem's diagrams.

    The cycle collector is paused, since it would scan millions of small tuples again and again.
    """
    levels = int(problem.sizes.sum()) - problem.variables  # no fewer than the bits
    frames, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(frames + 4 * levels)
    gc.disable()
    try:
        with memory_errors():
            return work() if levels <= LEVELS_ON_ANY_STACK else _on_large_stack(levels, work)
    finally:
        sys.setrecursionlimit(frames)
        if collecting:
            gc.enable()


def _on_large_stack(levels: int, work: Callable[[], Value]) -> Value:
    megabytes = min(1024, 8 + (levels * STACK_BYTES_PER_LEVEL >> 20))
    with ThreadPoolExecutor(1) as thread:
        usual = threading.stack_size(megabytes << 20)
        try:
            future = thread.submit(work)
        finally:
            threading.stack_size(usual)
        return future.result()
