"""Every method, in the order in which it is tried or enters a race. A new one is a line here.

Those for an objective are in `exact/levels/find.py`, so that other problems need not import them.
"""

from clustercount.exact.search import tuning
from clustercount.exact.search.methods import (
    bounds,
    buckets,
    colouring,
    cores,
    diagram,
    forest,
    halving,
    holes,
    joining,
    listing,
    morse,
    recount,
    search,
    sinks,
    theorems,
)
from clustercount.exact.search.projection import compile, reduce, whole
from clustercount.exact.search.reduce import (
    decode,
    diagrams,
    encode,
    graph,
    inputs,
    pin,
    rows,
    simplify,
    split,
)
from clustercount.exact.search.settings import THEOREMS, Settings
from clustercount.results.events import Emit, ignore

METHODS = (
    # A projected problem, its groups of hidden variables, and their diagrams.
    whole.WHOLE,
    reduce.PROJECT,
    *compile.COMPILING,
    *diagram.ON_DIAGRAMS,
    # Any other problem.
    diagrams.DIAGRAMS,
    forest.FOREST,
    colouring.EVEN_WEIGHTS,
    decode.DECODE,
    graph.GRAPH,
    encode.FREE_VARIABLES,
    listing.LISTING,
    joining.JOINING,
    bounds.FIRST_SOLUTION,
    inputs.INPUTS,
    encode.ENCODE,
    split.SPLIT,
    # A connected graph.
    theorems.THREE_COLOURS,
    graph.PEEL,
    colouring.LIST_COLOURING,
    pin.ENCODE_PINNED,
    # A formula, and then each of its components.
    rows.ROWS,
    simplify.SIMPLIFY,
    theorems.UNRAVEL,
    *buckets.CHAINS,
    search.QUICK_TRY,
    holes.RETRACT,
    sinks.SINKS,
    theorems.ISLANDS,
    recount.RIGID,
    *search.SEARCHES_FOR_GLUING,
    *search.SEARCHES,
    simplify.RESTART,
    cores.CORES,
    *buckets.BUCKETS,
    morse.BIT_SETS,
    morse.PAIRING,
    recount.RECOUNT,
    halving.HALVING,
    *bounds.BOUNDING,
)


def settings_for(
    memory: int | None = None,
    cores: int = 1,
    seed: int = 0,
    theorems: bool = True,
    emit: Emit = ignore,
) -> Settings:
    off = frozenset() if theorems else frozenset({THEOREMS})
    seed %= 2**31  # it only steers heuristics, in fixed-width integers
    return Settings(METHODS, memory or tuning.DEFAULT_MEMORY, cores, seed, off, emit)
