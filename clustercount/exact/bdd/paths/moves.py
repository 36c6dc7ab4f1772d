"""Single changes to a solution, in a formula without hidden variables."""

from clustercount.exact.bdd.formula import Box, Formula, Point, is_single, values_in


class Moves:
    def __init__(self, formula: Formula) -> None:
        self.box = formula.box
        self.clauses, self.rules = formula.occurrences()
        self._work = 0

    def work(self) -> int:
        """The work since this was last asked."""
        work, self._work = self._work, 0
        return work

    def options(self, point: Point, variable: int) -> int:
        """The values that a variable of a solution can take while the others stay."""
        allowed, current = self.box[variable], point[variable]
        self._work += 3
        for clause in self.clauses[variable]:
            own = 0
            for other, mask in clause:
                if other == variable:
                    own = mask
                elif mask >> point[other] & 1:
                    break
            else:
                allowed &= own
                if is_single(allowed):
                    return allowed
        for rule in self.rules[variable]:
            self._work += len(rule.scope) * allowed.bit_count()
            for value in values_in(allowed ^ 1 << current):
                point[variable] = value
                allowed ^= (not rule.allows(point)) << value
            point[variable] = current
        return allowed

    def neighbours(self, variable: int) -> set[int]:
        """The variables that share a constraint with this one."""
        found = {other for clause in self.clauses[variable] for other, _ in clause}
        return found.union(*(rule.scope for rule in self.rules[variable]))

    def condition(self, box: Box, variable: int, value: int) -> Formula:
        """What the other variables in a box must satisfy for this one to take a value."""
        around = Formula(self.box, self.clauses[variable], self.rules[variable])
        self._work += 10 + around.size
        before, box[variable] = box[variable], 1 << value
        condition = around.within(box)
        box[variable] = before
        return condition
