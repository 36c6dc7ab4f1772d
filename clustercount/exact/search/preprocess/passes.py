"""The simplifications of a formula: what each keeps, and the order in which they run.

A new pass is a file in `cpp/preprocess/` (see `pass.hpp`) and a line here. On a formula whose
variables are all barred, Z(-1) is the number of solutions, so there every pass keeps that too.
"""

from collections.abc import Callable
from dataclasses import dataclass

from clustercount._native import passes
from clustercount._native.search import Database, Meter
from clustercount.exact.search.techniques import (
    CLUSTERS,
    EQUIVALENCE,
    EVERYTHING,
    HOLES,
    POINTS,
    Technique,
    Z,
)


@dataclass(frozen=True)
class Pass(Technique):
    run: Callable[[Database, int, Meter], bool]


PURE_LITERALS = Pass("pure_literals", CLUSTERS | Z | HOLES | POINTS, passes.set_pure_literals)
PROBE = Pass("probe", EQUIVALENCE, passes.probe)

# These add no tautology, and so hide no structure.
TIGHTENING = (
    PURE_LITERALS,
    Pass("twins", CLUSTERS | Z | POINTS, passes.thin_twins),
    Pass("gauss", EVERYTHING, passes.eliminate_from_xors),
    Pass("subsume", EQUIVALENCE, passes.subsume),
    PROBE,
    Pass("vivify", EQUIVALENCE, passes.vivify),
    PURE_LITERALS,
)
SHRINKING = (
    Pass("conditional", CLUSTERS | Z | HOLES | POINTS, passes.set_conditionally_pure),
    Pass("equate", EVERYTHING, passes.add_equivalences),
    Pass("eliminate", CLUSTERS | Z | HOLES | POINTS, passes.eliminate),
    PURE_LITERALS,
)
