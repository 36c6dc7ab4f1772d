"""An expression at every point of its scope at once, in numpy's machine integers.

This is far quicker than `expressions.tabulate`, which remains for all that could go wrong here:
symbols, huge numbers, a division by zero, and a truth value other than 0 or 1.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations, pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustercount.problem import limits
from clustercount.problem.expressions import Call, Term, Variable

Array = NDArray[Any]
Binary = Callable[[Array, Array], Array]
_LARGEST = 2**31  # so that no operation on two numbers overflows


class _Unsafe(Exception):
    pass


def _quotient(a: Array, b: Array) -> Array:
    result: Array = (a - _remainder(a, b)) // b
    return result


def _remainder(a: Array, b: Array) -> Array:
    if not b.all():
        raise _Unsafe
    result: Array = np.fmod(a, b)
    return result


_ARITHMETIC: dict[str, Binary] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": _quotient,
    "mod": _remainder,
    "min": np.minimum,
    "max": np.maximum,
    "dist": lambda a, b: abs(a - b),
}
_UNARY: dict[str, Callable[[Array], Array]] = {"neg": np.negative, "abs": np.abs, "sqr": np.square}
_equal: Binary = np.equal
_ORDERS: dict[str, Binary] = {
    "lt": np.less,
    "le": np.less_equal,
    "ge": np.greater_equal,
    "gt": np.greater,
}
_LOGICAL: dict[str, Binary] = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}


def truth_table(term: Term, domains: Sequence[Sequence[Any]]) -> NDArray[np.bool_] | None:
    """Where the term holds, with an axis for each of the variables 0, 1, ...; None if unsafe."""
    try:
        table = _truth(_values(term, domains))
    except _Unsafe:
        return None
    return np.broadcast_to(table, [*map(len, domains)])


def _values(term: Term, domains: Sequence[Sequence[Any]]) -> Array:
    if not isinstance(term, Call):
        shape = [1] * len(domains)
        values = [term]
        if isinstance(term, Variable):
            shape[term.number], values = -1, list(domains[term.number])
        if not all(isinstance(value, int) and abs(value) < _LARGEST for value in values):
            raise _Unsafe
        return np.array(values, np.int64).reshape(shape)
    name = term.operator
    if name in ("in", "notin"):
        inside = _membership(_values(term.operands[0], domains), term.operands[1])
        return inside if name == "in" else ~inside
    operands = [_values(each, domains) for each in term.operands]
    if name in _ORDERS:
        return _ORDERS[name](*operands)
    if name in ("eq", "iff"):
        operands = [*map(_truth, operands)] if name == "iff" else operands
        return reduce(_LOGICAL["and"], (_equal(a, b) for a, b in pairwise(operands)))
    if name == "ne":
        return reduce(_LOGICAL["and"], (~_equal(a, b) for a, b in combinations(operands, 2)))
    if name in _LOGICAL:
        return reduce(_LOGICAL[name], map(_truth, operands))
    if name == "not":
        return ~_truth(operands[0])
    if name == "imp":
        return ~_truth(operands[0]) | _truth(operands[1])
    # Numbers take eight times the room of truth values.
    limits.CELLS.check(prod(np.broadcast_shapes(*(each.shape for each in operands))))
    numbers = [each.astype(np.int64, copy=False) for each in operands]
    if name == "if":
        return np.where(_truth(operands[0]), numbers[1], numbers[2])
    if name in _UNARY:
        return _small(_UNARY[name](numbers[0]))
    if name in _ARITHMETIC:
        return reduce(lambda a, b: _small(_ARITHMETIC[name](a, b)), numbers)
    raise _Unsafe


def _membership(values: Array, members: Any) -> NDArray[np.bool_]:
    if isinstance(members, range):
        return (values >= max(members.start, -_LARGEST)) & (values < min(members.stop, _LARGEST))
    if not isinstance(members, frozenset):
        raise _Unsafe
    return np.isin(values, [x for x in members if isinstance(x, int) and abs(x) < _LARGEST])


def _small(numbers: Array) -> Array:
    if max(numbers.max(), -numbers.min()) >= _LARGEST:
        raise _Unsafe
    return numbers


def _truth(values: Array) -> NDArray[np.bool_]:
    if values.dtype != bool and (values.min() < 0 or values.max() > 1):
        raise _Unsafe
    return values.astype(bool, copy=False)
