"""Every constraint as a layered diagram, over single values or over sets of values.

`layers[k][node, state]` is the node of the next layer, or -1 for "forbidden", as in `Diagram`. A
state is a value, or for BP(-1) the set of values with bit mask state + 1. A tuple of sets, a
*box*, is allowed when every tuple inside it is.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from clustercount.errors import InputError
from clustercount.problem.diagrams import of_array

Layers = Sequence[NDArray[np.int32]]

MOST_CELLS = 50_000_000
MOST_BOX_CELLS = 4_000_000
MOST_DIFFERENT_CELLS = 1_000_000


def clause(signs: Sequence[bool], boxes: bool) -> Layers:
    last = len(signs) - 1
    return [_clause_layer(sign, boxes, k == 0, k == last) for k, sign in enumerate(signs)]


@cache
def _clause_layer(sign: bool, boxes: bool, first: bool, last: bool) -> NDArray[np.int32]:
    """Node 0 is "not satisfied yet" and node 1 "satisfied"."""
    layer = np.zeros((1 if first else 2, 3 if boxes else 2), np.int32)
    layer[0, int(sign)] = layer[1:] = 1
    return layer - 1 if last else layer


def parity(length: int, odd: int, boxes: bool) -> Layers:
    """The node is the parity so far. No box lets a variable take both values."""
    states = 3 if boxes else 2
    middle = np.array([[0, 1, -1], [1, 0, -1]], np.int32)[:, :states]
    layers = [middle] * (length - 1) + [np.where(middle == odd, 0, -1).astype(np.int32)]
    return [layers[0][:1], *layers[1:]]


def all_different(keys: Sequence[Sequence[int]], boxes: bool) -> Layers | None:
    """The node is the set of keys taken that could still clash. None if there are too many."""
    bits: dict[int, int] = {}
    choices = [
        [bits.setdefault(key, 1 << len(bits)) if key >= 0 else 0 for key in own] for own in keys
    ]
    kind = np.int64 if len(bits) < 63 else object
    still_to_come = [0]
    for own in choices[:0:-1]:
        still_to_come.append(still_to_come[-1] | sum(own))
    taken = np.zeros(1, kind)
    layers = []
    cells = 0
    for own in choices:
        masks = np.array(_unions(own) if boxes else own, kind)
        cells += len(taken) * len(masks)
        if cells > (MOST_DIFFERENT_CELLS if len(keys) > 2 else MOST_CELLS):
            return None
        fits = (taken[:, None] & masks) == 0
        after = (taken[:, None] | masks)[fits] & still_to_come.pop()
        layer = np.full(fits.shape, -1, np.int32)
        taken, layer[fits] = np.unique(after, return_inverse=True)
        layers.append(layer)
    return layers


def full_table(shape: Sequence[int]) -> Layers:
    """A tree whose last layer has a cell for each tuple, in the order of a numpy array."""
    return of_array(np.ones(shape, bool))


def over_boxes(layers: Layers) -> Layers:
    """The subset construction: a node stands for all nodes that the box so far leads to."""
    result = []
    level = [1]  # sets of old nodes, as bit masks; -1 marks a set that holds "forbidden"
    cells = 0
    for layer in layers:
        states = 2 ** layer.shape[1] - 1
        cells += len(level) * states + sum(nodes.bit_count() for nodes in level)
        if cells > MOST_BOX_CELLS:
            raise InputError(
                f"a constraint on {len(layers)} variables needs more than {MOST_BOX_CELLS:,} cells "
                "for BP(-1); the method bp can estimate the solutions"
            )
        successors = [[1 << to if to >= 0 else -1 for to in row] for row in layer.tolist()]
        numbers = {-1: -1}
        new_cells = [
            numbers.setdefault(after, len(numbers) - 1)
            for nodes in level
            for after in _unions(_images(nodes, successors))
        ]
        result.append(np.array(new_cells, np.int32).reshape(len(level), states))
        level = list(numbers)[1:]
    return result


def _images(nodes: int, successors: list[list[int]]) -> list[int]:
    images = [0] * len(successors[0])
    while nodes:
        node = nodes.bit_length() - 1
        nodes ^= 1 << node
        images = [image | to for image, to in zip(images, successors[node], strict=True)]
    return images


def _unions(masks: Sequence[int]) -> list[int]:
    """The union of each non-empty subset, in the order of the subsets' own bit masks."""
    unions = [0]
    for mask in masks:
        unions += [union | mask for union in unions]
    return unions[1:]
