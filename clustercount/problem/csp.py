"""Building a constraint satisfaction problem in Python."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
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
from clustercount.problem.expressions import Variable
from clustercount.problem.model import Problem
from clustercount.problem.sums import require_weighted_sum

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

    def problem(self) -> Problem:
        return self._builder.problem()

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
        distinct, results = self._tabulate(scope, predicate, bool)
        self._builder.add_layers(distinct, diagrams.of_array(results))

    def factor(self, scope: Iterable[Hashable], weight: Callable[..., float]) -> None:
        """A weight for every tuple of values, for message passing. Only 0 forbids a tuple."""
        distinct, weights = self._tabulate(scope, weight, float)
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

    def linear(
        self, terms: Mapping[Any, float] | Iterable[Hashable], relation: str, bound: float
    ) -> None:
        """A weighted sum, {name: coefficient} or a list of names, against a bound.

        `relation` is one of < <= == != >= >. The arithmetic is exact, and a float counts as the
        decimal that it prints as, so 0.1 + 0.2 == 0.3.
        """
        if relation not in _RELATIONS:
            raise InputError(f"unknown relation {relation!r}: expected {' '.join(_RELATIONS)}")
        pairs = list(terms.items()) if isinstance(terms, Mapping) else [(n, 1) for n in terms]
        merged: dict[int, int | Fraction] = {}
        for v, (_, coefficient) in zip(self._scope(n for n, _ in pairs), pairs, strict=True):
            merged[v] = merged.get(v, 0) + _exact(coefficient)
        rows = [[c * _exact(x) for x in self._builder.domains[v]] for v, c in merged.items()]
        limit = _exact(bound)
        scale = lcm(limit.denominator, *{x.denominator for row in rows for x in row})
        weights = {v: [int(x * scale) for x in row] for v, row in zip(merged, rows, strict=True)}
        require_weighted_sum(self._builder, weights, _RELATIONS[relation], int(limit * scale))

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
        results = (kind(function(*[point[k] for k in columns])) for point in points)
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
    if isinstance(number, int | np.bool_):
        return int(number)
    try:
        if not isinstance(number, str):
            return Fraction(str(number))
    except ValueError:
        pass
    raise InputError(f"a linear sum needs finite numbers, not {number!r}")
