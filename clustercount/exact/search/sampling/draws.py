"""Draws unbiased estimates of the clusters of one component (see cpp/bounds/descent.hpp).

A cube that is too hard to count is drawn from in its turn. If it has no barred variable left, and
simplifying bars none, a lower bound stands in for its count.
"""

import math
from itertools import islice
from random import Random

from clustercount._native.cubes import Descent, order_of
from clustercount._native.search import Formula, Meter
from clustercount.exact.search.bounds.anytime import from_below
from clustercount.exact.search.bounds.brief import components_within, count_briefly
from clustercount.exact.search.formula import first_budget
from clustercount.exact.search.portfolio.strategies import DISSECT, SATURATE
from clustercount.exact.search.preprocess.simplify import Simplifier
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import CLUSTERS

CUBE_STEPS = 60_000_000
FIRST_CHOICES = 8
TURNS_FOR_A_BOUND = 20


def log_of(count: int) -> float:
    return math.log(count) if count else -math.inf


def simplified(settings: Settings, formula: Formula, effort: int = 1) -> list[Formula]:
    simplifier = Simplifier(formula, settings.techniques, CLUSTERS, Timer(settings.recorder))
    simplifier.simplify(effort * first_budget(settings, formula))
    return simplifier.database.components()


def least_of(settings: Settings, formula: Formula, turns: int = TURNS_FOR_A_BOUND) -> int:
    return max(each.low for each in islice(from_below(settings, formula), turns))


class Draws:
    """The component must have a barred variable."""

    def __init__(self, settings: Settings, component: Formula, rng: Random) -> None:
        self.settings, self.component, self.rng = settings, component, rng
        # Separators come first, so that a cube falls apart into components that can be counted.
        self.descent = self._descent(component, order_of(component, DISSECT, Meter()))
        self.choices = FIRST_CHOICES
        self.logarithms: list[float] = []
        self.understates = False
        self._most_choices = 0  # that any component of the present draw has needed

    def draw(self) -> None:
        """A draw learns from the earlier ones how deep to go. Each is unbiased at any depth."""
        self._most_choices = 0
        self.logarithms.append(self._within(self.component, self.descent, 0, self.choices))
        if self._most_choices > self.choices:
            self.choices = min(self._most_choices, self.component.barred)
        else:
            self.choices -= min(1 + self.choices // 16, self.choices - 1)

    def _descent(self, formula: Formula, order: list[int]) -> Descent:
        return Descent(formula, order, self.rng.getrandbits(64), Meter())

    def _within(self, formula: Formula, descent: Descent, made: int, choices: int) -> float:
        self._most_choices = max(self._most_choices, made + choices)
        if (drawn := descent.draw(choices)) is None:
            return -math.inf
        cube, log_probability = drawn
        total = -log_probability
        for component in components_within(formula, cube):
            if total > -math.inf:
                total += self._estimate(component, made + choices)
        return total

    def _estimate(self, formula: Formula, made: int, is_simplified: bool = False) -> float:
        figures = count_briefly(self.settings, formula, CUBE_STEPS)
        if figures.clusters is not None:
            return log_of(figures.clusters)
        if formula.barred:
            descent = self._descent(formula, order_of(formula, SATURATE, Meter()))
            return self._within(formula, descent, made, 2 + made // 3)
        if not is_simplified:
            components = simplified(self.settings, formula)
            return sum(self._estimate(each, made, is_simplified=True) for each in components)
        self.understates = True
        return log_of(max(figures.low, least_of(self.settings, formula)))
