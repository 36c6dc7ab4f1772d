"""Many instances at once: a thread for each, which spends its time waiting for workers."""

import queue
import threading
from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import Any, TypeVar

from clustercount.errors import Interrupted
from clustercount.runs.budget import among_many
from clustercount.runs.supervise import stop_signal

Item = TypeVar("Item")
Result = TypeVar("Result")


def run_each(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int,
    done: Callable[[Item, Result], None],
) -> None:
    """Call `function` on each item, `jobs` at a time, and `done` in this thread as each ends.

    Items are drawn only as they are needed. Any exception ends all running jobs. After Ctrl-C,
    `done` still gets the `partial` of each `Interrupted` that `function` raises.
    """
    stop = threading.Event()
    finished: queue.SimpleQueue[tuple[Item, Any, BaseException | None]] = queue.SimpleQueue()
    threads: list[threading.Thread] = []

    def work(item: Item) -> None:
        stop_signal.set(stop)
        among_many.set(True)
        try:
            finished.put((item, function(item), None))
        except BaseException as error:
            finished.put((item, None, error))

    def collect() -> None:
        item, result, error = finished.get()
        if error:
            raise error
        done(item, result)

    def halt() -> None:
        stop.set()
        for thread in threads:
            thread.join()

    running = 0
    try:
        for item in items:
            thread = threading.Thread(target=copy_context().run, args=(work, item), daemon=True)
            thread.start()
            threads[:] = [thread, *(each for each in threads if each.is_alive())]
            running += 1
            if running == jobs:
                collect()
                running -= 1
        for _ in range(running):
            collect()
    except KeyboardInterrupt:
        halt()
        while not finished.empty():
            item, result, error = finished.get()
            if error is None:
                done(item, result)
            elif isinstance(error, Interrupted) and error.partial is not None:
                done(item, error.partial)
        raise
    finally:
        halt()
