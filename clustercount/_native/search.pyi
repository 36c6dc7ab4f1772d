# Written by scripts/stubs.py from cpp/bindings/. Do not edit.
"""Hot loops of the search engine."""

import enum

import numpy
from numpy.typing import NDArray

class Formula:
    def __init__(
        self,
        literals: NDArray[numpy.int32],
        starts: NDArray[numpy.int64],
        variables: int,
        all_barred: bool,
    ) -> None: ...
    @property
    def variables(self) -> int: ...
    @property
    def literals(self) -> int: ...
    @property
    def clauses(self) -> int: ...
    @property
    def barred(self) -> int: ...

class Order(enum.Enum):
    NONE = 0

    DISSECT = 1

    SWEEP = 2

    SATURATE = 3

class Oracle(enum.Enum):
    NONE = 0

    CDCL = 1

    LOOKAHEAD = 2

class Strategy:
    def __init__(self) -> None: ...
    @property
    def name(self) -> str:
        """What the statistics call it."""

    @property
    def order(self) -> Order:
        """Of the variables first in it, the most constrained is split."""

    @property
    def oracle(self) -> Oracle:
        """What is asked whether a branch has a solution."""

    @property
    def barred_first(self) -> bool:
        """Split barred variables first, so that gluing stays local."""

    @property
    def learning(self) -> bool:
        """Learn clauses from the search's own conflicts."""

    @property
    def pure_literals(self) -> bool:
        """Set the pure literals of each branch."""

    @property
    def caching(self) -> bool:
        """Remember finished components."""

    @property
    def symmetry(self) -> bool:
        """Cache components up to renaming."""

    @property
    def glue_by_blocks(self) -> bool:
        """Glue independent factors of F* apart."""

    @property
    def share(self) -> float:
        """The length of its turns in a portfolio."""

    @property
    def seed(self) -> int:
        """Breaks ties in the order."""

    def replace(
        self,
        *,
        name: str | None = None,
        order: Order | None = None,
        oracle: Oracle | None = None,
        barred_first: bool | None = None,
        learning: bool | None = None,
        pure_literals: bool | None = None,
        caching: bool | None = None,
        symmetry: bool | None = None,
        glue_by_blocks: bool | None = None,
        share: float | None = None,
        seed: int | None = None,
    ) -> Strategy:
        """A copy with some options changed."""

    def __repr__(self) -> str: ...

class Work(enum.Enum):
    setup = 0

    simplifying = 1

    dissecting = 2

    sweeping = 3

    propagation = 4

    assignments = 5

    learning = 6

    lookahead = 7

    splitting = 8

    branching = 9

    nodes = 10

    caching = 11

    symmetry = 12

    gluing = 13

class Meter:
    """Counts the work done by one thread."""

    def __init__(self) -> None: ...
    def poll(self) -> None:
        """Called about every million steps. It may block, or raise."""

    def units(self, arg: Work, /) -> int: ...
    @property
    def steps(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def conflicts(self) -> int: ...
    @property
    def cache_hits(self) -> int: ...
    @property
    def width(self) -> int: ...

class Size:
    """Only the variables that are in a clause count."""

    @property
    def variables(self) -> int: ...
    @property
    def barred(self) -> int: ...
    @property
    def clauses(self) -> int: ...

class Database:
    def __init__(self, arg: Formula, /) -> None: ...
    @property
    def size(self) -> Size: ...
    def formula(self) -> Formula: ...
    def components(self) -> list[Formula]: ...

def prove_rigid(database: Database, budget: int, meter: Meter) -> bool: ...
def is_contractible(formula: Formula, budget: int, meter: Meter) -> bool: ...

class Trace:
    def __len__(self) -> int: ...

def least_clusters(trace: Trace) -> int: ...
def glue(trace: Trace, by_blocks: bool, memory: int, meter: Meter) -> int: ...
def search(
    formula: Formula, strategy: Strategy, tracing: bool, memory: int, meter: Meter
) -> tuple[int, bool, Trace | None]:
    """
    Z(-1), whether the clusters may differ from it, and the trace if asked for and it fitted.

    The recurrence is Search::count_component, in cpp/count/search.cpp.
    """

def count_kinds(formula: Formula) -> int:
    """How many kinds of literal colour refinement can tell apart."""
