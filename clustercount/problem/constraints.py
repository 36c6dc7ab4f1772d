"""The constraints other than clauses and edges.

All speak in indexes: variable v is the problem's v-th, value i the i-th of its domain. No scope
names a variable twice. `allows` takes one value for each variable of the scope, in its order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Xor:
    """The value indexes of two-valued variables sum to `parity`, modulo 2."""

    scope: tuple[int, ...]
    parity: int

    def allows(self, values: Sequence[int]) -> bool:
        return sum(values) % 2 == self.parity


@dataclass(frozen=True, eq=False)
class Table:
    """The allowed tuples, or the forbidden ones: distinct rows, a column per variable."""

    scope: tuple[int, ...]
    rows: NDArray[np.int32]
    allowed: bool

    def allows(self, values: Sequence[int]) -> bool:
        return bool((self.rows == np.asarray(values)).all(axis=1).any()) == self.allowed


@dataclass(frozen=True, eq=False)
class AllDifferent:
    """No two variables take the same key; `keys[k][i]` belongs to value i of `scope[k]`.

    The keys of one variable are distinct. A negative key clashes with nothing.
    """

    scope: tuple[int, ...]
    keys: tuple[tuple[int, ...], ...]

    def allows(self, values: Sequence[int]) -> bool:
        taken = [keys[i] for keys, i in zip(self.keys, values, strict=True) if keys[i] >= 0]
        return len(set(taken)) == len(taken)


@dataclass(frozen=True, eq=False)
class Sum:
    """Value i of `scope[k]` adds `weights[k][i]`, and `low <= total <= high`.

    The integers may be of any size. A Boolean with the coefficient c has the weights (0, c). A
    bound that was not given is the least or the greatest total. The scope is not empty.
    """

    scope: tuple[int, ...]
    weights: tuple[tuple[int, ...], ...]
    low: int
    high: int

    def allows(self, values: Sequence[int]) -> bool:
        total = sum(row[i] for row, i in zip(self.weights, values, strict=True))
        return self.low <= total <= self.high


@dataclass(frozen=True, eq=False)
class Diagram:
    """An ordered decision diagram with one layer per variable of a non-empty scope.

    `layers[k][node, i]` is the node of the next layer that value i of `scope[k]` leads to, or -1
    for "forbidden". The first layer has one node; in the last, 0 means "allowed".
    """

    scope: tuple[int, ...]
    layers: tuple[NDArray[np.int32], ...]

    def allows(self, values: Sequence[int]) -> bool:
        node = 0
        for layer, value in zip(self.layers, values, strict=True):
            node = int(layer[node, value])
            if node < 0:
                return False
        return True


@dataclass(frozen=True, eq=False)
class Factor:
    """A non-negative weight for each tuple, an axis per variable. Weight 0 forbids the tuple."""

    scope: tuple[int, ...]
    weights: NDArray[np.float64]

    def allows(self, values: Sequence[int]) -> bool:
        return bool(self.weights[tuple(values)] != 0)


Constraint = Xor | Table | AllDifferent | Sum | Diagram | Factor


def bounded_sum(
    weights: Mapping[int, Sequence[int]], low: int | None, high: int | None
) -> Sum | bool:
    """The sum without the variables that make no difference, or its verdict if that is plain."""
    rows, least, most, constant = {}, 0, 0, 0
    for v, row in weights.items():
        smallest, largest = min(row), max(row)
        least, most = least + smallest, most + largest
        if smallest == largest:
            constant += smallest
        else:
            rows[v] = tuple(row)
    low = least if low is None else max(low, least)
    high = most if high is None else min(high, most)
    if low > high or (low, high) == (least, most):
        return low <= high
    return Sum(tuple(rows), tuple(rows.values()), low - constant, high - constant)


def interval(relation: str, operand: Any) -> tuple[int | None, int | None, bool]:
    """The bounds that a relation to a constant sets, and whether it asks for a value inside."""
    if isinstance(operand, range):
        return operand.start, operand.stop - 1, relation == "in"
    if isinstance(operand, frozenset):
        return min(operand, default=0), max(operand, default=0), relation == "in"
    low = {"lt": None, "le": None, "gt": operand + 1}.get(relation, operand)
    high = {"gt": None, "ge": None, "lt": operand - 1}.get(relation, operand)
    return low, high, relation != "ne"
