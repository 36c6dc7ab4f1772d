"""The clusters of a piece, as a `Part`. `cpp/shapes/` does the work."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from clustercount._native.search import Census, Goal, Trace
from clustercount.exact.compiled import (
    MOMENTS,
    Point,
    Points,
    Shape,
    SizeSummary,
    Tallies,
    completed,
)
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.shapes.pieces import Piece
from clustercount.exact.search.shapes.tracing import traced
from clustercount.exact.search.statistics import Timer


def part_of(settings: Settings, piece: Piece) -> "SearchPart | None":
    """None if the piece has no solution."""
    owners = piece.for_each_boolean(piece.cells.owners)
    places = piece.for_each_boolean(np.arange(len(piece.cells.owners)))

    def glue(trace: Trace, memory: int, timer: Timer) -> Census:
        return Census(trace, piece.roles, owners, places, memory, timer)

    census = traced(settings, piece, Goal.SHAPES, glue)
    return None if census is None else SearchPart(piece, census)


class SearchPart:
    def __init__(self, piece: Piece, census: Census) -> None:
        self.piece, self.census = piece, census
        self.variables, self.clusters = piece.variables, census.clusters()

    @property
    def solutions(self) -> int:
        return self.census.size(self.census.whole())

    @property
    def z_minus_one(self) -> int:
        return self.census.z(self.census.whole())

    def sizes(self, most_bars: int) -> Counter[int] | SizeSummary:
        census = self.census
        if (bars := census.sizes(most_bars)) is not None:
            return Counter(dict(bars))
        return SizeSummary(list(map(census.moment, range(MOMENTS))), census.size(census.smallest()))

    def frozen_counts(self) -> Counter[int]:
        return Counter(dict(self.census.frozen_counts()))

    def tallies(self) -> Tallies:
        frozen, value_sets = self.census.tallies()
        tallies: Tallies = defaultdict(Counter)
        box: dict[int, int] = defaultdict(int)
        cell_of = {}
        for owner, value, boolean, sign in self.piece.cells.rows():
            tallies[owner][1 << value] = frozen[2 * boolean + (not sign)]
            box[owner] |= 1 << value
            cell_of[boolean] = owner, 1 << value
        for booleans, clusters in value_sets:
            owner, _ = cell_of[booleans[0]]
            tallies[owner][sum(cell_of[boolean][1] for boolean in booleans)] += clusters
        return completed(tallies, box, self.clusters)

    def ranked(self, rank: int) -> int:
        return self.census.ranked(rank)

    def shape(self, cluster: int) -> Shape:
        taken = self.piece.cells.where(self.piece.taken(self.census.least(cluster)))
        frozen = self.census.frozen(cluster)[taken.booleans].astype(np.bool_)
        return Shape(self.census.size(cluster), taken.values.astype(np.int32), frozen)

    def z_of(self, clusters: Sequence[int]) -> list[int]:
        return list(map(self.census.z, clusters))

    def locate(self, solution: Point) -> int:
        return self.census.locate(self.piece.model_of(solution))

    def solutions_at(self, cluster: int, indexes: Sequence[int]) -> Points:
        return self.piece.points_of(self.census.solutions_at(cluster, list(indexes)))
