# Written by scripts/stubs.py from cpp/bindings/. Do not edit.
"""Routines on graphs."""

import numpy
from numpy.typing import NDArray

def components(
    count: int, links: tuple[NDArray[numpy.int64], NDArray[numpy.int32]]
) -> NDArray[numpy.int32]: ...
def peel_and_fold(
    neighbours: tuple[NDArray[numpy.int64], NDArray[numpy.int32]], most_neighbours: int, fold: bool
) -> NDArray[numpy.int32]: ...
