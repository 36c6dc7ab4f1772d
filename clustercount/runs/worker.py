"""The worker process: it serves jobs one after another, and dies with its parent."""

import _thread
import fcntl
import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from clustercount.errors import ClusterCountError, LimitReached, WorkerError
from clustercount.results.events import Emit, Event, ignore
from clustercount.runs.channel import Channel, Ending, Request
from clustercount.runs.jobs import Status


def die_with_parent(lifeline: int) -> None:
    """End this process group when the parent's end of the pipe closes, however the parent went."""
    if sys.platform == "linux":
        # The kernel sends the signal, so it arrives even while a library holds the GIL.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            os.read(lifeline, 1)
            sys.exit()  # the parent went while we were starting
        return

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    _thread.start_new_thread(wait, ())


def failure(error: BaseException) -> tuple[Status, ClusterCountError | None]:
    """The status and the error to send for an exception."""
    if isinstance(error, MemoryError):
        return "memory", None
    if isinstance(error, LimitReached):
        return "timeout" if error.limit == "timeout" else "memory", None
    if isinstance(error, ClusterCountError):
        return "error", error
    import traceback

    cause = f"{type(error).__name__}: {error}"
    return "error", WorkerError(cause, "".join(traceback.format_exception(error)))


def perform(channel: Channel, request: Request) -> None:
    sending = _thread.allocate_lock()  # engines emit from several threads
    over = False

    def emit(event: Event) -> None:
        with sending:
            if not over:  # a straggling thread must not speak for the next job
                channel.send(event)

    def finish(status: Status, error: ClusterCountError | None, value: object = None) -> None:
        nonlocal over
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        with sending:
            over = True
            channel.send(Ending(status, value, error, time.process_time()))

    try:
        sys.path[:] = request.import_path
        enter(request.folder)
        finish("ok", None, pickle.loads(request.job)(emit))
    except BaseException as error:
        finish(*failure(error))


def enter(folder: str | None) -> None:
    """Go where the caller is. If that folder is deleted, no relative path may find a file."""
    if folder is not None:
        os.chdir(folder)
        return
    import tempfile

    with tempfile.TemporaryDirectory() as doomed:
        os.chdir(doomed)


def serve(channel: Channel) -> None:
    with suppress(EOFError):
        while True:
            for request in channel.receive():
                perform(channel, request)


def import_all(emit: Emit, modules: Iterable[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the job that needs the module will say what is wrong
            import_module(module)


def main(channel: int, lifeline: int, preload: str) -> None:
    for descriptor in (channel, lifeline):
        os.set_inheritable(descriptor, False)
    die_with_parent(lifeline)
    gc.disable()  # imports make no garbage
    import_all(ignore, preload.split())
    gc.freeze()
    gc.enable()
    with suppress(ConnectionError):
        serve(Channel(channel))
