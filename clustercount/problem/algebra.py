"""Conjunction and quantification of diagrams, whose variables may come in different orders."""

import numpy as np
from numpy.typing import NDArray

from clustercount.problem.constraints import Diagram
from clustercount.problem.diagrams import distinct_rows, reduced

Layer = NDArray[np.int32]
_CELLS_FOR_A_CALL = 500  # numpy's overhead


class TooLarge(Exception):
    """The operations have used up their cells."""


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
        pairs, layers = np.zeros((1, 2), np.int32), []
        for variable in order:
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
        return reduced(order, layers)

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
        return reduced(scope, layers)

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
