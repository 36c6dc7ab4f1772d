# Written by scripts/stubs.py from cpp/bindings/. Do not edit.
"""Writes the lines of a certificate."""

import numpy
from numpy.typing import NDArray

import clustercount._native.search

def write_clauses(
    formula: clustercount._native.search.Formula, names: NDArray[numpy.int32]
) -> str: ...
def write_eliminations(
    way_back: clustercount._native.search.WayBack, names: NDArray[numpy.int32]
) -> str: ...
def write_search(trace: clustercount._native.search.Trace, names: NDArray[numpy.int32]) -> str: ...
def write_high_literals(
    formula: clustercount._native.search.Formula,
    names: NDArray[numpy.int32],
    budget: int,
    meter: clustercount._native.search.Meter,
) -> str | None:
    """The directions that show that no cluster has a hole, if any are found."""
