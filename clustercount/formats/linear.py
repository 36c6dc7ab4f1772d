"""Clauses and weighted sums of literals, collected line by line for OPB, CNF+ and WCNF."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustercount.formats import dimacs
from clustercount.formats.comments import Comments
from clustercount.formats.source import Source, quoted
from clustercount.problem import Clauses, Constraint, Problem, limits
from clustercount.problem.constraints import bounded_sum

_LITERAL = r"[-+]?0*+[1-9][0-9]{0,17}"
_INTEGER = r"[-+]?[0-9]{1,1200}"
_CLAUSES = re.compile(rf"(?:(?:{_LITERAL}|0)(?:\s+|$))++")
_BOUNDED = re.compile(
    rf"(?:((?:{_LITERAL}\s+)*+)|w\s+((?:{_INTEGER}\*{_LITERAL}\s+)*+))([<>]=)\s*({_INTEGER})"
)


class Collector:
    """A formula in the making. A literal is a signed number, as in DIMACS."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.count = 0  # of the file's constraints, also those that are ignored
        self.largest: tuple[int, int | None] = (0, None)  # a variable, and a line that names it
        self._literals, self._starts = array("i"), array("q", [0])
        self._sums: list[Constraint] = []

    def mention(self, literals: Sequence[int], line: int) -> None:
        if (largest := max(map(abs, literals), default=0)) > self.largest[0]:
            limits.VARIABLES.check(largest, self.source.name, line)
            self.largest = largest, line

    def add_clause(self, literals: Sequence[int]) -> None:
        self._literals.extend(literals)
        self._starts.append(len(self._literals))

    def add_sum(
        self, weights: Sequence[int], literals: Sequence[int], low: int | None, high: int | None
    ) -> None:
        """The weights of the true literals add up to at least `low` and at most `high`."""
        if high is None and low is not None and 0 < low <= min(weights, default=0):
            self.add_clause(literals)
            return
        rows: dict[int, tuple[int, int]] = {}
        for weight, literal in zip(weights, literals, strict=True):
            false, true = rows.get(abs(literal) - 1, (0, 0))
            row = (false, true + weight) if literal > 0 else (false + weight, true)
            rows[abs(literal) - 1] = row
        made = bounded_sum(rows, low, high)
        if isinstance(made, bool):
            if not made:
                self.add_clause([])
            return
        least, most = sum(map(min, made.weights)), sum(map(max, made.weights))
        step = min(abs(true - false) for false, true in made.weights)
        if made.high == most and made.low <= least + step:
            sign = 1  # only the least total is forbidden
        elif made.low == least and made.high >= most - step:
            sign = -1
        else:
            self._sums.append(made)
            return
        signs = (sign if true > false else -sign for false, true in made.weights)
        self.add_clause([s * (v + 1) for s, v in zip(signs, made.scope, strict=True)])

    def add_line(self, text: str, line: int, ignored: bool = False) -> int:
        """Clauses that end in 0, or one bound in python-sat's notation. Returns how many."""
        if _CLAUSES.fullmatch(text):
            numbers = [*map(int, text.split())]
            if numbers[-1]:
                raise self.source.error("the clause does not end in 0", line)
            self.mention(numbers, line)
            start, clauses = 0, numbers.count(0)
            while start < len(numbers) and not ignored:
                end = numbers.index(0, start)
                self.add_clause(numbers[start:end])
                start = end + 1
            self.count += clauses
            return clauses
        if not (bounded := _BOUNDED.fullmatch(text)):
            cause = (
                f"expected a clause like '1 -2 0' or a bound like '1 2 3 <= 2', not {quoted(text)}"
            )
            raise self.source.error(cause, line)
        plain, weighted, relation, bound = bounded.groups()
        numbers = [*map(int, (plain or weighted or "").replace("*", " ").split())]
        weights, literals = (
            (numbers[::2], numbers[1::2]) if weighted else ([1] * len(numbers), numbers)
        )
        self.mention(literals, line)
        self.count += 1
        if not ignored:
            low, high = (int(bound), None) if relation == ">=" else (None, int(bound))
            self.add_sum(weights, literals, low, high)
        return 1

    def problem(self, header: dimacs.Header | None, comments: Comments) -> Problem:
        lenient = comments.options.lenient
        largest = max([self.largest, *(comments.listed or {}).items()], key=lambda pair: pair[0])
        variables, notes = dimacs.declared(self.source, header, *largest, lenient)
        notes += dimacs.compare_counts(self.source, header, self.count, "constraints", lenient)
        clauses = Clauses(np.array(self._literals, np.int32), np.array(self._starts, np.int64))
        problem = replace(Problem.from_cnf(clauses, variables), constraints=tuple(self._sums))
        return comments.applied_to(problem.noting(*notes))
