"""A formula in a SAT solver: solutions inside a box, and the backbone."""

from collections.abc import Iterable
from itertools import combinations, count

from pysat.solvers import Solver

from clustercount.exact.bdd.formula import (
    TRUE,
    Box,
    Clause,
    Formula,
    Point,
    Rule,
    is_single,
    values_in,
)
from clustercount.exact.bdd.portfolio import Route

MOST_VALUES_IN_PAIRS = 8
CONFLICTS_PER_TURN = 5_000


class Oracle:
    """`takes[variable][value]` is the solver's literal for "the variable has this value"."""

    def __init__(self, formula: Formula) -> None:
        self.box = formula.box
        self.solver = Solver(name="glucose4")
        self.fresh = count(1)
        self.takes = {v: self._declare(list(values_in(mask))) for v, mask in self.box.items()}
        self.add(formula)
        self._charged = 0.0
        self._overhead = 2.0 * formula.size

    def _declare(self, values: list[int]) -> dict[int, int]:
        if len(values) == 2:
            literal = next(self.fresh)
            self.solver.add_clause([literal, -literal])  # so that every model mentions it
            return {values[0]: -literal, values[1]: literal}
        literals = [next(self.fresh) for _ in values]
        self.solver.add_clause(literals)
        rivals = literals
        while len(rivals) > MOST_VALUES_IN_PAIRS:
            elsewhere = next(self.fresh)
            self._at_most_one([*rivals[-3:], elsewhere])
            rivals = [*rivals[:-3], -elsewhere]
        self._at_most_one(rivals)
        return dict(zip(values, literals, strict=True))

    def _at_most_one(self, literals: list[int]) -> None:
        for first, second in combinations(literals, 2):
            self.solver.add_clause([-first, -second])

    def _any_of(self, clause: Clause) -> list[int]:
        literals = []
        for variable, mask in clause:
            takes, excluded = self.takes[variable], self.box[variable] & ~mask
            if excluded and is_single(excluded):
                literals.append(-takes[excluded.bit_length() - 1])
            else:
                literals += [takes[value] for value in values_in(mask)]
        return literals

    def _add_rule(self, rule: Rule, unless: list[int]) -> None:
        reached = [0, 0, *(next(self.fresh) for _ in rule.decisions)]
        self.solver.add_clause([*unless, reached[-1]])
        for here, (variable, branches) in zip(reached[2:], rule.decisions, strict=True):
            allowed = sum(mask for mask, _ in branches)
            if allowed != self.box[variable]:
                self.solver.add_clause([-here, *self._any_of(((variable, allowed),))])
            if all(child != TRUE for _, child in branches):
                self.solver.add_clause([-here, *(reached[child] for _, child in branches)])
            for mask, child in branches:
                for value in values_in(mask) if child != TRUE else ():
                    self.solver.add_clause([-here, -self.takes[variable][value], reached[child]])

    def add(self, formula: Formula, switch: int | None = None) -> None:
        """Add constraints for good, or for the calls that assume `switch`."""
        unless = [] if switch is None else [-switch]
        for clause in formula.clauses:
            self.solver.add_clause(unless + self._any_of(clause))
        for rule in formula.rules:
            self._add_rule(rule, unless)

    def exclude(self, box: Box, switch: int | None = None) -> None:
        """Forbid the points of a box."""
        outside = tuple((v, self.box[v] ^ mask) for v, mask in box.items() if mask != self.box[v])
        self.add(Formula(self.box, [outside]), switch)

    def inside(self, box: Box) -> list[int]:
        """The assumptions that confine a call to a box."""
        return [
            -self.takes[variable][value]
            for variable, mask in box.items()
            if mask != self.box[variable]
            for value in values_in(self.box[variable] & ~mask)
        ]

    def work(self) -> float:
        """The work since this was last asked."""
        before, self._charged = self._charged, self._all_work()
        return self._charged - before

    def _all_work(self) -> float:
        stats = self.solver.accum_stats()
        return float(10 * stats["conflicts"] + stats["propagations"] / 5 + self._overhead)

    def attempt(self, assumptions: list[int]) -> bool | None:
        """Is there a solution? None if one turn's conflicts did not settle it."""
        self._overhead += 10 + len(self.takes) / 2
        self.solver.conf_budget(CONFLICTS_PER_TURN)
        answer: bool | None = self.solver.solve_limited(assumptions)
        return answer

    def decide(self, assumptions: Iterable[int] = ()) -> Route[bool]:
        assumptions = list(assumptions)
        while (answer := self.attempt(assumptions)) is None:
            yield self.work()
        yield self.work()
        return answer

    def point(self) -> Point:
        """The solution that the last call found."""
        model = self.solver.get_model()
        return {
            variable: value
            for variable, takes in self.takes.items()
            for value, literal in takes.items()
            if model[abs(literal) - 1] == literal
        }

    def backbone(self, box: Box, most_work: float) -> Box | None:
        """The box less the values that no solution in it takes; None if it has no solution.

        Values that are not settled within so much work stay.
        """
        assumptions, box = self.inside(box), dict(box)
        unseen = {
            self.takes[variable][value]: (variable, value)
            for variable, mask in box.items()
            if not is_single(mask)
            for value in values_in(mask)
        }
        trial: list[int] = []  # first any solution, then one with each value not yet seen
        deadline = self._all_work() + most_work
        while self._all_work() < deadline:
            answer = self.attempt(assumptions + trial)
            if answer is None:
                continue
            if answer:
                for literal in unseen.keys() & self.solver.get_model():
                    del unseen[literal]
                self.solver.set_phases(list(unseen))
            elif trial:
                variable, value = unseen.pop(trial[0])
                box[variable] ^= 1 << value
            else:
                return None
            if not unseen:
                break
            trial = [next(reversed(unseen))]
        return box
