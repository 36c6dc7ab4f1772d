"""What a formula means, and the questions that are put to a SAT solver.

A *box* gives each variable 0, 1 or *, and * makes both of the variable's literals false. A box is
*inside* a formula when every clause has a true literal. So the clause (x, -x) forbids x = *, and is
called the *bar* on x. Setting a * to a value never leads outside.

A *point* is a box with no *, and a box with one * joins two points. The *clusters* are the
connected components of the points inside. *Z* is the sum of (-1)^(number of stars) over the boxes
inside. A variable in no clause changes neither figure, so a formula is just a set of clauses.
"""

from collections.abc import Collection, Iterable
from itertools import count

from pysat.solvers import Solver

Clause = frozenset[int]
Formula = set[Clause]


class Refused(Exception):
    """A step of the certificate does not hold."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


def variables_of(clauses: Iterable[Iterable[int]]) -> set[int]:
    return {abs(literal) for clause in clauses for literal in clause}


def bar(variable: int) -> Clause:
    return frozenset((variable, -variable))


class Boxes:
    """The boxes inside a growing formula: a Boolean for each literal, never both true."""

    def __init__(self, formula: Collection[Clause]) -> None:
        self.solver = Solver("glucose4")
        self.fresh = count(1).__next__
        self.booleans: dict[int, int] = {}
        self.known: Formula = set()
        for v in variables_of(each for each in formula if len(each) == 2 and not sum(each)):
            boolean = self.fresh()  # one is enough for a barred variable
            self.booleans |= {v: boolean, -v: -boolean}
        self.add(formula)

    def boolean(self, literal: int) -> int:
        if literal not in self.booleans:
            self.booleans[literal], self.booleans[-literal] = self.fresh(), self.fresh()
            self.solver.add_clause([-self.booleans[literal], -self.booleans[-literal]])
        return self.booleans[literal]

    def add(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self.known.add(clause)
            self.solver.add_clause([self.boolean(literal) for literal in clause])

    def imply(self, clause: Iterable[int]) -> bool:
        """Does every box inside make a literal of the clause true?"""
        return self.solver.solve([-self.boolean(literal) for literal in clause]) is False

    def imply_either(self, first: list[Clause], second: list[Clause]) -> bool:
        """Does every box inside satisfy all of the first clauses, or all of the second?"""
        asked, helpers = self.fresh(), []
        for clauses in (first, second):
            is_false = [self.fresh() for _ in clauses]
            self.solver.add_clause([-asked, *is_false])
            for helper, clause in zip(is_false, clauses, strict=True):
                self.solver.append_formula([-helper, -self.boolean(each)] for each in clause)
            helpers += is_false
        answer = self.solver.solve([asked]) is False
        self.solver.append_formula([-helper] for helper in (asked, *helpers))
        return answer

    def confirm(self, clauses: Iterable[Clause], complaint: str) -> None:
        """Require that each clause is implied. Adding it then changes no box."""
        for clause in clauses:
            if clause not in self.known:
                require(self.imply(clause), complaint)
                self.add([clause])
