"""Runs the jobs of cubes: on cores that it borrows from the portfolio, or on a cluster.

Cubes lose the cache that one search would share, and how much that costs is not known beforehand.
So the portfolio keeps most of its cores until the cubes that are finished promise an early end.
One thread of our own does all the book-keeping; other threads only post it messages.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue

from clustercount.exact.search.background.timetable import Timetable, Workers
from clustercount.exact.search.cubes.campaign import Campaign, GluingJob, Job
from clustercount.exact.search.cubes.jobs import CubeJob, Result
from clustercount.exact.search.cubes.tree import Cube
from clustercount.exact.search.portfolio.scheduler import Scheduler
from clustercount.exact.search.settings import Settings

SECONDS_BETWEEN_LOOKS = 0.05
FIRST_CREDIT = 1.5  # core seconds, for a first guess of the work
SHARE_OF_MEMORY = 4
# Cubes are ahead if they need no more than so many times the work that has been spent.
LEAD_IF_CACHE_MATTERS, LEAD_OTHERWISE = 1.5, 20
HITS_PER_NODE_THAT_MATTER = 0.5


@dataclass(frozen=True, eq=False)
class Assignment:
    campaign: Campaign
    cube: Cube
    job: Job
    is_local: bool


class Crew:
    def __init__(self, settings: Settings, timetable: Timetable, workers: Workers | None) -> None:
        self.settings, self.timetable, self.workers = settings, timetable, workers
        self.failure: BaseException | None = None
        self.news = threading.Event()
        self._campaigns: list[Campaign] = []
        self._current: Campaign | None = None  # of the component that the portfolio has
        self._scheduler: Scheduler | None = None
        self._portfolio_seconds = 0.0  # core seconds, as all times here
        self._credit = FIRST_CREDIT
        self._running: dict[Assignment, Callable[[], None]] = {}  # with what cancels each
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._pool = ThreadPoolExecutor(settings.cores)
        self._is_open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def add(self, campaign: Campaign) -> None:
        self._inbox.put(partial(self._campaigns.append, campaign))

    def drop(self, campaign: Campaign) -> None:
        self._inbox.put(partial(self._drop, campaign))

    def rival(self, campaign: Campaign | None, scheduler: Scheduler | None) -> None:
        """Names the portfolio that races a campaign. Without one, the cubes have all cores."""
        self._inbox.put(partial(self._rival, campaign, scheduler))

    def close(self) -> None:
        self._is_open = False
        self._inbox.put(lambda: None)
        self._thread.join()
        self._pool.shutdown()

    def _drop(self, campaign: Campaign) -> None:
        self._campaigns.remove(campaign)
        for assignment in [each for each in self._running if each.campaign is campaign]:
            self._running.pop(assignment)()

    def _rival(self, campaign: Campaign | None, scheduler: Scheduler | None) -> None:
        if campaign is not self._current:
            self._portfolio_seconds = 0
        self._current, self._scheduler = campaign, scheduler

    def _serve(self) -> None:
        try:
            while self._is_open:
                began, borrowed = time.monotonic(), self._borrowed
                with suppress(Empty):
                    self._inbox.get(timeout=SECONDS_BETWEEN_LOOKS)()
                seconds = time.monotonic() - began
                self._portfolio_seconds += seconds * (self.settings.cores - borrowed)
                earned = seconds * (self._allowed_cores - borrowed)
                self._credit = min(self._credit + earned, FIRST_CREDIT)
                if self._inbox.empty():
                    self._hand_out_jobs()
                    if self._scheduler:
                        self._scheduler.lend(self._borrowed)
        except BaseException as failure:
            self.failure = failure
            if self._scheduler:
                self._scheduler.lend(0)
            self._announce()
        finally:
            for cancel in self._running.values():
                with suppress(Exception):
                    cancel()

    @property
    def _borrowed(self) -> int:
        return 0 if self.workers else len(self._running)

    @property
    def _allowed_cores(self) -> float:
        cores, current = self.settings.cores, self._current
        if current and self._scheduler is None:
            return cores
        if current and self._is_ahead(current):
            return cores * self.timetable.cubes_share_when_ahead
        has_whole_parts = any(each.is_whole for each in self._campaigns if each is not current)
        return max(cores * self.timetable.cubes_share, (cores - 1) * has_whole_parts)

    def _is_ahead(self, campaign: Campaign) -> bool:
        cache_matters = campaign.cache_hits > HITS_PER_NODE_THAT_MATTER * campaign.nodes
        lead = LEAD_IF_CACHE_MATTERS if cache_matters else LEAD_OTHERWISE
        spent = self._portfolio_seconds + campaign.seconds
        return campaign.seconds_left <= lead * spent and not campaign.is_stuck

    def _hand_out_jobs(self) -> None:
        allowed = self._allowed_cores
        cores = math.ceil(allowed) if self._credit > 0 else math.floor(allowed)
        threads = max(self.workers.threads(), 1) if self.workers else self.settings.cores
        places = 2 * threads if self.workers else cores  # a job waits at each remote thread
        while len(self._running) < places and (assignment := self._next(threads)):
            self._start(assignment)

    def _next(self, threads: int) -> Assignment | None:
        """Whole components go first, since they lose no cache."""
        busy = Counter(each.campaign for each in self._running)

        def urgency(campaign: Campaign) -> tuple[bool, int]:
            return not campaign.is_whole or campaign is self._current, busy[campaign]

        ready = [each for each in self._campaigns if each.waiting]
        for campaign in sorted(ready, key=urgency):
            workers = max(threads / len(self._campaigns), 1)
            if found := campaign.next_job(workers, try_whole=campaign is not self._current):
                is_local = self.workers is None or isinstance(found[1], GluingJob)
                return Assignment(campaign, *found, is_local)
        return None

    def _start(self, assignment: Assignment) -> None:
        def done(result: Callable[[], Result]) -> None:
            self._inbox.put(partial(self._take, assignment, result))

        if self.workers and not assignment.is_local:
            self._running[assignment] = self.workers.submit(assignment.job, done)
            return
        memory = self.settings.memory // SHARE_OF_MEMORY
        if isinstance(assignment.job, CubeJob):
            memory //= self.settings.cores
        cancelled = threading.Event()
        self._running[assignment] = cancelled.set
        future = self._pool.submit(assignment.job, memory, cancelled.is_set)
        future.add_done_callback(lambda future: done(future.result))

    def _take(self, assignment: Assignment, result_of: Callable[[], Result]) -> None:
        campaign = assignment.campaign
        if self._running.pop(assignment, None) is None:
            return
        try:
            result = result_of()
        except InterruptedError:
            self._start(assignment)
            return
        except MemoryError:
            if not isinstance(assignment.job, CubeJob) or not assignment.job.seconds:
                raise
            self._start(replace(assignment, job=replace(assignment.job, seconds=0)))
            return
        known = campaign.root.figures.known
        campaign.take(assignment.cube, assignment.job, result)
        if campaign.root.figures.known != known:
            self._announce()

    def _announce(self) -> None:
        self.news.set()
        if self._scheduler:
            self._scheduler.announce()
