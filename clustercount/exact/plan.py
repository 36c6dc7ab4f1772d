"""Which engine does what, and when. No other module chooses between the engines.

The search finishes more, and sooner, on nearly every kind of input, so it gets the cores first.
The BDD engine can win on tables and wide constraints, which it takes without an encoding.

The calling process makes the plan, and a worker carries it out by `engines.py`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, StrEnum, auto
from numbers import Integral
from typing import TYPE_CHECKING

from clustercount.errors import InputError
from clustercount.results.events import Figure

if TYPE_CHECKING:
    from clustercount.problem import Problem


CORES_TO_SPARE_ONE = 4
BDD_DELAY = 1.0  # seconds; an easy instance should not pay for starting a second worker
# The search is quicker to project a formula, and the BDD engine anything else. But either can be
# the only one to finish, so after this long the other has its turn, even if it must share a core.
SECONDS_TO_PROJECT = 20.0
SECONDS_TO_NEST = 0.5  # the search's lead on a landscape, beside what the BDD engine would need
# Under moves, the search is the quicker only on a wide problem with few solutions.
SECONDS_BEFORE_LISTING = 10.0
AS_LAST_RESORT = math.inf
ONLY = {"clusters": Figure.CLUSTERS, "z": Figure.Z_MINUS_ONE}


class Engine(StrEnum):
    SEARCH = "search"
    BDD = "bdd"


class Uniting(Flag):
    """The routes from a diagram to the clusters under a problem's own moves."""

    SWEEP = auto()
    PEEL = auto()


class Need(Enum):
    """What the plan must know of a question."""

    ORDERED_DIAGRAM = auto()
    EVERY_BOX = auto()


@dataclass(frozen=True)
class Traits:
    """What the plan needs to know of a problem."""

    projected: bool
    has_tables: bool  # or any other constraint that is neither a clause nor an edge
    is_cnf_or_graph: bool = False
    is_formula: bool = False  # a CNF, with any XOR lines
    is_one_diagram: bool = False  # on Booleans, so that it is compiled already
    has_objective: bool = False  # or is a level set
    is_boolean: bool = False
    has_moves: bool = False

    @classmethod
    def of(cls, problem: "Problem") -> "Traits":
        from clustercount.problem import Diagram

        is_formula = problem.is_cnf_with_xors
        is_cnf_or_graph = is_formula or problem.is_list_colouring
        has_objective, is_boolean = problem.margin is not None, bool((problem.sizes == 2).all())
        is_one_diagram = (
            problem.constraint_count == 1
            and any(isinstance(each, Diagram) for each in problem.constraints)
            and is_boolean
            and not has_objective  # on most level sets the search is far the quicker
        )
        kinds = problem.shown is not None, bool(problem.constraints), is_cnf_or_graph, is_formula
        return cls(*kinds, is_one_diagram, has_objective, is_boolean, problem.moves is not None)

    @property
    def prefers_bdd(self) -> bool:
        """A level set is a diagram, which the search takes as it is only if that is on Booleans."""
        return self.has_objective and not self.is_boolean

    @property
    def obstacle_to_certificate(self) -> str | None:
        if self.has_moves:
            return "no certificate covers --moves; --check confirms such a count"
        if self.has_objective:
            return "no certificate covers an objective; --no-objective counts every solution"
        if not self.is_cnf_or_graph:
            return "a certificate covers only a CNF (with any XOR lines) or a graph"
        if self.projected:
            return "no certificate covers a projection; --no-project counts the whole problem"
        return None


@dataclass(frozen=True)
class Counting:
    """What the user asks of a count."""

    solutions: bool = False
    engine: str = "auto"
    check: bool = False
    cores: int | None = None
    seed: int = 0
    statistics: bool = False
    certificate: str | None = None  # the file to write
    only: str | None = None  # a key of ONLY
    distance: int = 1  # how many variables a move may change
    checkpoint: str | None = field(default=None, kw_only=True)  # the file to go on from
    scheduler: str | None = field(default=None, kw_only=True)  # the address of a dask cluster

    def __post_init__(self) -> None:
        if self.certificate is not None and self.engine == Engine.BDD:
            raise InputError("only the search engine writes a certificate")
        if self.engine not in ("auto", *Engine):
            raise InputError(f"there is no engine {self.engine!r}; choose auto, bdd or search")
        if self.cores is not None and self.cores < 1:
            raise InputError("the number of cores must be at least 1")
        if self.only not in (None, *ONLY):
            raise InputError(f"only takes clusters or z, not {self.only!r}")
        if not isinstance(self.distance, Integral) or self.distance < 1:
            raise InputError(f"the distance must be a whole number from 1, not {self.distance!r}")
        object.__setattr__(self, "distance", int(self.distance))  # numpy's would not go into JSON
        if self.distance > 1 and self.only == "z":
            raise InputError("there is no Z(-1) for a distance above 1")
        if self.distance > 1 and self.certificate is not None:
            raise InputError("no certificate covers a distance above 1")

    @property
    def wanted(self) -> tuple[Figure, ...]:
        only = "clusters" if self.distance > 1 else self.only
        figures = (ONLY[only],) if only else tuple(ONLY.values())
        return (*figures, Figure.SOLUTIONS) if self.solutions else figures


@dataclass(frozen=True)
class Attempt:
    """One run of one engine. It starts `delay` seconds in, or once all running ones have ended."""

    engine: Engine
    cores: int = 1
    delay: float = 0
    memory: int | None = None
    seed: int = 0
    theorems: bool = True  # may it skip work where a theorem gives the answer?
    statistics: bool = False
    timeout: float | None = None
    checkpoint: str | None = None
    scheduler: str | None = None
    gives_certificate: bool = False
    checks_certificate: bool = False
    patience: float = math.inf  # at a question, it gives up after so many seconds' work
    uniting: Uniting = Uniting.SWEEP | Uniting.PEEL


def attempts(traits: Traits, counting: Counting, cores: int) -> list[Attempt]:
    """The attempts that race for a count. Under `check`, the search's figures need confirming."""
    if traits.has_moves:
        return racing_with_moves(traits, counting, cores)
    if counting.checkpoint is None and counting.scheduler is None:
        return racing(traits, counting, cores)
    option = "a scheduler" if counting.checkpoint is None else "a checkpoint"
    if counting.check or counting.certificate is not None:
        raise InputError(f"a check or a certificate takes one whole search, and not {option}")
    if counting.distance > 1:
        raise InputError(f"a count with a distance above 1 cannot use {option}")
    if counting.engine == Engine.BDD:
        raise InputError(f"only the search engine can use {option}")
    # Alone, so that a file or an address that is refused ends the count.
    search = Attempt(Engine.SEARCH, cores)
    return [replace(search, checkpoint=counting.checkpoint, scheduler=counting.scheduler)]


def racing_with_moves(traits: Traits, counting: Counting, cores: int) -> list[Attempt]:
    if counting.certificate is not None:
        raise InputError(str(traits.obstacle_to_certificate))
    refused = {
        "--only z": counting.only == "z",
        "--distance": counting.distance > 1,
        "--checkpoint": counting.checkpoint is not None,
        "--scheduler": counting.scheduler is not None,
    }
    for option, is_given in refused.items():
        if is_given:
            raise InputError(f"{option} cannot go with --moves")
    first = replace(attempts_with_moves(counting, cores)[0], patience=math.inf)
    if counting.check:
        return [first, second_opinion(first, has_moves=True)]
    if counting.engine != "auto":
        return [first]
    return [first, Attempt(Engine.SEARCH, max(cores - 1, 1), delay=BDD_DELAY)]


def attempts_with_moves(counting: Counting, cores: int) -> list[Attempt]:
    """One follows when another gives up. A check keeps the peeling for the second opinion."""
    search, bdd = Attempt(Engine.SEARCH, cores), Attempt(Engine.BDD)
    if counting.check:
        bdd = replace(bdd, uniting=Uniting.SWEEP)
    if counting.engine != "auto":
        return [search if counting.engine == Engine.SEARCH else bdd]
    brief = [replace(each, patience=SECONDS_BEFORE_LISTING) for each in (bdd, search)]
    return [*brief, bdd, search]


def take_turns(planned: Sequence[Attempt], cores: int, usable_cores: int) -> bool:
    """Would the attempts, side by side, use more cores than they were given?"""
    return cores < min(sum(each.cores for each in planned), usable_cores)


def racing(traits: Traits, counting: Counting, cores: int) -> list[Attempt]:
    writes = counting.certificate is not None
    if writes and traits.obstacle_to_certificate:
        raise InputError(traits.obstacle_to_certificate)
    if counting.check and counting.distance == 1 and not traits.obstacle_to_certificate:
        # Neither way of confirming can tell that it will not finish, so even one core is shared.
        search = Attempt(Engine.SEARCH, max(cores - 1, 1))
        certifying = replace(search, gives_certificate=writes, checks_certificate=True)
        return [certifying, Attempt(Engine.BDD, delay=BDD_DELAY)]
    if writes:
        return [Attempt(Engine.SEARCH, cores, gives_certificate=True)]
    if counting.engine != "auto" and not counting.check:
        return [Attempt(Engine(counting.engine), cores)]
    if counting.check and cores == 1:
        return [Attempt(Engine.SEARCH), Attempt(Engine.BDD, delay=AS_LAST_RESORT)]
    if counting.check:
        return [Attempt(Engine.SEARCH, cores - 1), Attempt(Engine.BDD)]
    if traits.is_one_diagram:
        return [Attempt(Engine.BDD), Attempt(Engine.SEARCH, max(cores - 1, 1), delay=BDD_DELAY)]
    if cores >= CORES_TO_SPARE_ONE:
        return [Attempt(Engine.SEARCH, cores - 1), Attempt(Engine.BDD, delay=BDD_DELAY)]
    if traits.projected and traits.is_formula:
        return [Attempt(Engine.SEARCH, cores), Attempt(Engine.BDD, delay=SECONDS_TO_PROJECT)]
    if traits.projected or traits.prefers_bdd:
        return [Attempt(Engine.BDD), Attempt(Engine.SEARCH, cores, delay=SECONDS_TO_PROJECT)]
    # Nothing tells which engine will finish, so both take turns.
    if traits.has_objective or not traits.is_cnf_or_graph:
        return [Attempt(Engine.SEARCH, max(cores - 1, 1)), Attempt(Engine.BDD, delay=BDD_DELAY)]
    if traits.has_tables:
        return [Attempt(Engine.SEARCH, cores), Attempt(Engine.BDD, delay=AS_LAST_RESORT)]
    return [Attempt(Engine.SEARCH, cores)]


@dataclass(frozen=True)
class Sampling:
    """What the user asks of an estimate by sampling."""

    samples: int = 100
    confidence: float = 0.99
    counts_first: bool = True

    def __post_init__(self) -> None:
        if self.samples < 1:
            raise InputError("the number of samples must be at least 1")
        if not 0 < self.confidence < 1:
            raise InputError("the confidence must lie between 0 and 1, such as 0.99")


def attempts_to_answer(
    traits: Traits, counting: Counting, cores: int, need: Need | None
) -> list[Attempt]:
    """The attempts at a question beyond the count. One follows when another runs out of memory.

    They do not race by the clock, since a sample depends on the engine that drew it.
    """
    if traits.has_moves:
        return attempts_with_moves(counting, cores)
    if need is Need.ORDERED_DIAGRAM and counting.engine == Engine.SEARCH:
        raise InputError("only --engine bdd can answer this")
    if need is Need.ORDERED_DIAGRAM:
        return [Attempt(Engine.BDD)]
    if counting.engine != "auto":
        return [Attempt(Engine(counting.engine), cores)]
    search, bdd = Attempt(Engine.SEARCH, cores), Attempt(Engine.BDD, delay=AS_LAST_RESORT)
    if traits.prefers_bdd:
        return [bdd, search]
    if traits.projected:
        brief = replace(search, patience=SECONDS_TO_PROJECT)
        return [brief, bdd, search] if traits.is_formula else [bdd, search]
    # The search visits each set of a variable's values, and a diagram only the distinct ones.
    has_tables = traits.has_tables and not traits.has_objective
    return [bdd, search] if need is Need.EVERY_BOX and has_tables else [search, bdd]


def attempts_to_climb(traits: Traits, counting: Counting, cores: int) -> list[Attempt]:
    """For the levels of a landscape. One follows when another gives up.

    The search walks a large diagram far more quickly, but many clusters cost it more.
    """
    if traits.has_moves:
        return [replace(attempts_with_moves(counting, cores)[0], patience=math.inf)]
    if counting.engine != "auto":
        return [Attempt(Engine(counting.engine), cores)]
    if traits.projected or traits.prefers_bdd:
        return [Attempt(Engine.BDD)]
    return [Attempt(Engine.SEARCH, cores, patience=SECONDS_TO_NEST), Attempt(Engine.BDD)]


def second_opinion(attempt: Attempt, has_moves: bool = False) -> Attempt:
    if has_moves:
        return replace(attempt, engine=Engine.BDD, uniting=Uniting.PEEL, patience=math.inf)
    return replace(attempt, engine=Engine.BDD if attempt.engine is Engine.SEARCH else Engine.SEARCH)
