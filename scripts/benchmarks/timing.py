"""Times clustercount and the model counters alike: each in a forked process, on one core.

The limit and the times are CPU seconds, so other work on the machine changes them little. They
leave out the interpreter's start and the reading of the file.
"""

import json
import math
import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from types import SimpleNamespace

import clustercount as cc
from clustercount.exact import plan
from clustercount.results.events import Counted, Event, Figure

OURS = "clustercount"
PEERS = ("tididi", "Ganak", "d4")
PEER_PACKAGES = {"tididi": "tididi_cnf", "Ganak": "pyganak", "d4": "py_d4"}

Report = Callable[[str, int], None]


@dataclass
class Run:
    limit: float
    seconds: float | None = None  # None if it did not finish
    figures: dict[str, str] = field(default_factory=dict)

    def within(self, limit: float) -> bool:
        return self.seconds is not None and self.seconds <= limit


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(count: Callable[[Report], None], limit: float) -> Run:
    """A figure that is reported before the limit is kept."""
    sys.set_int_max_str_digits(0)
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        try:
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            lines = os.fdopen(writing, "w")

            def report(name: str, value: float) -> None:
                print(json.dumps([name, str(value)]), file=lines, flush=True)

            resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(limit) + 1,) * 2)
            signal.setitimer(signal.ITIMER_PROF, limit)
            began = cpu_seconds()
            count(report)
            report("seconds", cpu_seconds() - began)
        finally:
            os._exit(0)
    os.close(writing)
    figures = {}
    with os.fdopen(reading) as lines, suppress(json.JSONDecodeError):  # killed in mid-line
        figures.update(map(json.loads, lines))
    os.waitpid(child, 0)
    seconds = float(figures.pop("seconds", math.inf))
    return Run(limit, seconds if seconds <= limit else None, figures)


def count_by_us(problem: cc.Problem, wanted: list[Figure], report: Report) -> None:
    def emit(event: Event) -> None:
        if isinstance(event, Counted):
            report(event.figure.value, event.value)

    attempt = plan.attempts(plan.Traits.of(problem), plan.Counting(), cores=1)[0]
    plan.count_with(emit, attempt, problem, wanted)


def run_ours(problem: cc.Problem, limit: float, solutions: bool = False) -> Run:
    wanted = [Figure.SOLUTIONS] if solutions else [Figure.CLUSTERS, Figure.Z_MINUS_ONE]
    count_by_us(cc.Problem.from_cnf([[1, 2]]), wanted, lambda *_: None)  # loads the engine
    return timed(lambda report: count_by_us(problem, wanted, report), limit)


def run_peer(peer: str, problem: cc.Problem, limit: float) -> Run:
    package = __import__(PEER_PACKAGES[peer])
    clauses, variables = [list(clause) for clause in problem.clauses], problem.variables

    def solutions() -> int:
        if peer == "tididi":
            return package.count(SimpleNamespace(clauses=clauses, nv=variables), mode="mc").count
        if peer == "d4":
            return int(package.Solver(clauses, variables).count().getIntResult())
        counter = package.Counter()
        counter.new_vars(variables)
        counter.add_clauses(clauses)
        return int(counter.count())

    return timed(lambda report: report("solutions", solutions()), limit)
