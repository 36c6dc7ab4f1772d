# Written by scripts/stubs.py from cpp/bindings/. Do not edit.
"""Decision diagrams, and projection."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

import clustercount._native.search

class Bdd:
    """Node 0 is false, 1 true, and k + 2 is `nodes[k]`."""

    def __init__(self, order: Sequence[int], nodes: NDArray[numpy.uint32], root: int) -> None: ...
    @property
    def order(self) -> list[int]:
        """The variables from the top down."""

    @property
    def root(self) -> int: ...
    @property
    def size(self) -> int: ...
    def nodes(self) -> NDArray[numpy.uint32]:
        """In each row a variable, the low child and the high child."""

    def sifted(self, steps: int, meter: clustercount._native.search.Meter) -> Bdd: ...
    def as_clauses(
        self, most: int, memory: int, meter: clustercount._native.search.Meter
    ) -> tuple[NDArray[numpy.int32], NDArray[numpy.int64]] | None:
        """Literals and starts; None if there are too many."""

    def as_implications(
        self, memory: int, meter: clustercount._native.search.Meter
    ) -> tuple[NDArray[numpy.int32], NDArray[numpy.int64]]:
        """Literals and starts, with a helper variable for each node."""

    def betti_numbers(
        self,
        choices: Sequence[Sequence[int]],
        memory: int,
        meter: clustercount._native.search.Meter,
    ) -> list[int]: ...
    def count_solutions(self) -> int: ...
    def solutions_at(self, numbers: Sequence[int]) -> NDArray[numpy.uint8]: ...
    def as_layers(
        self,
        choices: Sequence[Sequence[Sequence[int]]],
        memory: int,
        meter: clustercount._native.search.Meter,
    ) -> list[NDArray[numpy.int32]]:
        """Literal 2v is true, and 2v + 1 false."""

class Linkage:
    """The clusters under moves that cost at most `reach`."""

    def __init__(
        self,
        bdd: Bdd,
        costs: NDArray[numpy.uint8],
        reach: int,
        memory: int,
        meter: clustercount._native.search.Meter,
    ) -> None: ...
    @property
    def clusters(self) -> int: ...
    def locate(self, solution: NDArray[numpy.uint8]) -> int: ...
    def pick(self, clusters: Sequence[int], hints: NDArray[numpy.uint8]) -> NDArray[numpy.uint8]:
        """A solution in each. Free choices follow its row of hints."""

    def distances(
        self,
        clusters: Sequence[int],
        costs: NDArray[numpy.uint8],
        memory: int,
        meter: clustercount._native.search.Meter,
    ) -> list[list[int]]:
        """The least cost of a move between each two."""

def forget(
    database: clustercount._native.search.Database,
    hidden: NDArray[numpy.uint8],
    growth: int,
    budget: int,
    meter: clustercount._native.search.Meter,
) -> None: ...
def clauses_of(
    formula: clustercount._native.search.Formula,
) -> tuple[NDArray[numpy.int32], NDArray[numpy.int64]]:
    """Literals and starts. The bars are left out."""

def project(
    formula: clustercount._native.search.Formula,
    shown: NDArray[numpy.uint8],
    strategy: clustercount._native.search.Strategy,
    top_down: bool,
    memory: int,
    meter: clustercount._native.search.Meter,
) -> Bdd:
    """The formula must have variables and no empty clause."""

def simulate(
    formula: clustercount._native.search.Formula,
    shown: NDArray[numpy.uint8],
    memory: int,
    meter: clustercount._native.search.Meter,
) -> Bdd | None:
    """Like `project`, but None unless it is a circuit with few inputs."""

def inputs_of(
    formula: clustercount._native.search.Formula, meter: clustercount._native.search.Meter
) -> list[int] | None:
    """
    Those on which the checks of its circuit depend; None if they are too many.
    """

def z_of(bdd: Bdd, memory: int, meter: clustercount._native.search.Meter) -> int: ...
def trace_of(
    bdd: Bdd,
    goal: clustercount._native.search.TraceOf,
    memory: int,
    meter: clustercount._native.search.Meter,
) -> clustercount._native.search.Trace: ...
