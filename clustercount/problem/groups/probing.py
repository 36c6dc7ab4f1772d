"""Which variables a true one makes false, by unit propagation."""

from collections.abc import Iterable

from pysat.solvers import Solver

from clustercount.problem.clauses import Clauses

_LITERALS_FOR_EACH = 30  # propagated, for each literal of the formula
_LITERALS_AT_LEAST = 10**7


class Prober:
    """Probes until its budget is spent, and then finds nothing more. Variables count from 1."""

    def __init__(self, clauses: Clauses, units: Iterable[int]) -> None:
        """Of the unit clauses, only `units` apply: a variable that is fixed tells nothing."""
        self._solver = Solver("glucose4", bootstrap_with=clauses.select(clauses.widths > 1))
        self._solver.append_formula([[unit] for unit in units])
        self._variables = self._solver.nof_vars()
        self._budget = _LITERALS_AT_LEAST + _LITERALS_FOR_EACH * len(clauses.literals)

    def falsified(self, variable: int) -> set[int]:
        if self._budget < 0 or variable > self._variables:
            return set()
        _, implied = self._solver.propagate([variable])
        self._budget -= len(implied)
        return {-literal for literal in implied if literal < 0} - {variable}
