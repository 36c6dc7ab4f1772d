"""The figures of a projection: those of its plain part, times those of its lone diagrams."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from clustercount._native.diagrams import Bdd, Linkage, z_of
from clustercount.exact.compiled import OutOfPatience, product
from clustercount.exact.search.count import Reporter, count_clusters, count_solutions, count_with
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.product import multiply
from clustercount.exact.search.projection.pacing import paced
from clustercount.exact.search.projection.project import Projection, Projector
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import CLUSTERS, Invariant, Z
from clustercount.problem import Problem
from clustercount.results.events import Activity, AtMost, Emit, Event, Figure, Rigid, ignore

WORK_ON_WHOLE = 250_000  # microseconds


def count_projected(
    settings: Settings, emit: Emit, problem: Problem, wanted: Collection[Figure], statistics: bool
) -> None:
    reporter = Reporter(settings, emit, wanted, statistics)
    emit(Activity("projecting"))
    projector = Projector(settings, problem)
    if projector.pending and Figure.CLUSTERS in wanted:
        # Each cluster's projection is connected, so there are no more than in the whole problem.
        most = _clusters_of_whole(settings, projector.problem)
        if most in (0, 1):
            reporter.report_clusters(Figures(most, None if most else 0))
        elif most is not None:
            emit(AtMost(most))
        if not reporter.missing:
            return
    projection = projector.finish()
    if not projection.entangled and not projection.alone:
        count_with(settings, emit, projection.plain, reporter.missing, statistics)
        return
    emit(Activity("searching"))
    in_diagrams = product(each.bdd.count_solutions() for each in projection.alone)
    if not projection.entangled and not projection.plain.constraint_count:
        reporter.report({Figure.SOLUTIONS: in_diagrams * product(projection.plain.sizes.tolist())})
    if needed := reporter.invariants():
        for figures in _count_clusters(emit, projection, needed):
            reporter.report_clusters(figures)
    if Figure.SOLUTIONS in reporter.missing:
        emit(Activity("counting solutions"))
        for figures in count_solutions(settings, projection.exact):
            reporter.report({Figure.SOLUTIONS: figures.times(in_diagrams).z})


def _clusters_of_whole(settings: Settings, problem: Problem) -> int | None:
    """If they are soon counted."""
    unwatched = Settings(settings.techniques, settings.memory, settings.cores, settings.seed)
    impatient = replace(unwatched, recorder=settings.recorder).with_patience(WORK_ON_WHOLE)
    with suppress(OutOfPatience, MemoryError):
        for figures in count_clusters(impatient, ignore, replace(problem, shown=None), CLUSTERS):
            if figures.clusters is not None:
                return figures.clusters
    return None


def _count_clusters(emit: Emit, projection: Projection, wanted: Invariant) -> Iterator[Figures]:
    settings, loose = projection.settings, projection.loose
    factors: list[Bdd | Problem] = [loose, *(each.bdd for each in projection.alone)]
    may_flip = set(factors)

    def note_rigid(factor: Bdd | Problem) -> None:
        may_flip.discard(factor)
        if not may_flip:
            emit(Rigid())

    def count(factor: Bdd | Problem, missing: Invariant, patient: bool) -> Iterator[Figures]:
        if isinstance(factor, Problem):

            def hear(event: Event) -> None:
                if isinstance(event, Rigid):
                    note_rigid(factor)

            yield from count_clusters(settings, hear, factor, missing)
            return
        for figures in _count_diagram(settings, factor, missing, patient):
            if figures.clusters == factor.count_solutions():
                note_rigid(factor)
            yield figures

    return multiply(factors, count, wanted, patient=True)


def linkage_of(settings: Settings, bdd: Bdd) -> Linkage:
    def link(memory: int, timer: Timer) -> Linkage:
        with timer.doing("gluing"):
            return Linkage(bdd, np.ones(len(bdd.order), np.uint8), 1, memory, timer)

    return paced(settings, len(bdd.order), link)


def _count_diagram(
    settings: Settings, bdd: Bdd, wanted: Invariant, patient: bool
) -> Iterator[Figures]:
    """The clusters come first, since they need only pairs of nodes, and Z(-1) any set of them."""

    def find_z(memory: int, timer: Timer) -> int:
        with timer.doing("boxes"):
            return z_of(bdd, memory, timer)

    clusters = None
    if CLUSTERS in wanted:
        with suppress(MemoryError):
            clusters = linkage_of(settings, bdd).clusters
            yield Figures(clusters)
    if Z in wanted and (patient or clusters is None):
        yield Figures(clusters, paced(settings, len(bdd.order), find_z))
    if CLUSTERS in wanted and clusters is None:
        raise MemoryError
