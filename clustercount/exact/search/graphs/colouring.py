"""Counts the colourings of a graph, component by component."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clustercount.exact.search.figures import Figures
from clustercount.exact.search.formula import FormulaCounter
from clustercount.exact.search.graphs.passes import Reduced
from clustercount.exact.search.graphs.pin import pinned
from clustercount.exact.search.product import multiply
from clustercount.exact.search.rivals.colouring import list_colourer
from clustercount.exact.search.rivals.race import raced
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import CLUSTERS, SOLUTIONS, THEOREMS, Invariant, Z
from clustercount.problem import Problem
from clustercount.problem.graphs import Graph, cycle_clusters


@dataclass(frozen=True)
class ColouringCounter:
    settings: Settings
    colors: int
    exact: bool = False  # count solutions, under the name of Z(-1)

    def count(self, graph: Graph, wanted: Invariant, patient: bool = True) -> Iterator[Figures]:
        reduced = Reduced(self.settings, graph, self.colors, SOLUTIONS if self.exact else wanted)
        factor = reduced.solutions_factor() if self.exact else 1
        pieces, background = equal_components(reduced.core), self.settings.background
        for figures in multiply(pieces, self.count_copies, wanted, patient, background):
            if Z in wanted:
                yield figures.times(factor)
            else:  # the core may have another Z(-1)
                yield replace(figures, z=None)

    def count_copies(
        self, copies: list[Graph], wanted: Invariant, patient: bool
    ) -> Iterator[Figures]:
        for figures in self.count_component(copies[0], wanted, patient):
            yield figures.power(len(copies))

    def count_component(self, graph: Graph, wanted: Invariant, patient: bool) -> Iterator[Figures]:
        theorems = self.settings.techniques.allows(THEOREMS) and self.colors == 3 and not self.exact
        if theorems and (graph.degrees == 2).all():
            frozen, moving = cycle_clusters(len(graph))
            yield Figures(clusters=frozen + moving, z=frozen)
            return
        known = Figures()
        if CLUSTERS in wanted:
            core = Reduced(self.settings, graph, self.colors, CLUSTERS).core
            if len(core) < len(graph):
                for known in self.count(core, CLUSTERS):
                    yield known
                wanted &= ~CLUSTERS
        if known.clusters == 0:
            yield Figures(0, 0)
        elif wanted:
            # Theorem 2 of Kroc, Sabharwal and Selman: a triangle is frozen in every cluster.
            z_is_exact = theorems and graph.has_triangle()
            rival = None
            if z_is_exact or wanted == Z:
                rival = list_colourer(self.settings, graph, self.colors, self.exact)

            def search(settings: Settings) -> Iterator[Figures]:
                pins = pinned(settings, graph, self.colors, self.exact)
                counter = FormulaCounter(settings, pins.encoding.formula)
                for figures in counter.count(wanted, patient, contractible=z_is_exact):
                    yield figures.times(pins.factor)

            for figures in raced(self.settings, rival, search):
                yield known.merged(figures.without_holes() if z_is_exact else figures)


def equal_components(graph: Graph) -> list[list[Graph]]:
    """The components, those with the very same edges together, the smallest first."""
    groups: dict[bytes, list[Graph]] = {}
    for component in graph.split():
        groups.setdefault(component.edges.tobytes(), []).append(component)
    return sorted(groups.values(), key=lambda copies: len(copies[0].edges))


def count_colourings(
    settings: Settings, problem: Problem, exact: bool, wanted: Invariant
) -> Iterator[Figures]:
    return ColouringCounter(settings, int(problem.sizes[0]), exact).count(Graph.of(problem), wanted)
