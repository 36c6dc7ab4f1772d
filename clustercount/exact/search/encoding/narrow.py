"""Drops the values that some diagram rules out (arc consistency), before any clause is written.

Such a value is in no solution, so the solution set, and with it every figure, stays the same.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from clustercount.problem import AllDifferent, Constraint, Diagram, Table, Xor
from clustercount.problem.diagrams import diagram_of

Mask = NDArray[np.bool_]


def as_diagram(constraint: Constraint, sizes: NDArray[np.int32]) -> Constraint | bool:
    """Factors, sums and tables as diagrams, but for tables that forbid little."""
    if isinstance(constraint, Xor | AllDifferent):
        return constraint
    if isinstance(constraint, Table) and constraint.scope and not constraint.allowed:
        tuples = prod(sizes[list(constraint.scope)].tolist())
        if tuples > 2 * len(constraint.rows):
            return constraint
    return diagram_of(constraint, sizes)


def usable_cells(diagram: Diagram, live: Sequence[Mask]) -> list[Mask]:
    """For each layer, the cells that lie on an allowed path of live values."""
    leads_on, cells = np.array([True, False]), []  # the last entry serves the index -1
    for variable, layer in zip(diagram.scope[::-1], diagram.layers[::-1], strict=True):
        cells.append(leads_on[layer] & live[variable])
        leads_on = np.append(cells[-1].any(axis=1), False)
    cells.reverse()
    for layer, usable, following in zip(diagram.layers, cells, cells[1:], strict=False):
        reached = np.zeros(len(following), bool)
        reached[layer[usable]] = True
        following &= reached[:, None]
    return cells


def narrow(live: Sequence[Mask], diagrams: Sequence[Diagram]) -> None:
    """Clear in `live`, a mask for each variable, the values that a diagram does not support."""
    watching = defaultdict(list)
    for diagram in diagrams:
        for variable in diagram.scope:
            watching[variable].append(diagram)
    pending = dict.fromkeys(diagrams)
    while pending:
        diagram, _ = pending.popitem()
        for variable, cells in zip(diagram.scope, usable_cells(diagram, live), strict=True):
            supported = cells.any(axis=0)
            if (live[variable] != supported).any():
                live[variable][:] = supported
                pending.update((each, None) for each in watching[variable] if each is not diagram)
