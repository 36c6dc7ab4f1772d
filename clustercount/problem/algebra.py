"""Conjunction and quantification of diagrams, whose variables may come in different orders.

An operation touches only the layers that it must, so a wide diagram can take many small ones in
turn. The results may keep nodes that no path reaches, and layers that make no difference.
"""

import numpy as np
from numpy.typing import NDArray

from clustercount.problem.constraints import Diagram
from clustercount.problem.diagrams import distinct_rows

Layer = NDArray[np.int32]
_CELLS_FOR_A_CALL = 500  # numpy's overhead


class TooLarge(Exception):
    """The operations have used up their cells."""


def _merged(scope: list[int], layers: list[Layer], first: int, last: int) -> Diagram | bool:
    """Merge equal nodes and drop dead ones, from layer `last` up to `first` and while it helps."""
    for place in range(last, -1, -1):
        layer = layers[place]
        is_alive = layer.max(axis=1) >= 0
        if not is_alive.any():
            return False
        renamed = np.full(len(layer) + 1, -1, np.int32)
        rows, renamed[:-1][is_alive] = distinct_rows(layer[is_alive])
        if place == 0 or (place < first and len(rows) == len(layer)):
            break
        layers[place], layers[place - 1] = rows, renamed[layers[place - 1]]
    return Diagram(tuple(scope), tuple(layers))


class Algebra:
    """Operations that together write no more than a given number of cells."""

    def __init__(self, cells: int) -> None:
        self._cells = cells

    def both(self, a: Diagram | bool, b: Diagram | bool, pivot: int) -> Diagram | bool:
        """The conjunction, in the wider one's order. Further variables go just before `pivot`."""
        if isinstance(a, bool) or isinstance(b, bool):
            return (b if a is True else a) if a is not False and b is not False else False
        if len(a.scope) < len(b.scope):
            a, b = b, a
        known = set(a.scope)
        place = a.scope.index(pivot) if pivot in known else len(a.scope)
        order = [*a.scope[:place], *(v for v in b.scope if v not in known), *a.scope[place:]]
        operands = dict(zip(a.scope, a.layers, strict=True)), self._reordered(b, order)
        # Above and below the layers of b, those of a stay as they are.
        places = [k for k, variable in enumerate(order) if variable in operands[1]]
        first, last = places[0], places[-1]
        layers = list(a.layers[:first])
        width = len(a.layers[first]) if first < len(a.layers) else 1
        pairs = np.column_stack([np.arange(width), np.zeros(width)]).astype(np.int32)
        for variable in order[first : last + 1]:
            size = next(each[variable].shape[1] for each in operands if variable in each)
            self._spend(len(pairs) * size)
            targets = np.empty((len(pairs), size, 2), np.int32)
            for k, each in enumerate(operands):
                nodes = pairs[:, k]
                targets[:, :, k] = each[variable][nodes] if variable in each else nodes[:, None]
            is_alive = targets.min(axis=2) >= 0
            if not is_alive.any():
                return False
            layer = np.full(is_alive.shape, -1, np.int32)
            pairs, layer[is_alive] = distinct_rows(targets[is_alive])
            layers.append(layer)
        layers[last] = np.append(pairs[:, 0], np.int32(-1))[layers[last]]
        layers += [operands[0][variable] for variable in order[last + 1 :]]
        return _merged(order, layers, first, last)

    def exists(self, diagram: Diagram | bool, variable: int) -> Diagram | bool:
        """Some value of the variable meets the diagram."""
        if isinstance(diagram, bool) or variable not in diagram.scope:
            return diagram
        scope, layers, place = self._sunk(diagram, variable)
        successors = np.append(layers.pop(place).max(axis=1), np.int32(-1))
        del scope[place]
        if place:
            layers[place - 1] = successors[layers[place - 1]]
        elif successors[0] < 0 or not layers:
            return bool(successors[0] >= 0)
        else:
            layers[0] = layers[0][successors[:1]]
        return _merged(scope, layers, place - 1, place - 1)

    def defines(self, diagram: Diagram | bool, variable: int) -> bool:
        """Does the diagram allow at most one value of the variable, whatever the others are?"""
        if isinstance(diagram, bool) or variable not in diagram.scope:
            return diagram is False
        _, layers, place = self._sunk(diagram, variable)
        return bool(((layers[place] >= 0).sum(axis=1) <= 1).all())

    def _sunk(self, diagram: Diagram, variable: int) -> tuple[list[int], list[Layer], int]:
        """Move the variable down, until each of its nodes has a single successor."""
        scope, layers = list(diagram.scope), list(diagram.layers)
        place = scope.index(variable)
        while ((layer := layers[place]) >= 0)[layer != layer.max(axis=1)[:, None]].any():
            self._swap(scope, layers, place)
            place += 1
        return scope, layers, place

    def _reordered(self, diagram: Diagram, order: list[int]) -> dict[int, Layer]:
        rank = {variable: place for place, variable in enumerate(order)}
        scope, layers = list(diagram.scope), list(diagram.layers)
        for start in range(1, len(scope)):
            place = start
            while place and rank[scope[place - 1]] > rank[scope[place]]:
                place -= 1
                self._swap(scope, layers, place)
        return dict(zip(scope, layers, strict=True))

    def _swap(self, scope: list[int], layers: list[Layer], place: int) -> None:
        """Exchange a layer with the next, as in Rudell's sifting (ICCAD 1993)."""
        upper, lower = layers[place : place + 2]
        self._spend(upper.size * lower.shape[1])
        forbidden = np.full((1, lower.shape[1]), -1, np.int32)
        rows = np.concatenate([lower, forbidden])[upper].swapaxes(1, 2).reshape(-1, upper.shape[1])
        is_alive = rows.max(axis=1) >= 0
        nodes = np.full(len(rows), -1, np.int32)
        layers[place + 1], nodes[is_alive] = distinct_rows(rows[is_alive])
        layers[place] = nodes.reshape(len(upper), -1)
        scope[place], scope[place + 1] = scope[place + 1], scope[place]

    def _spend(self, cells: int) -> None:
        self._cells -= cells + _CELLS_FOR_A_CALL
        if self._cells < 0:
            raise TooLarge
