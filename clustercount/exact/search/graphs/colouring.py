"""Counts the colourings of a graph, component by component."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from math import perm

from clustercount._native.search import Formula
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.formula import count_formula
from clustercount.exact.search.graphs import graph as graphs
from clustercount.exact.search.graphs import winding
from clustercount.exact.search.graphs.graph import Edges, Graph
from clustercount.exact.search.graphs.pin import frozen_members, large_cliques
from clustercount.exact.search.product import CLUSTERS, Found, Z, as_both, multiply
from clustercount.exact.search.settings import Settings
from clustercount.problem import AllDifferent, Problem


@dataclass(frozen=True)
class Colouring:
    settings: Settings
    colors: int
    exact: bool = False  # count solutions, under the name of Z(-1)

    def count(
        self, graph: Graph, wanted: Collection[str], found: Found, patient: bool = True
    ) -> None:
        """Isolated vertices are left out. The graph is used up."""
        if self.settings.techniques.fold and not self.exact:
            graphs.fold(graph)
        kinds = sorted(Counter(graphs.components(graph)).items(), key=lambda kind: len(kind[0]))
        multiply(kinds, self.count_copies, wanted, found, patient)

    def count_copies(
        self, kind: tuple[Edges, int], wanted: Collection[str], found: Found, patient: bool
    ) -> None:
        edges, copies = kind
        self.count_component(edges, wanted, lambda name, value: found(name, value**copies), patient)

    def count_component(
        self, edges: Edges, wanted: Collection[str], found: Found, patient: bool
    ) -> None:
        techniques, graph = self.settings.techniques, graphs.of_edges(edges)
        theorems = techniques.theorems and self.colors == 3 and not self.exact
        if theorems and winding.is_cycle(graph):
            clusters, z = winding.clusters_and_z(len(graph))
            found(CLUSTERS, clusters)
            found(Z, z)
            return
        if CLUSTERS in wanted and techniques.peel:
            core = graphs.of_edges(edges)
            graphs.peel(core, self.colors)
            if len(core) < len(graph):
                self.count(core, [CLUSTERS], found)
                wanted = set(wanted) - {CLUSTERS}
        if not wanted:
            return
        formula, factor = self.pinned(edges, graph)

        def scaled(name: str, value: int) -> None:
            found(name, factor * value)

        # Theorem 2 of Kroc, Sabharwal and Selman: a triangle is frozen in every cluster.
        if theorems and graphs.has_triangle(graph):
            count_formula(self.settings, formula, [Z], as_both(scaled), patient)
        else:
            count_formula(self.settings, formula, wanted, scaled, patient)

    def pinned(self, edges: Edges, graph: Graph) -> tuple[Formula, int]:
        """A formula, and the factor by which its figures fall short of the component's."""
        problem = graphs.as_problem(edges, self.colors)
        if not self.settings.techniques.pin:
            return encode(problem, self.exact), 1
        cliques = large_cliques(graph)
        frozen = frozen_members(graph, self.colors, cliques)
        if frozen is None:
            return encode(problem, self.exact, {0: []}), 1
        pins = cliques[0] if self.exact else frozen
        keys = (tuple(range(self.colors)),) * self.colors
        implied = [AllDifferent(tuple(each), keys) for each in cliques if len(each) == self.colors]
        allowed = {vertex: [color] for color, vertex in enumerate(pins)}
        formula = encode(replace(problem, constraints=tuple(implied)), self.exact, allowed)
        return formula, perm(self.colors, len(pins))


def count_colourings(
    settings: Settings, problem: Problem, exact: bool, wanted: Collection[str], found: Found
) -> None:
    colors = int(problem.sizes[0])
    graph = graphs.of_edges(tuple(map(tuple, problem.edges.tolist())))
    factor = 1
    if exact:
        leaves = graphs.prune_leaves(graph)
        isolated = problem.variables - leaves - sum(map(bool, graph.values()))
        factor = (colors - 1) ** leaves * colors**isolated
    Colouring(settings, colors, exact).count(
        graph, wanted, lambda name, value: found(name, factor * value)
    )
