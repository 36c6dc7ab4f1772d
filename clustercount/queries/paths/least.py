"""Models of least cost, by unsatisfiable cores: OLL (Morgado, Dodaro and Marques-Silva, 2014)."""

from collections.abc import Iterator

from clustercount.exact.compiled import Route
from clustercount.queries.paths.oracle import Oracle


class Minimiser:
    """The cost is a sum of counters. Clauses and counters may be added between calls.

    A counter is given by its bounds: literals which say that it is at most 0, at most 1, and so on.
    """

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self._bounds: dict[int, Iterator[int]] = {}  # each assumed bound, and those after it

    def add(self, bounds: Iterator[int]) -> None:
        if (bound := next(bounds, None)) is not None:
            self._bounds[bound] = bounds

    def solve(self) -> Route[bool]:
        """Leaves a model of least cost in the solver. False if there is no model."""
        while not (yield from self.oracle.solve(list(self._bounds))):
            core: list[int] | None = self.oracle.solver.get_core()
            if not core:
                return False
            # One of these bounds must give way, and any further one costs extra.
            for bound in core:
                self.add(self._bounds.pop(bound))
            self.add(self._at_most([-bound for bound in core]))
        return True

    def _at_most(self, literals: list[int]) -> Iterator[int]:
        for most in range(1, len(literals)):
            yield self.oracle.at_most(literals, most)
