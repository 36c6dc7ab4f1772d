"""The techniques that the checker has a rule for. Any other is off while a certificate is written.

A pass belongs here if it only adds and removes implied clauses, and eliminates variables by giving
their clauses to `WayBack::require`. A strategy belongs here if it leaves a whole trace.
"""

from collections.abc import Sequence
from dataclasses import replace

from clustercount._native.search import Formula, Strategy
from clustercount.exact.search.portfolio.strategies import ACTIVITY
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.techniques import CLUSTERS, Invariant, Technique, Techniques, Z

PASSES = {"pure_literals", "subsume", "probe", "vivify", "equate", "eliminate"}
OTHER_TECHNIQUES = {"decode", "pin", "theorems", "quick_try"}
STRATEGIES = {"sweep", "activity", "dissect", "saturate", "symmetric", "lookahead"}


class Ruled(Techniques):
    def allows(self, technique: Technique, keeping: Invariant = CLUSTERS | Z) -> bool:
        has_rule = technique.name in PASSES or technique.name in OTHER_TECHNIQUES
        return has_rule and super().allows(technique, keeping)


def ruled(settings: Settings) -> Settings:
    def strategies(formula: Formula) -> Sequence[Strategy]:
        chosen = [each for each in settings.strategies(formula) if each.name in STRATEGIES]
        return chosen or [ACTIVITY]

    return replace(settings, techniques=Ruled(settings.techniques.off), strategies=strategies)
