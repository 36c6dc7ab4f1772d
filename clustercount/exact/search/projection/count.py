"""The figures of a projection: those of its plain part, times those of its lone diagrams."""

import math
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from clustercount._native.diagrams import Bdd, Linkage, z_of
from clustercount.exact.compiled import OutOfPatience, Pace, product
from clustercount.exact.search.count import Reporter, count_clusters, count_solutions, count_with
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.product import multiply
from clustercount.exact.search.projection.pacing import Sideline, paced
from clustercount.exact.search.projection.project import Projection, Projector
from clustercount.exact.search.projection.whole import count_by_whole
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import CLUSTERS, Invariant, Z
from clustercount.problem import Problem
from clustercount.results.events import Activity, AtMost, Emit, Event, Figure, Rigid

SHARE_OF_WHOLE = 0.5  # of the work on compiling


def count_projected(
    settings: Settings, emit: Emit, problem: Problem, wanted: Collection[Figure], statistics: bool
) -> None:
    reporter = Reporter(settings, emit, wanted, statistics)
    emit(Activity("projecting"))
    projector = Projector(settings, problem)
    if projector.pending and Figure.CLUSTERS in wanted:
        _finish_beside_whole(projector, reporter)
    if not reporter.missing:
        return
    projection = projector.finish(settings)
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


def _finish_beside_whole(projector: Projector, reporter: Reporter) -> None:
    """Until the projection is compiled, or the whole problem has given all that is wanted."""
    settings, problem = projector.settings, projector.lightened

    def by_whole(pace: Pace) -> int | None:
        # The background would take these clusters for the user's.
        own = replace(settings, pace=pace, background=None, memory=settings.memory // 3)
        return count_by_whole(own, problem, lambda most: reporter.emit(AtMost(most)))

    def give_turn(work: float) -> None:
        if (clusters := whole.advance(SHARE_OF_WHOLE * work)) is not None:
            reporter.report_clusters(Figures(clusters, None if clusters else 0))
        if not reporter.missing:
            raise OutOfPatience

    with closing(Sideline(int(problem.sizes.sum()), by_whole)) as whole, suppress(OutOfPatience):
        give_turn(1)
        try:
            projector.finish(settings.also_pacing(give_turn))
        except MemoryError:
            give_turn(math.inf)
            raise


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
