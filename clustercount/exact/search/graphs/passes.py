"""The simplifications of a colouring problem, and what each keeps. A new one is a line here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import (
    CLUSTERS,
    HOLES,
    POINTS,
    SOLUTIONS,
    Invariant,
    Technique,
    Z,
)
from clustercount.problem.graphs import Graph, fold, peel, prune_leaves
from clustercount.results.statistics import Effort


@dataclass(frozen=True)
class GraphPass(Technique):
    """`run(graph, colors)` gives the vertices to delete, in order.

    One that keeps SOLUTIONS does so up to a factor: see `Reduced.solutions_factor`. One that
    keeps POINTS must let each vertex come back with any colour that its neighbours leave.
    """

    run: Callable[[Graph, int], NDArray[np.int32]]


GRAPH_PASSES = (
    GraphPass("fold", CLUSTERS | Z | HOLES | POINTS, lambda graph, _: fold(graph)),
    GraphPass("peel", CLUSTERS | POINTS, peel),
    GraphPass("leaves", SOLUTIONS | POINTS, lambda graph, _: prune_leaves(graph)),
)


class Reduced:
    """The `core` that is left of a graph by the passes that keep `keeping`, less lone vertices."""

    def __init__(self, settings: Settings, graph: Graph, colors: int, keeping: Invariant) -> None:
        self.whole = self.core = Graph(np.arange(len(graph)), graph.edges)
        self.colors = colors
        self.deleted = np.zeros(0, np.int32)  # in order
        passes = [each for each in GRAPH_PASSES if settings.techniques.allows(each, keeping)]
        timer, turn, idle = Timer(settings.recorder), 0, 0
        while idle < len(passes) and len(self.core):
            each = passes[turn % len(passes)]
            with timer.doing(each.name):
                deleted = each.run(self.core, colors)
                self._delete(deleted)
            settings.recorder.add(Effort(each.name, variables_removed=len(deleted)))
            turn += 1
            idle = 1 if len(deleted) else idle + 1
        self._delete(np.flatnonzero(self.core.degrees == 0))

    def _delete(self, vertices: NDArray[np.integer]) -> None:
        if len(vertices):
            self.deleted = np.append(self.deleted, self.core.vertices[vertices].astype(np.int32))
            self.core = self.core.without(vertices)

    def solutions_factor(self) -> int:
        """A leaf has all colours but one, and a lone vertex all."""
        leaves = len(self.whole.edges) - len(self.core.edges)
        return int((self.colors - 1) ** leaves * self.colors ** (len(self.deleted) - leaves))
