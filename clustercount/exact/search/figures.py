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
    at_least: int = 0  # a lower bound on the clusters, while they are unknown

    @property
    def known(self) -> Invariant:
        return _KNOWN[self.clusters is not None, self.z is not None]

    def merged(self, other: "Figures") -> "Figures":
        """What the two say together of the same problem."""
        return Figures(
            other.clusters if self.clusters is None else self.clusters,
            other.z if self.z is None else self.z,
            max(self.at_least, other.at_least),
        )

    def mapped(self, function: Callable[[int], int]) -> "Figures":
        """The function must be increasing on the natural numbers, and leave 0 as it is."""
        return Figures(
            None if self.clusters is None else function(self.clusters),
            None if self.z is None else function(self.z),
            function(self.at_least),
        )

    def times(self, factor: int) -> "Figures":
        return self.mapped(lambda figure: figure * factor)

    def power(self, exponent: int) -> "Figures":
        return self.mapped(lambda figure: int(figure**exponent))

    def without_holes(self) -> "Figures":
        """For a problem whose clusters are proved to equal its Z(-1)."""
        return self if self.z is None else Figures(self.z, self.z)
