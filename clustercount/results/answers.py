"""The answers to the questions that look inside the clusters, in the user's names and values."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

Assignment = dict[Hashable, Hashable]
Table = Mapping[Hashable, Mapping[frozenset[Hashable], Fraction | float]]

EXACT_METHODS = ("solutions", "clusters", "z", "covers")
ESTIMATED_METHODS = ("bp", "bp-1", "sp")


@dataclass(frozen=True)
class Marginals:
    """`marginals[name][values]` is the probability of a set of values; a missing set has 0.

    The status of an exact method is "ok", "unsatisfiable", or "undefined" where Z(-1) is 0, and
    only the first has marginals. That of an estimate is as in `Estimate`.
    """

    method: str
    status: str
    marginals: Table | None = field(repr=False)
    # What an exact method averages over: the number of solutions, clusters or covers, or Z(-1).
    total: int | None = field(default=None, repr=False)
    seconds: float = 0
    notes: tuple[str, ...] = ()

    @property
    def exact(self) -> bool:
        return self.method in EXACT_METHODS

    @property
    def covers(self) -> int | None:
        return self.total if self.method == "covers" else None


@dataclass(frozen=True)
class Compiled:
    output: str
    nodes: int  # the decisions in the file
    # What the file calls each of its Booleans, and the (name, value) that it stands for.
    legend: list[tuple[str, Hashable, Hashable]] = field(repr=False)
    seconds: float = 0
