"""Many instances on a dask.distributed cluster.

Dask has no limits for a task and cannot stop one that runs. So a task only supervises our own
worker processes, as a thread does on one machine, and it watches for its own cancellation.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from clustercount.errors import InputError, WorkerError
from clustercount.results.events import Activity
from clustercount.runs.budget import among_many
from clustercount.runs.machine import safe_memory
from clustercount.runs.supervise import announce, stop_signal

CONNECT_SECONDS = 10
POLL_SECONDS = 0.25
QUEUED_PER_THREAD = 3


class Cancellation:
    """Set once the scheduler has cancelled the current task, as it does when the client goes."""

    def __init__(self, worker: Any) -> None:
        self.task = worker.state.tasks[worker.get_current_task()]

    def is_set(self) -> bool:
        return bool(self.task.state == "cancelled")


def task(function: Callable[[Any, int], Any], item: Any) -> Any:
    """`function(item, memory)`, where memory is this thread's share. None if cancelled."""
    from distributed import get_worker

    worker = get_worker()
    memory = min(safe_memory(), worker.memory_manager.memory_limit or safe_memory())
    token = stop_signal.set(Cancellation(worker))
    among_many.set(True)
    try:
        return function(item, memory // worker.state.nthreads)
    except KeyboardInterrupt:
        return None
    finally:
        stop_signal.reset(token)


@contextmanager
def _quiet_client() -> Iterator[None]:
    """Dask logs tracebacks for what it recovers from, and for what we report in one line."""
    logger = logging.getLogger("distributed.client")
    before, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = before


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs dask: run pip install ".[dask]" in the clone') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no dask scheduler answers at {address}: {error}") from None


@contextmanager
def client_at(address: str) -> Iterator[Any]:
    with _quiet_client(), _connect(address) as client:
        yield client


def run_each_on(
    address: str,
    function: Callable[[Any, int], Any],
    items: Iterable[Any],
    done: Callable[[Any, Any], None],
) -> None:
    """Like `run_each`, on the scheduler's workers. A lost worker's tasks run elsewhere."""
    items = iter(items)
    pending: dict[Any, Any] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    with client_at(address) as client:

        def submit(item: Any) -> None:
            future = ask(partial(client.submit, partial(task, function, item), key=uuid4().hex))
            pending[future] = item
            future.add_done_callback(finished.put)

        threads, counted = 0, -POLL_SECONDS
        while True:
            if time.monotonic() - counted > POLL_SECONDS:
                threads, counted = sum(ask(client.nthreads).values()), time.monotonic()
                announce(Activity(f"{threads} threads" if threads else "waiting for workers"))
            room = QUEUED_PER_THREAD * max(threads, 1) - len(pending)
            for item in islice(items, max(room, 0)):
                submit(item)
            if not pending:
                return
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            item, result = pending.pop(future), ask(future.result)
            if result is None:
                submit(item)
            else:
                done(item, result)


def ask(question: Callable[[], Any]) -> Any:
    try:
        return question()
    except Exception as error:  # dask's own, or whatever kept a worker from running our code
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise WorkerError(f"the dask cluster failed ({cause}); the same command resumes") from None
