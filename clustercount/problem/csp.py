"""Building a constraint satisfaction problem in Python."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import lcm, prod
from numbers import Real
from typing import Any

import numpy as np

from clustercount.errors import InputError
from clustercount.problem import diagrams, limits
from clustercount.problem.builder import ANY, Builder
from clustercount.problem.constraints import AllDifferent, Factor
from clustercount.problem.costs.objective import Objective, Term
from clustercount.problem.costs.terms import of_table
from clustercount.problem.expressions import Variable
from clustercount.problem.model import Problem
from clustercount.problem.sums import require_weighted_sum
from clustercount.results.costs import exact

Weighted = Mapping[Any, float] | Iterable[Hashable]
_RELATIONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}


class Model:
    """Collects named variables and constraints; `problem()` gives the result.

    Names and values are any hashable objects. A scope is a list of names, and may repeat one.

    >>> model = Model()
    >>> model.variables("xyz", range(4))
    ['x', 'y', 'z']
    >>> model.all_different("xyz")
    >>> model.linear({"x": 1, "y": 1, "z": -1}, "==", 0)
    >>> model.problem()
    <Problem: 3 variables, 2 constraints>
    """

    def __init__(self) -> None:
        self._builder = Builder()
        self._numbers: dict[Hashable, int] = {}
        self._terms: list[Term] = []
        self._maximizes: bool | None = None  # None without an objective

    def problem(self) -> Problem:
        problem = self._builder.problem()
        if self._maximizes is None:
            return problem
        objective = Objective.of(self._terms, problem.sizes.tolist(), self._maximizes)
        return replace(problem, objective=objective)

    def variable(self, name: Hashable, values: Iterable[Hashable]) -> Hashable:
        """Declare a variable, and return its name."""
        return self.variables([name], values)[0]

    def variables(self, names: Iterable[Hashable], values: Iterable[Hashable]) -> list[Hashable]:
        """Declare several variables with the same values, and return their names."""
        declared = list(names)
        try:
            domain = _domain(values)
            for name in declared:
                if name in self._numbers:
                    raise InputError(f"variable {name} is declared twice")
                self._builder.variable(name, domain)
                self._numbers[name] = len(self._numbers)
        except TypeError as error:
            raise InputError(f"expected hashable names and a list of values: {error}") from None
        return declared

    def allow(self, scope: Iterable[Hashable], rows: Iterable[Iterable[Hashable]]) -> None:
        """The variables take one of these rows of values. `...` in a row matches any value."""
        self._table(scope, rows, allowed=True)

    def forbid(self, scope: Iterable[Hashable], rows: Iterable[Iterable[Hashable]]) -> None:
        """The variables take none of these rows of values. `...` in a row matches any value."""
        self._table(scope, rows, allowed=False)

    def require(self, scope: Iterable[Hashable], predicate: Callable[..., object]) -> None:
        """`predicate(*values)` is true. It is called now, once for every tuple of values."""
        distinct, results = self._tabulate(scope, lambda *x: bool(predicate(*x)), bool)
        self._builder.add_layers(distinct, diagrams.of_array(results))

    def factor(self, scope: Iterable[Hashable], weight: Callable[..., float]) -> None:
        """A weight for every tuple of values, for message passing. Only 0 forbids a tuple."""
        distinct, weights = self._tabulate(scope, lambda *x: float(weight(*x)), float)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError("a factor's weights must be finite and not negative")
        self._builder.add(Factor(distinct, weights))

    def all_different(self, scope: Iterable[Hashable], excepted: Iterable[Hashable] = ()) -> None:
        """No two variables take the same value, unless it is one of `excepted`."""
        numbers, free = self._scope(scope), list(excepted)
        keys, distinct = dict.fromkeys(free, -1), tuple(dict.fromkeys(numbers))
        rows = [[keys.setdefault(x, len(keys)) for x in self._builder.domains[v]] for v in distinct]
        if len(distinct) > 1:
            self._builder.add(AllDifferent(distinct, tuple(map(tuple, rows))))
        for v in distinct if len(distinct) < len(numbers) else ():
            if numbers.count(v) > 1:
                self._builder.table([Variable(v)], [[x] for x in free], True, key=object())

    def linear(self, terms: Weighted, relation: str, bound: float) -> None:
        """A weighted sum, {name: coefficient} or a list of names, against a bound.

        `relation` is one of < <= == != >= >. The arithmetic is exact, and a float counts as the
        decimal that it prints as, so 0.1 + 0.2 == 0.3.
        """
        if relation not in _RELATIONS:
            raise InputError(f"unknown relation {relation!r}: expected {' '.join(_RELATIONS)}")
        rows, limit = self._weighted_values(terms), _exact(bound)
        scale = lcm(limit.denominator, *{x.denominator for row in rows.values() for x in row})
        weights = {v: [int(x * scale) for x in row] for v, row in rows.items()}
        require_weighted_sum(self._builder, weights, _RELATIONS[relation], int(limit * scale))

    def minimize(self, terms: Weighted, cost: Callable[..., Any] | None = None) -> None:
        """Add to the objective a weighted sum, as in `linear`, or `cost(*values)` on a scope.

        The solutions are then those of least total cost. The arithmetic is exact, as in `linear`.
        """
        self._add_costs(terms, cost, maximizes=False)

    def maximize(self, terms: Weighted, cost: Callable[..., Any] | None = None) -> None:
        """Like `minimize`, for the greatest total."""
        self._add_costs(terms, cost, maximizes=True)

    def _add_costs(self, terms: Weighted, cost: Callable[..., Any] | None, maximizes: bool) -> None:
        if self._maximizes not in (None, maximizes):
            raise InputError("a model has one objective, so it cannot both minimize and maximize")
        added: list[Term] = []
        if cost is not None:
            scope, costs = self._tabulate(terms, lambda *values: exact(cost(*values)), object)
            added += of_table(scope, costs.shape, costs.ravel().tolist())
        else:
            for v, row in self._weighted_values(terms).items():
                added += of_table([v], [len(row)], row)
        self._terms += added
        self._maximizes = maximizes

    def _weighted_values(self, terms: Weighted) -> dict[int, list[int | Fraction]]:
        pairs = list(terms.items()) if isinstance(terms, Mapping) else [(n, 1) for n in terms]
        merged: dict[int, int | Fraction] = {}
        for v, (_, coefficient) in zip(self._scope(n for n, _ in pairs), pairs, strict=True):
            merged[v] = merged.get(v, 0) + _exact(coefficient)
        return {v: [c * _exact(x) for x in self._builder.domains[v]] for v, c in merged.items()}

    def _scope(self, names: Iterable[Hashable]) -> list[int]:
        try:
            numbers = [self._numbers[name] for name in names]
        except KeyError as error:
            raise InputError(f"there is no variable {error.args[0]!r}") from None
        except TypeError:
            raise InputError("a scope must be a list of variables' names") from None
        if not numbers:
            raise InputError("a constraint needs at least one variable")
        return numbers

    def _table(
        self, scope: Iterable[Hashable], rows: Iterable[Iterable[Any]], allowed: bool
    ) -> None:
        terms = [Variable(v) for v in self._scope(scope)]
        try:
            self._builder.table(terms, [tuple(row) for row in rows], allowed, key=object())
        except TypeError:
            raise InputError("a table must be a list of rows, each a list of values") from None

    def _tabulate(
        self, scope: Iterable[Hashable], function: Callable[..., Any], kind: type
    ) -> tuple[tuple[int, ...], np.ndarray]:
        numbers = self._scope(scope)
        distinct = tuple(dict.fromkeys(numbers))
        sizes, columns = self._builder.sizes(distinct), [distinct.index(v) for v in numbers]
        limits.PREDICATE.check(prod(sizes))
        points = product(*(self._builder.domains[v] for v in distinct))
        results = (function(*[point[k] for k in columns]) for point in points)
        return distinct, np.fromiter(results, kind, prod(sizes)).reshape(sizes)


def _domain(values: Iterable[Hashable]) -> Sequence[Hashable]:
    if isinstance(values, range):
        return values
    domain: dict[Hashable, None] = {}
    for count, value in enumerate(values, 1):
        limits.DOMAIN.check(count)
        domain[value] = None
    if ANY in domain:
        raise InputError("... cannot be a value: in a table it stands for every value")
    if not isinstance(values, set | frozenset):
        return tuple(domain)
    # A set's order changes from run to run, and seeded results must not.
    return tuple(sorted(domain, key=lambda x: (0, x) if isinstance(x, Real) else (1, repr(x))))


def _exact(number: Any) -> int | Fraction:
    if isinstance(number, str):
        raise InputError(f"a linear sum needs numbers, not {number!r}")
    return exact(number, "each part of a linear sum")
