"""What an engine offers once it has compiled a problem. The queries know nothing else of it.

There are three depths, each dearer than the last, and a question takes the cheapest that serves:
`Clusters` tells clusters apart, `Solutions` holds every solution, and `Shapes` knows both.

Everything is in indexes. In a point of a projected problem, the hidden variables' entries mean
nothing.
"""

import random
from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from clustercount.problem import Problem
from clustercount.problem.packing import Packing
from clustercount.results.events import Emit

Point = NDArray[np.int32]  # a value for each variable
Points = NDArray[np.int32]  # a point in each row
Box = dict[int, int]  # for some variables, a set of values as a bit mask
Tallies = dict[int, Counter[int]]  # for some variables, a weight for each set of values
Step = tuple[int, int]  # a variable and its new value

Result = TypeVar("Result")
Route = Generator[float, None, Result]  # yields the work since its last turn, in about microseconds
# An engine calls this with its work, at the same places in every run. It may raise to end the work.
OnWork = Callable[[float], None]
STEPS_PER_MICROSECOND = 1000  # the search engine counts its work in steps

MOMENTS = 5  # the powers 0 to 4 of the clusters' sizes


class Stopped(Exception):
    """Unwinds work that has reached a limit, or is no longer needed, up to whoever stopped it."""

    def __init__(self, by: object) -> None:
        super().__init__()
        self.by = by


class Clusters(Protocol):
    """The clusters of a whole problem, numbered from 0 in no particular order."""

    @property
    def count(self) -> int: ...

    def pick_many(self, numbers: Sequence[int], rng: random.Random) -> Points:
        """A solution in each cluster. Free choices follow `rng`, but it is not uniform."""

    def locate(self, solution: Point) -> Hashable:
        """A mark that two solutions share exactly if they lie in one cluster."""


class Solutions(Protocol):
    """The solutions of a whole problem."""

    @property
    def count(self) -> int: ...

    def sample(self, samples: int, rng: random.Random) -> Points:
        """Independent and exactly uniform. There must be a solution."""


class Weighed(NamedTuple):
    """A total over an independent part, and how each variable's sets of values share it."""

    total: int
    tallies: Tallies


class Conjunction(NamedTuple):
    literals: Sequence[int]  # Boolean k of `booleans_of` is k + 1, and its negation -(k + 1)
    decisions: Sequence[int]  # places in `Circuit.decisions`, with no Boolean in common


class Decision(NamedTuple):
    """`high` holds the Boolean's own literal, and `low` its negation. None is false."""

    boolean: int
    low: Conjunction | None
    high: Conjunction | None


class Circuit(NamedTuple):
    """A smooth decision-DNNF with one model for each solution. Children come before parents."""

    decisions: Sequence[Decision]
    root: Conjunction | None


class Flat(NamedTuple):
    """An ordered BDD. Node 0 is false, 1 true, and k + 2 is `nodes[k]`; children come first."""

    order: list[int]  # the Booleans from the top down
    nodes: list[tuple[int, int, int]]  # a Boolean, the low child and the high child
    root: int


class Retract(NamedTuple):
    """Of each list in `choices` exactly one Boolean is true: they are one variable's values."""

    flat: Flat
    choices: list[list[int]]


class Shape(NamedTuple):
    """A cluster's size, its least solution, and which variables it freezes."""

    size: int
    least: Point
    frozen: NDArray[np.bool_]


class SizeSummary(NamedTuple):
    moments: list[int]  # for k below MOMENTS, the sum of the clusters' sizes to the power k
    smallest: int


class Part(Protocol):
    """The clusters of an independent part that has solutions. Each is known by an integer.

    `locate` takes a point of the whole problem. All other points are on the part's `variables`.
    """

    @property
    def variables(self) -> NDArray[np.intp]:
        """Ascending."""

    @property
    def clusters(self) -> int: ...

    @property
    def solutions(self) -> int: ...

    @property
    def z_minus_one(self) -> int:
        """Only single changes have one."""

    def sizes(self, most_bars: int) -> Counter[int] | SizeSummary:
        """The number of clusters of each size. Past so many distinct sizes, a summary will do."""

    def frozen_counts(self) -> Counter[int]:
        """The number of clusters by how many variables they freeze."""

    def tallies(self) -> Tallies:
        """The number of clusters in which a variable takes exactly a set of values."""

    def ranked(self, rank: int) -> int:
        """The cluster at a rank from 0: the largest first, then by the least solution."""

    def shape(self, cluster: int) -> Shape: ...

    def z_of(self, clusters: Sequence[int]) -> list[int]:
        """Each cluster's own Z(-1)."""

    def locate(self, solution: Point) -> int: ...

    def solutions_at(self, cluster: int, indexes: Sequence[int]) -> Points:
        """Each index below the cluster's size gives another of its solutions."""


class Shapes(NamedTuple):
    """A cluster of the problem is the box `loose` times one cluster of each part."""

    loose: Box
    parts: Sequence[Part]


class Nested(NamedTuple):
    """One of several sets of solutions, each of which holds the one before."""

    solutions: int
    clusters: int
    # The mark of each cluster of the set before, with that of the cluster here that holds it.
    images: Iterable[tuple[Hashable, Hashable]]


class Found(NamedTuple):
    steps: list[Step] | None  # None if the two solutions are in different clusters
    # In their place, where the problem has moves of its own: the new values after each.
    moves: list[dict[int, int]] | None = None


class Compiler(Protocol):
    """An engine, set to work on one problem. A method gives None if there is no solution."""

    emit: Emit
    problem: Problem
    memory: int | None  # in bytes

    def on(self, problem: Problem) -> "Compiler":
        """The same engine, set to work on another problem."""

    def clusters(self) -> Clusters | None: ...

    def solutions(self) -> Solutions | None: ...

    def solution_tallies(self) -> list[Weighed] | None:
        """For each part, the solutions in which a variable takes a value."""

    def z_tallies(self) -> list[Weighed] | None:
        """For each part, Z(-1) by each variable's set of values, after Moebius inversion."""

    def cluster_tallies(self) -> list[Weighed] | None:
        """For each part, the clusters by each variable's set of values."""

    def circuit(self) -> Circuit: ...

    def flat(self) -> Flat: ...

    def possible_values(self) -> Box | None:
        """A box around the solutions, as small as is quick to find. There may still be none."""

    def retracts(self) -> Iterator[Retract | int]:
        """Factors whose product has the problem's holes. A number stands for so many points."""

    def shapes(self, with_z: bool) -> Shapes | None:
        """Only `with_z` must the parts know Z(-1)."""

    def two_apart(self, on_work: OnWork) -> Sequence[Point] | None:
        """Two solutions in different clusters; none if there is just one cluster."""

    def together(self, first: Point, second: Point, on_work: OnWork) -> bool:
        """Do two solutions lie in one cluster?"""

    def path_search(
        self, packing: Packing, start: Point, goal: Point, shortest: bool
    ) -> Route[Found | None] | None:
        """The engine's own search, if it has one. That ends with None for lack of memory."""


def booleans_of(problem: Problem) -> list[tuple[int, int]]:
    """The variable and the value that each Boolean of a `Circuit` or a `Flat` stands for.

    A variable with two values is one Boolean, which is true for the second. Any other has a Boolean
    for each value, and exactly one of them is true.
    """
    sizes = problem.sizes.tolist()
    return [
        (variable, value)
        for variable in shown_of(problem)
        for value in ([1] if sizes[variable] == 2 else range(sizes[variable]))
    ]


def choices_of(problem: Problem) -> list[list[int]]:
    """The Booleans of each variable that has one for each value."""
    choices: dict[int, list[int]] = {}
    for boolean, (variable, _) in enumerate(booleans_of(problem)):
        if problem.sizes[variable] != 2:
            choices.setdefault(variable, []).append(boolean)
    return list(choices.values())


def shown_of(problem: Problem) -> Sequence[int]:
    return range(problem.variables) if problem.shown is None else problem.shown


def values_of(mask: int) -> list[int]:
    """The members of a set of values, ascending."""
    return [value for value, bit in enumerate(reversed(f"{mask:b}")) if bit == "1"]


def product(factors: Iterable[int]) -> int:
    """By powers, so that many equal factors do not cost a long multiplication each."""
    return prod(factor**times for factor, times in Counter(factors).items())


def completed(tallies: Tallies, box: Box, total: int) -> Tallies:
    """Give each variable's whole set of values the weight that its other sets leave."""
    for variable, mask in box.items():
        own = tallies.setdefault(variable, Counter())
        own[mask] += total - own.total()
    return tallies


def tallies_of(loose: Box, parts: Sequence[Part | Weighed]) -> list[Weighed]:
    """The clusters by each variable's set of values, for the parts that are not yet weighed."""
    # The tallies come first, since a part may learn its count from them.
    weighed = [
        part if isinstance(part, Weighed) else Weighed(tallies=part.tallies(), total=part.clusters)
        for part in parts
    ]
    return [*weighed, Weighed(1, completed({}, loose, 1))]


def loose_tallies(loose: Box) -> list[Weighed]:
    """The solutions of a box, with each variable as a part."""
    return [
        Weighed(mask.bit_count(), {variable: Counter(1 << value for value in values_of(mask))})
        for variable, mask in loose.items()
    ]


def sample_box(box: Box, points: Points, rng: random.Random) -> None:
    """Fill the box's columns of `points` with independent, uniform values."""
    generator = np.random.default_rng(rng.getrandbits(128))
    by_mask: dict[int, list[int]] = {}
    for variable, mask in box.items():
        by_mask.setdefault(mask, []).append(variable)
    for mask, variables in sorted(by_mask.items()):
        values = np.array(values_of(mask), np.int32)
        draws = generator.integers(len(values), size=(len(points), len(variables)), dtype=np.int32)
        points[:, variables] = values[draws]
