"""A box that a solution's cluster cannot leave, found with a SAT solver and no diagram.

Start from the solution alone, and add every value that a single change can reach from any solution
in the box. Once there is none, a solution outside the box is in another cluster.
"""

import random

from clustercount.exact.bdd.formula import Box, Formula, Point, is_single, values_in
from clustercount.exact.bdd.oracle import Oracle
from clustercount.exact.bdd.paths.moves import Moves
from clustercount.exact.bdd.portfolio import Route

IDLE_SWEEPS = 3


class Encloser:
    def __init__(self, formula: Formula, oracle: Oracle) -> None:
        self.formula = formula
        self.oracle = oracle
        self.moves = Moves(formula)
        self._rng = random.Random(0)
        self._switches: dict[tuple[int, int], int] = {}

    def enclose(self, solution: Point, most_thawed: float = 1) -> Route[Box]:
        """Once more than that share of the variables can change, settle for the whole box."""
        formula, shown = self.formula, self.formula.shown
        box = formula.box | {variable: 1 << solution[variable] for variable in shown}
        if not formula.hidden:
            self._widen(box, dict(solution))
        before, stride = None, len(shown) // 10 + 1
        while box != before:
            before = dict(box)
            for place, variable in enumerate(shown):
                if most_thawed < 1 and not place % stride and _thawed(box, shown) > most_thawed:
                    return formula.box
                for value in values_in(formula.box[variable] & ~box[variable]):
                    yield self.moves.work()
                    if (yield from self._reachable(box, variable, value)):
                        box[variable] |= 1 << value
                        if not formula.hidden:
                            self._widen(box, self.oracle.point() | {variable: value})
        return box

    def _widen(self, box: Box, solution: Point) -> None:
        """Walk about from a solution for as long as that meets new values, which saves calls."""
        idle = 0
        while idle < IDLE_SWEEPS:
            idle += 1
            for variable in box:
                options = self.moves.options(solution, variable)
                if options & ~box[variable]:
                    box[variable] |= options
                    idle = 0
                if not is_single(options):
                    solution[variable] = self._rng.choice(list(values_in(options)))

    def _reachable(self, box: Box, variable: int, value: int) -> Route[bool]:
        if box[variable] >> value & 1 or () in self.moves.condition(box, variable, value).clauses:
            return False
        oracle = self.oracle
        if self.formula.hidden:
            # Hidden variables may change along, so any solution with the new value has to count.
            return (yield from oracle.decide(oracle.inside(box | {variable: 1 << value})))
        if (variable, value) not in self._switches:
            switch = self._switches[variable, value] = next(oracle.fresh)
            oracle.add(self.moves.condition(dict(self.formula.box), variable, value), switch)
        return (yield from oracle.decide([*oracle.inside(box), self._switches[variable, value]]))


def _thawed(box: Box, shown: list[int]) -> float:
    return sum(not is_single(box[variable]) for variable in shown) / len(shown)
