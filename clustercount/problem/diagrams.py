"""Building reduced decision diagrams, the form that any computed constraint takes.

The builders return layers as `Diagram` defines them, not yet reduced, for `reduced` to finish.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from clustercount.problem import limits
from clustercount.problem.constraints import Diagram, Factor, Sum, Table

Layers = list[NDArray[np.int32]]
Sizes = Sequence[int] | NDArray[np.int32]
State = TypeVar("State", bound=Hashable)


def diagram_of(constraint: Table | Sum | Diagram | Factor, sizes: Sizes) -> Diagram | bool:
    """The constraint as a reduced diagram. `sizes` has the size of every variable's domain."""
    scope = constraint.scope
    match constraint:
        case Diagram():
            return constraint
        case _ if not scope:
            return constraint.allows(())
        case Table(rows=rows, allowed=allowed):
            return reduced(scope, of_rows([int(sizes[v]) for v in scope], rows, allowed))
        case Sum(weights=weights, low=low, high=high):
            return reduced(scope, of_sum(weights, low, high, inside=True))
        case Factor(weights=weights):
            return reduced(scope, of_array(weights != 0))


def reduced(scope: Sequence[int], layers: Layers) -> Diagram | bool:
    """The smallest diagram in this order, without the variables that make no difference.

    A constraint that always or never holds comes back as True or False.
    """
    kept_scope, kept_layers = [], []
    renamed = np.array([0, -1], np.int32)  # the last entry serves the index -1
    for variable, layer in zip(reversed(scope), reversed(layers), strict=True):
        rows = renamed[layer]
        alive = rows.max(axis=1) >= 0
        if not alive.any():
            return False
        if (rows == rows[:, :1]).all():
            renamed = np.append(rows[:, 0], np.int32(-1))
            continue
        rows, inverse = distinct_rows(rows[alive])
        renamed = np.full(len(layer) + 1, -1, np.int32)
        renamed[:-1][alive] = inverse
        kept_scope.append(variable)
        kept_layers.append(rows)
    if not kept_scope:
        return True
    kept_layers[-1] = kept_layers[-1][renamed[:1]]  # the root, without nodes that nothing reaches
    return Diagram(tuple(kept_scope[::-1]), tuple(kept_layers[::-1]))


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct rows of a matrix, and which of them each row is."""
    rows = np.ascontiguousarray(rows)
    whole_rows = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, inverse = np.unique(whole_rows, return_index=True, return_inverse=True)
    return rows[first], inverse


def of_array(allowed: NDArray[np.bool_]) -> Layers:
    """From an array with an axis for each variable."""
    layers, width = [], 1
    for size in allowed.shape[:-1]:
        layers.append(np.arange(width * size, dtype=np.int32).reshape(width, size))
        width *= size
    return [*layers, allowed.reshape(width, -1).astype(np.int32) - 1]


def of_large_array(allowed: NDArray[np.bool_]) -> Layers:
    """Like `of_array`, but equal nodes of the last layer are merged while a cell is one bit."""
    size = allowed.shape[-1]
    packed, nodes = distinct_rows(np.packbits(allowed, axis=-1).reshape(-1, (size + 7) // 8))
    limits.CELLS.check(len(packed) * size)
    last = np.unpackbits(packed, axis=1, count=size).astype(np.int32) - 1
    if allowed.ndim == 1:
        return [last]
    *upper, _ = of_array(np.ones(allowed.shape[:-1], bool))
    return [*upper, nodes.astype(np.int32).reshape(-1, allowed.shape[-2]), last]


def of_rows(sizes: Sequence[int], rows: NDArray[np.integer], allowed: bool) -> Layers:
    """The tree of the rows' prefixes. If they are forbidden, one more node holds all the rest."""
    layers: Layers = []
    nodes = np.zeros(len(rows), np.int64)
    width, cells = 1, 0
    for column, size in zip(rows.T, sizes, strict=True):
        cells += width * size
        limits.TABLE_CELLS.check(cells)
        used, nodes = np.unique(nodes * size + column, return_inverse=True)
        if len(layers) == len(sizes) - 1:
            layer = np.full(width * size, -1 if allowed else 0, np.int32)
            layer[used] = 0 if allowed else -1
        else:
            layer = np.full(width * size, -1 if allowed else len(used), np.int32)
            layer[used] = np.arange(len(used))
        layers.append(layer.reshape(width, size))
        width = max(len(used) + (not allowed and len(used) < layer.size), 1)
    return layers


def unfold(
    sizes: Sequence[int],
    start: State,
    step: Callable[[State, int, int], State | None],
    accept: Callable[[State], bool],
    cost: Callable[[State], int] = lambda state: 1,
) -> Layers:
    """Run an automaton over one or more variables, with a node for each state that it reaches.

    `step(state, position, value index)` gives the next state, or None to forbid. `cost` tells how
    many steps of the limit one move from a state is worth.
    """
    layers, states, spent = [], [start], 0
    for position, size in enumerate(sizes):
        spent += size * sum(map(cost, states))
        limits.STEPS.check(spent)
        nodes: dict[State | None, int] = {None: -1}
        targets = [
            nodes.setdefault(step(state, position, index), len(nodes) - 1)
            for state in states
            for index in range(size)
        ]
        layers.append(np.array(targets, np.int32).reshape(len(states), size))
        states = [state for state in nodes if state is not None]
    verdicts = np.array([*(0 if accept(state) else -1 for state in states), -1], np.int32)
    return [*layers[:-1], verdicts[layers[-1]]]


def of_starred_rows(sizes: Sequence[int], rows: NDArray[np.int32], allowed: bool) -> Layers:
    """From a table in which -1 stands for every value. A state is the set of rows still matched."""

    def bits(mask: NDArray[np.bool_]) -> int:
        return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")

    limits.ALL_CELLS.check(len(rows) * sum(sizes))
    matching = [
        [bits((column == index) | (column < 0)) for index in range(size)]
        for size, column in zip(sizes, rows.T, strict=True)
    ]
    # Once a matched row has only stars left, it no longer matters which other rows match.
    only_stars = np.logical_and.accumulate(rows[:, ::-1] < 0, axis=1)[:, ::-1]
    finished = [*map(bits, only_stars.T[1:]), bits(np.ones(len(rows), bool))]

    def step(matched: int, position: int, index: int) -> int:
        matched &= matching[position][index]
        return finished[position] if matched & finished[position] else matched

    cost = 1 + len(rows) // 1024
    return unfold(sizes, finished[-1], step, lambda rest: bool(rest) == allowed, lambda _: cost)


def of_sum(
    weights: Sequence[Sequence[int]], low: int | None, high: int | None, inside: bool
) -> Layers:
    """Value i of variable k adds `weights[k][i]`; the total is inside low..high, or outside it.

    A state is a partial sum. Those whose verdict is certain merge, to keep layers narrow.
    """
    least, most = sum(map(min, weights)), sum(map(max, weights))
    low = least if low is None else min(max(low, least), most + 1)
    high = most if high is None else max(min(high, most), least - 1)
    reach = sum(max(map(abs, row)) for row in weights)
    kind = np.int64 if reach < 2**60 else object
    layers, sums, cells = [], np.zeros(1, kind), 0
    for position, row in enumerate(weights):
        cells += len(sums) * len(row)
        limits.CELLS.check(cells)
        least, most = least - min(row), most - max(row)
        totals = sums[:, None] + np.array(row, kind)
        misses = (totals + least > high) | (totals + most < low)
        hits = (totals + least >= low) & (totals + most <= high)
        alive, certain = (~misses, hits) if inside else (~hits, misses)
        if certain.any():
            totals[certain] = totals[certain][0]
        sums, nodes = np.unique(totals[alive], return_inverse=True)
        layers.append(np.full(totals.shape, -1, np.int32))
        layers[position][alive] = nodes
    return layers
