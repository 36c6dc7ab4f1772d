"""A cluster of a node in three integers, which are cheap to extend and to merge."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from clustercount.exact.bdd.formula import Box, least_in
from clustercount.exact.bdd.nodes import Gaps
from clustercount.exact.bdd.shapes.part import Extent


class Summary(NamedTuple):
    """It speaks of the variables from the node's level down. Those skipped leave only zero bits."""

    size: int
    missing: int  # a bit for each value that the cluster never takes
    least: int  # its least solution, as digits in the order of the problem's variables

    @property
    def rank(self) -> tuple[int, int]:
        return -self.size, self.least


POINT = Summary(1, 0, 0)


def union(pieces: Iterable[Summary]) -> Summary:
    size, missing, least = 0, -1, -1
    for piece in pieces:
        size += piece.size
        missing &= piece.missing
        least = piece.least if least < 0 else min(least, piece.least)
    return Summary(size, missing, least)


class Layout:
    """Where each level's bits lie in a summary."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.gaps = Gaps(box)
        self.masks = list(box.values())
        # A spare bit above each variable's values lets one addition test them all.
        self.shifts = list(accumulate((mask.bit_length() + 1 for mask in self.masks), initial=0))
        self.lowest = self._packed(1 for _ in self.masks)
        self.filled = self._packed((1 << mask.bit_length()) - 1 for mask in self.masks)
        self.everything = self._packed(self.masks)
        self.digit_bits = max(self.masks, default=1).bit_length().bit_length()
        places = {v: k * self.digit_bits for k, v in enumerate(sorted(box, reverse=True))}
        self.places = [places[variable] for variable in box]

    def _packed(self, fields: Iterable[int]) -> int:
        return sum(field << shift for field, shift in zip(fields, self.shifts, strict=False))

    def extended(self, summary: Summary, level: int, values: int, below: int) -> Summary:
        """A summary at the level `below`, reached from a higher one by some values."""
        mask = self.masks[level]
        return Summary(
            summary.size * values.bit_count() * self.gaps.ways(level + 1, below),
            summary.missing | (mask ^ values) << self.shifts[level],
            summary.least | (least_in(values) - least_in(mask)) << self.places[level],
        )

    def frozen(self, missing: int) -> int:
        """How many variables of the box have just one value left."""
        taken = self.everything ^ missing
        without_least_value = taken & (taken - self.lowest)
        # Adding all ones carries into a variable's spare bit exactly if it has a value left.
        with_second_value = (without_least_value + self.filled) & ~self.filled
        return len(self.masks) - with_second_value.bit_count()

    def values(self, missing: int) -> Box:
        fields = zip(self.box.items(), self.shifts, strict=False)
        return {variable: mask & ~(missing >> shift) for (variable, mask), shift in fields}

    def extent(self, summary: Summary, level: int) -> Extent:
        digit = (1 << self.digit_bits) - 1
        least = {
            variable: least_in(mask) + (summary.least >> place & digit)
            for (variable, mask), place in zip(self.box.items(), self.places, strict=True)
        }
        return Extent(summary.size * self.gaps.ways(0, level), self.values(summary.missing), least)
