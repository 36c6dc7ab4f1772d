"""Numbers the clusters of a formula, by the steps of a count and the way back through them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from clustercount._native.search import Formula, Numbering, WayBack
from clustercount.exact.search.encoding.encoding import Values
from clustercount.exact.search.formula import first_budget
from clustercount.exact.search.numbering.numbered import Independent, Mapped, Numbered
from clustercount.exact.search.portfolio.portfolio import Portfolio
from clustercount.exact.search.portfolio.scheduler import with_stack
from clustercount.exact.search.preprocess.simplify import Simplifier
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import CLUSTERS, POINTS


def bits(values: Values) -> NDArray[np.uint8]:
    return np.ascontiguousarray(values, np.uint8)


class Deferred(Numbered):
    """A formula whose clusters are numbered by `number`, once that is needed."""

    def __init__(
        self, settings: Settings, formula: Formula, number: Callable[[Settings, Formula], Numbered]
    ) -> None:
        self.settings, self.formula, self.number = settings, formula, number

    @cached_property
    def numbered(self) -> Numbered:
        return self.number(self.settings, self.formula)

    @property
    def count(self) -> int:
        return self.numbered.count

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        return self.numbered.pick(numbers, rng)

    def sample(self, samples: int, rng: Generator) -> Values:
        return self.numbered.sample(samples, rng)

    def locate(self, solution: Values) -> Hashable:
        return self.numbered.locate(solution)

    def together(self, first: Values, second: Values) -> bool:
        if "numbered" in vars(self):  # the work is done already
            return self.numbered.together(first, second)
        return in_one_cluster(self.settings, self.formula, bits(first), bits(second))


class Glued(Numbered):
    """A glued trace. Picking and locating recurse as deep as the search did."""

    def __init__(self, numbering: Numbering, variables: int) -> None:
        self.numbering, self.variables = numbering, variables

    @property
    def count(self) -> int:
        return self.numbering.clusters

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        return with_stack(self.variables, lambda: self.numbering.pick(numbers))

    def locate(self, solution: Values) -> Hashable:
        return with_stack(self.variables, lambda: self.numbering.locate(bits(solution)))


class Unconstrained(Numbered):
    """Barred variables in no clause. Each point is a cluster, and its bits are its number."""

    def __init__(self, variables: int) -> None:
        self.variables = variables

    @property
    def count(self) -> int:
        return 1 << self.variables

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        size = self.variables // 8 + 1
        packed = np.frombuffer(
            b"".join(each.to_bytes(size, "little") for each in numbers), np.uint8
        )
        return np.unpackbits(packed.reshape(-1, size), 1, self.variables, "little")

    def locate(self, solution: Values) -> Hashable:
        return bits(solution).tobytes()


def number_formula(settings: Settings, formula: Formula) -> Numbered:
    return Deferred(settings, formula, simplify_and_number)


def simplify_and_number(settings: Settings, formula: Formula) -> Numbered:
    simplifier = simplifier_of(settings, formula)
    simplifier.simplify(first_budget(settings, formula))
    database = simplifier.database
    return number_components(settings, database.components(), database.way_back())


def simplifier_of(settings: Settings, formula: Formula) -> Simplifier:
    return Simplifier(formula, settings.techniques, CLUSTERS | POINTS, Timer(settings.recorder))


def number_components(settings: Settings, components: Sequence[Formula], way: WayBack) -> Numbered:
    loose = np.array([each.origins()[0] for each in components if not each.clauses], np.intp)
    numbered: list[tuple[Values, Numbered]] = [(loose, Unconstrained(len(loose)))]
    numbered += [
        (each.origins(), Deferred(settings, each, number_component))
        for each in components
        if each.clauses
    ]
    return before_simplifying(Independent(way.variables, 2, numbered), way)


def before_simplifying(simplified: Numbered, way: WayBack) -> Numbered:
    return Mapped(
        simplified,
        up=lambda solutions, _: way.up(bits(solutions)),
        down=lambda solution: way.down(bits(solution)),
    )


def number_component(settings: Settings, component: Formula) -> Numbered:
    portfolio = Portfolio(settings, component, CLUSTERS | POINTS, patient=True)
    for _ in portfolio.run():
        pass
    if portfolio.glued:
        numbering, way = portfolio.glued
        glued = Glued(numbering, component.variables)
        return before_simplifying(glued, way) if way else glued
    restart = portfolio.restart
    assert restart, "a patient portfolio finishes, restarts, or runs out of memory"
    return number_components(
        replace(settings, budget=restart.budget), restart.components, restart.way_back
    )


def in_one_cluster(
    settings: Settings, formula: Formula, first: NDArray[np.uint8], second: NDArray[np.uint8]
) -> bool:
    """Barred variables are constant on a cluster, so they tell the two apart or can be fixed.

    What is left simplifies further, and may have new bars. Only a component that has none, and in
    which the two solutions still differ, is numbered.
    """
    pending = [(formula, first, second, False)]
    hard = []
    while pending:
        formula, first, second, is_simplified = pending.pop()
        differs = first != second
        if not differs.any():
            continue
        if formula.bars()[differs].any():
            return False
        if is_simplified and not formula.barred:
            hard.append((formula, first, second))
            continue
        simplifier = simplifier_of(settings, formula)
        simplifier.database.fix_barred(first)
        simplifier.simplify(first_budget(settings, formula))
        way = simplifier.database.way_back()
        first, second = way.down(first), way.down(second)
        for each in simplifier.database.components():
            pending.append((each, first[each.origins()], second[each.origins()], True))
    hard.sort(key=lambda case: case[0].variables)
    for formula, first, second in hard:
        numbered = number_component(settings, formula)
        if numbered.locate(first) != numbered.locate(second):
            return False
    return True
