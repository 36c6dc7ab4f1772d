"""The clock of all time limits. It stands still while this process is suspended, as by Ctrl-Z.

Whoever watches a job reads it many times a second. So a longer silence in which we did not compute
either was a suspension, and the warden has paused the workers for it.
"""

import os
import threading
import time

from clustercount.runs.warden import LEASE_SECONDS


class Clock:
    def __init__(self) -> None:
        self.elapsed = 0.0
        self.restart()

    def restart(self) -> None:
        self.lock = threading.Lock()
        self.wall, self.cpu = time.monotonic(), time.process_time()

    def now(self) -> float:
        """Seconds since some fixed moment."""
        with self.lock:
            wall, cpu = time.monotonic(), time.process_time()
            self.elapsed += min(wall - self.wall, LEASE_SECONDS + cpu - self.cpu)
            self.wall, self.cpu = wall, cpu
            return self.elapsed


_clock = Clock()
now = _clock.now
os.register_at_fork(after_in_child=_clock.restart)
