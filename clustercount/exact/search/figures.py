"""What is known of a count. A count is a generator of these, and each says more than the last."""

from collections.abc import Callable
from dataclasses import dataclass

from clustercount.exact.search.techniques import CLUSTERS, Invariant, Z

_KNOWN = {
    (False, False): Invariant(0),
    (True, False): CLUSTERS,
    (False, True): Z,
    (True, True): CLUSTERS | Z,
}


@dataclass(frozen=True, slots=True)
class Figures:
    clusters: int | None = None
    z: int | None = None
    # Bounds on the clusters, while they are unknown.
    at_least: int = 0
    at_most: int | None = None

    @property
    def known(self) -> Invariant:
        return _KNOWN[self.clusters is not None, self.z is not None]

    @property
    def low(self) -> int:
        """A Z(-1) other than 0 shows that there is a solution."""
        return max(self.at_least, int(bool(self.z))) if self.clusters is None else self.clusters

    @property
    def high(self) -> int | None:
        return self.at_most if self.clusters is None else self.clusters

    def merged(self, other: "Figures") -> "Figures":
        """What the two say together of the same problem."""
        highs = [each for each in (self.at_most, other.at_most) if each is not None]
        return Figures(
            other.clusters if self.clusters is None else self.clusters,
            other.z if self.z is None else self.z,
            max(self.at_least, other.at_least),
            min(highs, default=None),
        )

    def mapped(self, function: Callable[[int], int]) -> "Figures":
        """The function must be increasing on the natural numbers, and leave 0 as it is."""
        return Figures(
            None if self.clusters is None else function(self.clusters),
            None if self.z is None else function(self.z),
            function(self.at_least),
            None if self.at_most is None else function(self.at_most),
        )

    def times(self, factor: int) -> "Figures":
        return self.mapped(lambda figure: figure * factor)

    def power(self, exponent: int) -> "Figures":
        return self.mapped(lambda figure: int(figure**exponent))

    def without_holes(self) -> "Figures":
        """For a problem whose clusters are proved to equal its Z(-1)."""
        return self if self.z is None else Figures(self.z, self.z)
