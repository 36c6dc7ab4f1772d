"""Numbers the clusters of a graph's colourings, or with `exact` the colourings themselves."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from clustercount._native.graphs import colour_deleted
from clustercount.exact.search.encoding.encoding import Values
from clustercount.exact.search.graphs.colouring import equal_components
from clustercount.exact.search.graphs.passes import Reduced
from clustercount.exact.search.graphs.pin import Pinned, pinned
from clustercount.exact.search.numbering.formula import number_formula
from clustercount.exact.search.numbering.numbered import (
    Independent,
    Mapped,
    MixedRadix,
    Numbered,
)
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import CLUSTERS, POINTS, SOLUTIONS, THEOREMS
from clustercount.problem import Problem
from clustercount.problem.graphs import Graph, cycle_clusters


def number_colourings(settings: Settings, problem: Problem, exact: bool) -> Numbered:
    colors, keeping = int(problem.sizes[0]), (SOLUTIONS if exact else CLUSTERS) | POINTS
    reduced = Reduced(settings, Graph.of(problem), colors, keeping)
    theorems = settings.techniques.allows(THEOREMS) and colors == 3 and not exact
    components: list[tuple[Values, Numbered]] = []
    for copies in equal_components(reduced.core):
        graph = copies[0]
        is_cycle = theorems and (graph.degrees == 2).all()
        numbered = Cycle(graph) if is_cycle else PinnedComponent(settings, graph, colors, exact)
        components += [(each.vertices, numbered) for each in copies]
    core = Independent(problem.variables, colors, components)
    if exact:
        return WithLeaves(core, reduced)

    def up(colourings: Values, rng: Generator) -> Values:
        """All ways to colour the deleted vertices lie in one cluster."""
        choices = rng.integers(1 << 62, size=(len(colourings), len(reduced.deleted)))
        return recoloured(reduced, colourings, choices)

    return Mapped(core, up, down=np.asarray)


def recoloured(reduced: Reduced, colourings: Values, choices: NDArray[np.int64]) -> Values:
    """Each deleted vertex takes the colour of a chosen rank among those that it can have."""
    rows = np.ascontiguousarray(colourings, np.int32)
    return colour_deleted(reduced.whole.neighbours, reduced.deleted, choices, reduced.colors, rows)


class WithLeaves(Numbered):
    """The colourings of a graph, from those of its core. Each is a cluster of its own here."""

    def __init__(self, core: Numbered, reduced: Reduced) -> None:
        self.core, self.reduced = core, reduced
        turn = np.full(len(reduced.whole), len(reduced.deleted))
        turn[reduced.deleted] = np.arange(len(reduced.deleted))
        # An edge costs a colour at the end that was deleted first.
        lost = np.bincount(turn[reduced.whole.edges].min(axis=1), minlength=len(reduced.deleted))
        self.choices = reduced.colors - lost[: len(reduced.deleted)]

    @cached_property
    def count(self) -> int:
        return self.core.count * self.reduced.solutions_factor()

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        radices = MixedRadix([self.core.count, *self.choices.tolist()])
        digits = [radices.digits(number) for number in numbers]
        choices = np.array([each[1:] for each in digits], np.int64)
        in_core = self.core.pick([each[0] for each in digits], rng)
        return recoloured(self.reduced, in_core, choices.reshape(len(numbers), len(self.choices)))

    def sample(self, samples: int, rng: Generator) -> Values:
        choices = rng.integers(self.choices, size=(samples, len(self.choices)))
        return recoloured(self.reduced, self.core.sample(samples, rng), choices)

    def locate(self, solution: Values) -> Hashable:
        return tuple(solution.tolist())


class PinnedComponent(Numbered):
    """A cluster is a choice of colours for the pinned vertices, and a cluster of the pinned graph.

    The choice stands for one renaming: the chosen colours first, then the others in their order.
    """

    def __init__(self, settings: Settings, graph: Graph, colors: int, exact: bool) -> None:
        self.settings, self.graph, self.colors, self.exact = settings, graph, colors, exact

    @cached_property
    def pins(self) -> Pinned:
        return pinned(self.settings, self.graph, self.colors, self.exact)

    @cached_property
    def inner(self) -> Numbered:
        encoding = self.pins.encoding
        return Mapped(number_formula(self.settings, encoding.formula), encoding.up, encoding.down)

    @cached_property
    def count(self) -> int:
        return self.pins.factor * self.inner.count

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        pairs = [divmod(number, self.pins.factor) for number in numbers]
        colourings = self.inner.pick([inner for inner, _ in pairs], rng).astype(np.int32)
        for colouring, (_, choice) in zip(colourings, pairs, strict=True):
            colouring[:] = self._renaming(self._numbered_choice(choice))[colouring]
        return colourings

    def locate(self, solution: Values) -> Hashable:
        return self._chosen(solution), self.inner.locate(self._renamed(solution))

    def together(self, first: Values, second: Values) -> bool:
        if self._chosen(first) != self._chosen(second):
            return False
        return self.inner.together(self._renamed(first), self._renamed(second))

    def _numbered_choice(self, number: int) -> list[int]:
        unused, chosen = list(range(self.colors)), []
        for _ in self.pins.vertices:
            number, rank = divmod(number, len(unused))
            chosen.append(unused.pop(rank))
        return chosen

    def _chosen(self, solution: Values) -> tuple[int, ...]:
        return tuple(solution[self.pins.vertices].tolist())

    def _renaming(self, chosen: Iterable[int]) -> Values:
        return np.array(list(dict.fromkeys([*chosen, *range(self.colors)])), np.int32)

    def _renamed(self, solution: Values) -> Values:
        return np.argsort(self._renaming(self._chosen(solution)))[solution]


class Cycle(Numbered):
    """The 3-colourings of a cycle, by how many edges step the colour up: see `cycle_clusters`."""

    def __init__(self, graph: Graph) -> None:
        self.length = len(graph)
        self.frozen, self.moving = cycle_clusters(self.length)
        self.around = [0, min(graph.neighbour_sets[0])]
        while len(self.around) < self.length:
            (following,) = graph.neighbour_sets[self.around[-1]] - {self.around[-2]}
            self.around.append(following)

    @property
    def count(self) -> int:
        return self.frozen + self.moving

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        return np.array([self._colouring(each, rng) for each in numbers]).reshape(-1, self.length)

    def _colouring(self, number: int, rng: Generator) -> Values:
        if number < self.frozen:
            start, ups = number % 3, self.length * (number // 3)
        else:  # the steps must add up to a multiple of 3
            fewest_ups = -self.length % 3 or 3
            start, ups = int(rng.integers(3)), fewest_ups + 3 * (number - self.frozen)
        steps = rng.permutation(np.repeat([1, -1], [ups, self.length - ups]))
        colouring = np.empty(self.length, np.int32)
        colouring[self.around] = (start + np.cumsum(steps) - steps[0]) % 3
        return colouring

    def locate(self, solution: Values) -> Hashable:
        colours = solution[self.around]
        ups = int(np.count_nonzero((np.roll(colours, -1) - colours) % 3 == 1))
        return ups, (None if 0 < ups < self.length else int(colours[0]))
