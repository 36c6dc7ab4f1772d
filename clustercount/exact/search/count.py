"""The search engine's entry point."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from clustercount.errors import InputError
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.formula import FormulaCounter
from clustercount.exact.search.graphs.colouring import count_colourings
from clustercount.exact.search.graphs.decode import decode
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import (
    CLUSTERS,
    DECODE,
    THEOREMS,
    Invariant,
    Techniques,
    Z,
)
from clustercount.problem import Problem
from clustercount.results.events import Activity, AtLeast, Counted, Emit, Figure, Rigid

Report = Callable[[str, Any], None]

DEFAULT_MEMORY = 4 << 30


def count(
    emit: Emit,
    problem: Problem,
    wanted: Collection[str],
    *,
    memory: int | None = None,
    seed: int = 0,
    cores: int = 1,
    theorems: bool = True,
) -> None:
    """Report each wanted figure ("clusters", "z_minus_one", "solutions") once it is finished."""

    def report(name: str, value: Any) -> None:
        if name == "progress":
            emit(Activity(value))
        elif name == "rigid":
            emit(Rigid() if value else Activity(""))
        else:
            emit(AtLeast(value) if name == "clusters_at_least" else Counted(Figure(name), value))

    techniques = Techniques(off=frozenset() if theorems else frozenset({THEOREMS.name}))
    count_with(Settings(techniques, memory or DEFAULT_MEMORY, cores, seed), report, problem, wanted)


def count_with(
    settings: Settings, report: Report, problem: Problem, wanted: Collection[str]
) -> None:
    if problem.shown is not None:
        raise InputError("the search engine cannot project; use the BDD engine, or --no-project")
    missing, timer, bound = set(wanted), Timer(settings.recorder), 0

    def found(name: str, value: int | None) -> None:
        if value is not None and name in missing:
            missing.remove(name)
            report(name, value)

    report("progress", "searching")
    with timer.doing(DECODE.name):
        decoded = decode(problem) if settings.techniques.allows(DECODE) else None
    if decoded and decoded.one_hot:
        for figures in count_colourings(settings, decoded.graph, True, Z):
            if figures.z is not None and missing:
                report("rigid", figures.z > 0)
                for name in wanted:
                    found(name, figures.z)
    needed = Invariant(0)
    for name, figure in (("clusters", CLUSTERS), ("z_minus_one", Z)):
        if name in missing:
            needed |= figure
    if needed:
        if decoded or problem.is_graph:
            updates = count_colourings(
                settings, decoded.graph if decoded else problem, False, needed
            )
        else:
            with timer.doing("encode"):
                counter = FormulaCounter(settings, encode(problem, exact=False))
            if counter.prove_rigid():
                report("rigid", True)
            updates = counter.count(needed)
        for figures in updates:
            found("z_minus_one", figures.z)
            found("clusters", figures.clusters)
            if figures.clusters == 0:
                found("solutions", 0)
            if "clusters" in missing and figures.at_least > bound:
                bound = figures.at_least
                report("clusters_at_least", bound)
    if "solutions" in missing:
        report("progress", "counting solutions")
        for figures in count_solutions(settings, problem):
            found("solutions", figures.z)


def count_solutions(settings: Settings, problem: Problem) -> Iterator[Figures]:
    """With every variable barred, Z(-1) is the number of solutions."""
    if problem.is_graph:
        return count_colourings(settings, problem, True, Z)
    with Timer(settings.recorder).doing("encode"):
        counter = FormulaCounter(settings, encode(problem, exact=True))
    return counter.count(Z)
