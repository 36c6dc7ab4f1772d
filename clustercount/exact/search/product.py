"""Multiplies the figures of independent pieces, and passes each on as soon as it is known."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod
from typing import TypeVar

from clustercount.exact.search.figures import Figures
from clustercount.exact.search.techniques import CLUSTERS, Invariant, Z

Piece = TypeVar("Piece")


def product_of(values: Iterable[int]) -> int:
    return int(prod(value**times for value, times in Counter(values).items()))


class Product:
    def __init__(self, size: int) -> None:
        self.size = size
        self.figures = Figures() if size else Figures(1, 1)
        # By position, for the factors that have one.
        self.clusters: dict[int, int] = {}
        self.z: dict[int, int] = {}
        self.at_least: dict[int, int] = {}

    def known_of(self, position: int) -> Invariant:
        return Figures(self.clusters.get(position), self.z.get(position)).known

    def lacks_one_factor(self, wanted: Invariant) -> bool:
        tables = {CLUSTERS: self.clusters, Z: self.z}
        return all(len(tables[figure]) == self.size - 1 for figure in wanted)

    def update(self, position: int, factor: Figures) -> None:
        clusters, z, at_least = self.figures.clusters, self.figures.z, self.figures.at_least
        if factor.clusters is not None:
            self.clusters[position] = factor.clusters
        if factor.z is not None:
            self.z[position] = factor.z
        if (bound := factor.clusters or factor.at_least) > self.at_least.get(position, 0):
            self.at_least[position] = bound
            if len(self.at_least) == self.size > len(self.clusters):
                at_least = product_of(self.at_least.values())
        if factor.clusters == 0:
            clusters = 0
        if clusters == 0 or factor.z == 0:
            z = 0
        if clusters is None and len(self.clusters) == self.size:
            clusters = product_of(self.clusters.values())
        if z is None and len(self.z) == self.size:
            z = product_of(self.z.values())
        self.figures = Figures(clusters, z, at_least)


def multiply(
    pieces: Sequence[Piece],
    count: Callable[[Piece, Invariant, bool], Iterator[Figures]],
    wanted: Invariant,
    patient: bool,
) -> Iterator[Figures]:
    """`count(piece, wanted, patient)` counts one piece.

    Unless patient, it may give up on the second figure when that takes much longer than the first.
    Such pieces wait for another round, so that one slow figure does not hold back the other.
    """
    product = Product(len(pieces))
    yield product.figures
    for second_round in (False, True) if patient else (False,):
        for position, piece in enumerate(pieces):
            still_open = wanted & ~product.figures.known
            if not still_open:
                return
            if missing := still_open & ~product.known_of(position):
                waits = second_round or (patient and product.lacks_one_factor(still_open))
                for figures in count(piece, missing, waits):
                    product.update(position, figures)
                    yield product.figures
