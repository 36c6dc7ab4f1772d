"""The search engine's entry point."""

import threading
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from clustercount.errors import InputError
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.formula import count_formula
from clustercount.exact.search.graphs.colouring import count_colourings
from clustercount.exact.search.graphs.decode import decode
from clustercount.exact.search.product import AT_LEAST, CLUSTERS, Z
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import Techniques
from clustercount.problem import Problem

Report = Callable[[str, Any], None]

DEFAULT_MEMORY = 4 << 30


def count(
    report: Report,
    problem: Problem,
    wanted: Collection[str],
    *,
    memory: int | None = None,
    seed: int = 0,
    cores: int = 1,
    theorems: bool = True,
) -> None:
    """Report each wanted figure ("clusters", "z_minus_one", "solutions") once it is finished."""
    settings = Settings(Techniques(theorems=theorems), memory or DEFAULT_MEMORY, cores, seed)
    count_with(settings, report, problem, wanted)


def count_with(
    settings: Settings, report: Report, problem: Problem, wanted: Collection[str]
) -> None:
    if problem.shown is not None:
        raise InputError("the search engine cannot project; use the BDD engine, or --no-project")
    missing, lock = set(wanted), threading.Lock()

    def found(name: str, value: int) -> None:
        with lock:
            if name in missing or (name == AT_LEAST and CLUSTERS in missing):
                missing.discard(name)
                report(name, value)
        if name == CLUSTERS and not value:
            found("solutions", 0)

    def found_solutions(name: str, value: int) -> None:
        if name == Z:
            found("solutions", value)

    def found_isolated_solutions(name: str, value: int) -> None:
        if name == Z:
            report("rigid", value > 0)
            for figure in wanted:
                found(figure, value)

    report("progress", "searching")
    decoded = decode(problem) if settings.techniques.decode else None
    if decoded and decoded.one_hot:
        count_colourings(settings, decoded.graph, True, [Z], found_isolated_solutions)
    if figures := missing & {CLUSTERS, Z}:
        if decoded:
            count_colourings(settings, decoded.graph, False, figures, found)
        elif problem.is_graph:
            count_colourings(settings, problem, False, figures, found)
        else:
            on_rigid = partial(report, "rigid", True)
            count_formula(settings, encode(problem, False), figures, found, on_rigid=on_rigid)
    if "solutions" in missing:
        report("progress", "counting solutions")
        if problem.is_graph:
            count_colourings(settings, problem, True, [Z], found_solutions)
        else:
            count_formula(settings, encode(problem, True), [Z], found_solutions)
