"""One line of progress on standard error, shown only on a terminal and only for long work."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from clustercount.cli.text import clock, interval, printable
from clustercount.results.events import (
    Activity,
    AtLeast,
    AtMost,
    Counted,
    Done,
    Event,
    Figure,
    Planned,
    ShareDone,
)

QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.2
ERASE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.visible = False
        self.activity = ""
        self.done = 0
        self.total: int | None = None
        self.timed_from: tuple[float, int] | None = None
        self.share: float | None = None
        self.at_least: int | None = None
        self.at_most: int | None = None
        self.is_counted = False

    def hear(self, event: Event) -> None:
        match event:
            case Activity(text):
                self.activity = text
            case ShareDone(share):
                self.share = share
            case AtLeast(clusters):
                self.at_least = max(clusters, self.at_least or 0)
            case AtMost(clusters):
                self.at_most = min(clusters, self.at_most or clusters)
            case Counted(Figure.CLUSTERS):
                self.is_counted = True
            case Planned(instances):
                self.total = instances
                self.timed_from = self.timed_from or (time.monotonic(), self.done)
            case Done(instances, earlier):
                self.done += instances
                if earlier:
                    self.timed_from = time.monotonic(), self.done

    def text(self, seconds: float) -> str:
        parts = [clock(seconds)]
        if self.total and self.total > 1 and self.timed_from:
            parts.append(f"{self.done:,} of {self.total:,}")
            since, before = self.timed_from
            if before < self.done < self.total:
                pace = (time.monotonic() - since) / (self.done - before)
                parts.append(f"about {clock(pace * (self.total - self.done))} left")
        parts.append(printable(self.activity))
        # With several instances under way, an event does not say which one it is about.
        if self.total == 1 and not self.done:
            if self.share is not None:
                parts.append(f"about {int(100 * self.share)}% done")
            if not self.is_counted and (bounds := interval(self.at_least, self.at_most)):
                parts.append(f"clusters: {', '.join(bounds)}")
        return "  ".join(parts)

    def draw_until(self, over: threading.Event) -> None:
        started = time.monotonic()
        pause = QUIET_SECONDS
        while not over.wait(pause):
            pause = REFRESH_SECONDS
            with self.lock, suppress(OSError):
                width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                sys.stderr.write(ERASE + self.text(time.monotonic() - started)[: width - 1])
                sys.stderr.flush()
                self.visible = True

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Take the line away while something else is printed."""
        with self.lock:
            if self.visible:
                self.visible = False
                sys.stderr.write(ERASE)
                sys.stderr.flush()
            yield


progress = Progress()


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    over = threading.Event()
    drawer = threading.Thread(target=progress.draw_until, args=(over,), daemon=True)
    drawer.start()
    try:
        yield
    finally:
        over.set()
        drawer.join()
        with progress.hidden():
            pass
