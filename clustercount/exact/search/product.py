"""Multiplies the figures of independent pieces, and passes each on as soon as it is known."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from clustercount.exact import compiled
from clustercount.exact.search.figures import Figures
from clustercount.exact.search.techniques import CLUSTERS, Invariant, Z

if TYPE_CHECKING:
    from clustercount.exact.search.background.background import Background

Piece = TypeVar("Piece")

PAUSE_PER_LOOK = 20  # the next look at all pieces waits so many times as long as the last one took


class Product:
    def __init__(self, size: int) -> None:
        self.size = size
        self.figures = Figures() if size else Figures(1, 1)
        # By position, for the factors that have one.
        self.clusters: dict[int, int] = {}
        self.z: dict[int, int] = {}
        self.bounded: dict[int, Figures] = {}  # where the clusters are unknown

    def known_of(self, position: int) -> Invariant:
        return Figures(self.clusters.get(position), self.z.get(position)).known

    def lacks_one_factor(self, wanted: Invariant) -> bool:
        tables = {CLUSTERS: self.clusters, Z: self.z}
        return all(len(tables[figure]) == self.size - 1 for figure in wanted)

    def update(self, position: int, factor: Figures) -> None:
        clusters, z = self.figures.clusters, self.figures.z
        if factor.clusters is not None:
            self.clusters[position] = factor.clusters
            self.bounded.pop(position, None)
        elif position not in self.clusters:
            self.bounded[position] = factor.merged(self.bounded.get(position, factor))
        if factor.z is not None:
            self.z[position] = factor.z
        if factor.clusters == 0:
            clusters = 0
        if clusters == 0 or factor.z == 0:
            z = 0
        if clusters is None and len(self.clusters) == self.size:
            clusters = compiled.product(self.clusters.values())
        if z is None and len(self.z) == self.size:
            z = compiled.product(self.z.values())
        self.figures = Figures(clusters, z, self.figures.at_least, self.figures.at_most)

    @property
    def can_be_bounded(self) -> bool:
        return len(self.clusters) + len(self.bounded) == self.size > len(self.clusters)

    def update_bounds(self) -> None:
        if not self.can_be_bounded:
            return
        counted, others = compiled.product(self.clusters.values()), self.bounded.values()
        highs = [each.at_most for each in others if each.at_most is not None]
        self.figures = replace(
            self.figures,
            at_least=counted * compiled.product(each.low for each in others),
            at_most=counted * compiled.product(highs) if len(highs) == len(others) else None,
        )


def multiply(
    pieces: Sequence[Piece],
    count: Callable[[Piece, Invariant, bool], Iterator[Figures]],
    wanted: Invariant,
    patient: bool,
    background: "Background | None" = None,
) -> Iterator[Figures]:
    """`count(piece, wanted, patient)` counts one piece.

    Unless patient, it may give up on the second figure when that takes much longer than the first.
    Such pieces wait for another round, so that one slow figure does not hold back the other.

    While a piece takes long, the counts of the later ones are begun for the background to work on.
    """
    product = Product(len(pieces))
    begun: dict[int, Iterator[Figures]] = {}
    next_look = 0.0

    def look_ahead(background: "Background", first: int) -> None:
        with background.looking_ahead():
            for later in range(first, len(pieces)):
                if later not in begun:
                    is_last = later == len(pieces) - 1
                    begun[later] = count(pieces[later], wanted, patient and is_last)
                product.update(later, next(begun[later], Figures()))

    if not pieces:
        yield product.figures
    for second_round in (False, True) if patient else (False,):
        for position, piece in enumerate(pieces):
            still_open = wanted & ~product.figures.known
            counts = begun.pop(position, None)
            if not (missing := still_open & ~product.known_of(position)):
                continue
            waits = second_round or (patient and product.lacks_one_factor(still_open))
            for figures in counts or count(piece, missing, waits):
                product.update(position, figures)
                looks = background and background.has_use_for_later_parts and not second_round
                if (looks or product.can_be_bounded) and (now := time.monotonic()) >= next_look:
                    if background and looks:
                        look_ahead(background, position + 1)
                    product.update_bounds()
                    next_look = now + PAUSE_PER_LOOK * (time.monotonic() - now)
                yield product.figures
                if wanted in product.figures.known:
                    return
