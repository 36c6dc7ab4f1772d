# Written by scripts/stubs.py from cpp/bindings/. Do not edit.
"""Hot loops of the search engine."""

import enum
from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

import clustercount._native.diagrams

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
    def origins(self) -> NDArray[numpy.uint32]:
        """
        Of a component: its variables' numbers in the formula that it was cut from.
        """

    def bars(self) -> NDArray[numpy.uint8]:
        """1 for each barred variable, and 0 for the others."""

    def literal_lists(self) -> list[list[int]]:
        """
        The clauses. The literal 2v says that variable v is 1, and 2v + 1 that it is 0.
        """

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
    def effort(self) -> int:
        """Multiplies the work that may go into finding the order."""

    @property
    def oracle(self) -> Oracle:
        """What is asked whether a branch has a solution."""

    @property
    def barred_first(self) -> bool:
        """Split barred variables first, so that gluing stays local."""

    @property
    def dissect_by_bars(self) -> bool:
        """With `barred_first`, dissect with that in mind."""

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
    def trace_renamings(self) -> bool:
        """With `symmetry`, keep a trace too, at some cost."""

    @property
    def glue_by_blocks(self) -> bool:
        """Glue independent factors of F* apart."""

    @property
    def seed(self) -> int:
        """Breaks ties in the order."""

    def replace(
        self,
        *,
        name: str | None = None,
        order: Order | None = None,
        effort: int | None = None,
        oracle: Oracle | None = None,
        barred_first: bool | None = None,
        dissect_by_bars: bool | None = None,
        learning: bool | None = None,
        pure_literals: bool | None = None,
        caching: bool | None = None,
        symmetry: bool | None = None,
        trace_renamings: bool | None = None,
        glue_by_blocks: bool | None = None,
        seed: int | None = None,
    ) -> Strategy:
        """A copy with some options changed."""

    def __repr__(self) -> str: ...

class Work(enum.Enum):
    setup = 0

    diagrams = 1

    simplifying = 2

    dissecting = 3

    sweeping = 4

    propagation = 5

    assignments = 6

    learning = 7

    walking = 8

    lookahead = 9

    splitting = 10

    branching = 11

    nodes = 12

    caching = 13

    listing = 14

    pairing = 15

    tables = 16

    python = 17

    symmetry = 18

    gluing = 19

class Meter:
    """Counts the work done by one thread."""

    def __init__(self) -> None: ...
    def poll(self) -> None:
        """Called about every million steps. It may block, or raise."""

    def units(self, arg: Work, /) -> int: ...
    def spend(self, steps: int) -> None:
        """Counts work that is done in Python or in a library."""

    def add_progress(self, nodes: int = 0, conflicts: int = 0) -> None: ...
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
    @property
    def share_done(self) -> float: ...

class Size:
    """Only the variables that are in a clause count."""

    @property
    def variables(self) -> int: ...
    @property
    def barred(self) -> int: ...
    @property
    def clauses(self) -> int: ...

class WayBack:
    """How solutions move between a formula and its simplified form."""

    @property
    def variables(self) -> int: ...
    def up(self, solutions: NDArray[numpy.uint8]) -> NDArray[numpy.uint8]:
        """A solution in each row."""

    def down(self, solution: NDArray[numpy.uint8]) -> NDArray[numpy.uint8]: ...

class Database:
    def __init__(self, arg: Formula, /) -> None: ...
    @property
    def size(self) -> Size: ...
    def way_back(self) -> WayBack:
        """A copy, as of now."""

    def keep(self, variables: Sequence[int]) -> None:
        """In each cluster, the passes leave these the values that they take."""

    def formula(self) -> Formula: ...
    def components(self) -> list[Formula]: ...

def complete(
    formula: Formula, start: NDArray[numpy.uint8], meter: Meter
) -> NDArray[numpy.uint8] | None:
    """A solution whose first values are `start`, if there is one."""

def prove_rigid(database: Database, budget: int, meter: Meter) -> bool: ...
def is_contractible(formula: Formula, budget: int, meter: Meter) -> bool: ...
def has_contractible_islands(formula: Formula, meter: Meter) -> bool: ...

class Trace:
    def __len__(self) -> int: ...

def least_clusters(trace: Trace) -> int: ...

class GluedTrace:
    """The clusters of a trace, numbered from 0."""

    def __init__(self, trace: Trace, by_blocks: bool, memory: int, meter: Meter) -> None:
        """Glues the trace, and uses it up."""

    @property
    def clusters(self) -> int: ...
    def pick(self, numbers: Sequence[int]) -> NDArray[numpy.uint8]:
        """A row for each number, with a solution in that cluster."""

    def locate(self, solution: NDArray[numpy.uint8]) -> int:
        """The number of its cluster. It must be a solution."""

def search(
    formula: Formula, strategy: Strategy, tracing: bool, memory: int, meter: Meter
) -> tuple[int, bool, Trace | None]:
    """
    Z(-1), whether the clusters may differ from it, and the trace if asked for and it fitted.

    The recurrence is Search::branch_on, in cpp/count/search.cpp.
    """

def kinds_of(formula: Formula, meter: Meter) -> NDArray[numpy.uint32]:
    """A number for each literal. A symmetry keeps those numbers."""

def swaps_of(formula: Formula, literals: Sequence[int], meter: Meter) -> NDArray[numpy.uint32]:
    """
    For each two neighbours in the list, each literal's image under a symmetry that
    exchanges them. No row unless all are found.
    """

def branching_order(formula: Formula, strategy: Strategy, meter: Meter) -> NDArray[numpy.uint32]:
    """The variables of a connected formula, in the strategy's order."""

def width_of(formula: Formula, strategy: Strategy, meter: Meter) -> int:
    """The width of the strategy's order."""

def z_of_chain(formula: Formula, meter: Meter) -> int | None: ...

class ListColouring:
    @staticmethod
    def of(
        neighbours: tuple[NDArray[numpy.int64], NDArray[numpy.int32]],
        colors: int,
        exact: bool,
        memory: int,
    ) -> ListColouring: ...
    def count(self, meter: Meter) -> int: ...

    MOST_VERTICES: int = 256

    MOST_COLORS: int = 32

class Purpose(enum.Enum):
    Z = 0

    MARGINALS = 1

    NUMBERING = 2

class Buckets:
    @property
    def z(self) -> int: ...
    @property
    def where_true(self) -> list[int]:
        """Only for MARGINALS."""

    def solutions_at(self, numbers: Sequence[int]) -> NDArray[numpy.uint8]:
        """Only for NUMBERING."""

def eliminate_buckets(
    formula: Formula, order: Order, purpose: Purpose, memory: int, meter: Meter
) -> Buckets | None:
    """None if the formula is too wide."""

class Keep(enum.Enum):
    NOTHING = 0

    TALLIES = 1

    CLUSTERS = 2

    POINTS = 3

class Enumerated:
    @property
    def solutions(self) -> int: ...
    @property
    def where_true(self) -> list[int]: ...
    @property
    def has_points(self) -> bool: ...
    def solutions_at(self, numbers: Sequence[int]) -> NDArray[numpy.uint8]: ...

def enumerate_on_bit_sets(
    formula: Formula, keep: Keep, memory: int, meter: Meter
) -> Enumerated | None:
    """None if it is too large, or has an unbarred variable."""

class PairedClusters:
    """Numbered from 0."""

    @property
    def clusters(self) -> int: ...
    def pick(self, numbers: Sequence[int]) -> NDArray[numpy.uint8]: ...
    def locate(self, solution: NDArray[numpy.uint8]) -> int:
        """The number of its cluster. It must be a solution."""

class Paired:
    """The boxes of a formula that pairing leaves over."""

    @property
    def z(self) -> int: ...
    @property
    def where_true(self) -> list[int]: ...
    def joined(self, meter: Meter) -> PairedClusters | None:
        """Uses up the record of the search. None if there is none."""

def pair_boxes(formula: Formula, keep: Keep, memory: int, meter: Meter) -> Paired | None:
    """None if the formula is too large."""

class Listing:
    """All solutions of a problem, ascending."""

    def __init__(self, sizes: NDArray[numpy.int32], words: NDArray[numpy.uint64]) -> None: ...
    def __len__(self) -> int: ...
    def words(self) -> NDArray[numpy.uint64]:
        """
        Each solution, with just enough bits for each variable, the first one highest.
        """

    def leaders(self, meter: Meter) -> NDArray[numpy.uint32]:
        """For each solution, the place of the first one in its cluster."""

    def z_minus_one(self, meter: Meter) -> int: ...
    def diagram(
        self, order: Sequence[int], memory: int, meter: Meter
    ) -> clustercount._native.diagrams.Bdd:
        """Only for Booleans. The diagram calls variable k `order[k]`."""

def list_solutions(
    sizes: NDArray[numpy.int32],
    loads: NDArray[numpy.int64],
    capacities: NDArray[numpy.int64],
    most: int,
    meter: Meter,
) -> Listing | None:
    """
    `loads` has a weight for each value and row. None past `most` solutions.
    """

def count_if_tiny(
    sizes: NDArray[numpy.int32],
    literals: NDArray[numpy.int32],
    starts: NDArray[numpy.int64],
    ends: NDArray[numpy.int32],
) -> tuple[int, int, int] | None:
    """
    The clusters, Z(-1) and solutions of clauses and edges, if listing them is quick.
    """

class TraceOf(enum.Enum):
    BOXES = 1

    SOLUTIONS = 2

    SHAPES = 3

class Role(enum.IntEnum):
    PLAIN = 0

    VALUE = 1

    HELPER = 2

def trace_for(
    formula: Formula,
    strategy: Strategy,
    goal: TraceOf,
    roles: NDArray[numpy.uint8],
    memory: int,
    meter: Meter,
) -> Trace | None:
    """None if there is no solution."""

def tally_sides(trace: Trace) -> list[list[int]]:
    """For each variable, the total where it is 0, 1, and a star."""

def total_where_true(trace: Trace, variables: Sequence[int]) -> int | None:
    """None if they are never all true."""

def circuit_of(
    trace: Trace, said: Sequence[Sequence[int]], first_place: int
) -> tuple[
    list[tuple[int, tuple[list[int], list[int]] | None, tuple[list[int], list[int]] | None]],
    tuple[list[int], list[int]],
]:
    """
    The decisions and the root of a `Circuit`, as plain tuples.

    `said` has the circuit's literals for each of the trace's.
    """

class Census:
    """The clusters of a trace for Goal.SHAPES."""

    def __init__(
        self,
        trace: Trace,
        roles: NDArray[numpy.uint8],
        owners: NDArray[numpy.uint32],
        places: NDArray[numpy.uint32],
        memory: int,
        meter: Meter,
    ) -> None:
        """Glues the trace, and uses it up. The arrays are those of `Meaning`."""

    def clusters(self) -> int: ...
    def whole(self) -> int:
        """All clusters as one."""

    def size(self, arg: int, /) -> int: ...
    def z(self, arg: int, /) -> int: ...
    def sizes(self, arg: int, /) -> list[tuple[int, int]] | None: ...
    def frozen_counts(self) -> list[tuple[int, int]]: ...
    def moments(self) -> list[int]: ...
    def smallest(self) -> int: ...
    def ranked(self, arg: int, /) -> int: ...
    def least(self, arg: int, /) -> NDArray[numpy.uint8]:
        """Its least solution."""

    def frozen(self, arg: int, /) -> NDArray[numpy.uint8]:
        """1 for each variable that it freezes."""

    def tallies(self) -> tuple[list[int], list[tuple[list[int], int]]]:
        """The fields of `ClusterTallies`."""

    def locate(self, arg: NDArray[numpy.uint8], /) -> int: ...
    def members(self, arg: int, /) -> list[tuple[list[int], list[int]]]:
        """The literals and the factors of each."""

    def solutions_at(self, arg0: int, arg1: Sequence[int], /) -> NDArray[numpy.uint8]: ...

class Overlaps:
    """Counts the pairs of solutions at each distance."""

    def __init__(self, variables: int, memory: int, most_cube_pairs: float) -> None: ...
    def add(self, pieces: Sequence[tuple[Sequence[tuple[int, int]], Sequence[int]]]) -> int:
        """Gives the number of the region that they make up."""

    def pairs_in(self, region: int) -> list[int]: ...

def core_of(
    literals: NDArray[numpy.int32], starts: NDArray[numpy.int64], solution: NDArray[numpy.uint8]
) -> NDArray[numpy.uint8]:
    """1 for each variable in the whitening core."""

class Solver:
    """A SAT solver with a stack of assumptions."""

    def __init__(self, formula: Formula, meter: Meter) -> None: ...
    def assume(self, literal: int) -> bool:
        """False at a conflict. It must be retracted even then."""

    def assume_star(self, variable: int) -> bool:
        """Likewise."""

    def retract(self) -> None: ...
    def is_false(self, literal: int) -> bool: ...
    def is_assigned(self, literal: int) -> bool: ...
    def solve(self, preferred: NDArray[numpy.uint32], conflicts: int) -> bool | None:
        """
        Is there a model? None after so many conflicts.

        It first tries the preferred literals, one for each variable, in their order.
        """

    def model(self) -> NDArray[numpy.uint8]:
        """The one that `solve` has just found."""
