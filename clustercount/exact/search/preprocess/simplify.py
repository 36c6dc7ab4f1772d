"""Runs the passes in rounds, for as long as they pay."""

from collections.abc import Sequence

from clustercount._native.search import Database, Formula, is_contractible
from clustercount.exact.search.preprocess.passes import SHRINKING, TIGHTENING, Pass
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import THEOREMS, Invariant, Techniques
from clustercount.results.statistics import Effort

WORTH_ANOTHER_ROUND = 0.9


class Simplifier:
    """Uses the passes that keep `keeping`."""

    def __init__(
        self, formula: Formula, techniques: Techniques, keeping: Invariant, timer: Timer
    ) -> None:
        self.database = Database(formula)
        self.techniques, self.keeping, self.timer = techniques, keeping, timer
        self.settled = False  # a larger budget would find nothing more
        self._variables_before_round = 0

    def simplify(self, budget: int) -> None:
        self.tighten(budget)
        self.shrink(budget)

    def tighten(self, budget: int) -> None:
        """The first half of a round. Elimination can hide what `prove_contractible` looks for."""
        self._variables_before_round = self.database.size.variables
        self.settled = self.run(TIGHTENING, budget)

    def shrink(self, budget: int) -> None:
        """The second half of a round, and further rounds."""
        self.run(SHRINKING, budget)
        while 0 < self.database.size.variables < WORTH_ANOTHER_ROUND * self._variables_before_round:
            self.tighten(budget)
            self.run(SHRINKING, budget)

    def prove_contractible(self, budget: int) -> bool:
        """True if no cluster has a hole, so that the clusters equal Z(-1)."""
        if not self.techniques.allows(THEOREMS):
            return False
        with self.timer.doing(THEOREMS.name):
            proved = is_contractible(self.database.formula(), budget, self.timer)
        self.timer.recorder.add(Effort(THEOREMS.name, successes=proved))
        return proved

    def run(self, passes: Sequence[Pass], budget: int) -> bool:
        """True if a larger budget would find nothing more."""
        settled = True
        for each in passes:
            if self.techniques.allows(each, self.keeping):
                settled &= self._run_one(each, budget)
        return settled

    def _run_one(self, technique: Pass, budget: int) -> bool:
        if not self.timer.recorder.on:
            return technique.run(self.database, budget, self.timer)
        before = self.database.size
        with self.timer.doing(technique.name):
            settled = technique.run(self.database, budget, self.timer)
        after = self.database.size
        self.timer.recorder.add(
            Effort(
                technique.name,
                variables_removed=before.variables - after.variables,
                clauses_removed=before.clauses - after.clauses,
                variables_barred=max(after.barred - before.barred, 0),
            )
        )
        return settled
