"""The clusters of a problem, as a tree of the steps that took it apart.

No step does any work until it is asked, so comparing two solutions does not wait for a count.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from clustercount.exact.search.encoding.encoding import Values
from clustercount.exact.search.product import product_of


class Numbered(ABC):
    @property
    @abstractmethod
    def count(self) -> int:
        """The number of clusters."""

    @abstractmethod
    def pick(self, number: int, rng: Generator) -> Values:
        """A solution in a cluster. Only the choices that stay within it follow `rng`."""

    @abstractmethod
    def locate(self, solution: Values) -> Hashable:
        """A mark that two solutions share exactly if they lie in one cluster."""

    def together(self, first: Values, second: Values) -> bool:
        """Do two solutions lie in one cluster?"""
        return self.locate(first) == self.locate(second)


class Mapped(Numbered):
    """A problem with the clusters of another. `up` and `down` carry solutions between the two."""

    def __init__(
        self,
        inner: Numbered,
        up: Callable[[Values, Generator], Values],
        down: Callable[[Values], Values],
    ) -> None:
        self.inner, self.up, self.down = inner, up, down

    @property
    def count(self) -> int:
        return self.inner.count

    def pick(self, number: int, rng: Generator) -> Values:
        return self.up(self.inner.pick(number, rng), rng)

    def locate(self, solution: Values) -> Hashable:
        return self.inner.locate(self.down(solution))

    def together(self, first: Values, second: Values) -> bool:
        return self.inner.together(self.down(first), self.down(second))


class Rigid(Mapped):
    """A problem in which every solution is a cluster, and so its own mark."""

    def __init__(self, inner: Numbered, up: Callable[[Values, Generator], Values]) -> None:
        super().__init__(inner, up, np.asarray)

    def locate(self, solution: Values) -> Hashable:
        return solution.astype(np.int32).tobytes()

    def together(self, first: Values, second: Values) -> bool:
        return np.array_equal(first, second)


class Independent(Numbered):
    """Components side by side, each with its variables. The others are free, with `values` values."""

    def __init__(
        self, variables: int, values: int, components: Sequence[tuple[Values, Numbered]]
    ) -> None:
        self.variables, self.values, self.components = variables, values, components

    @cached_property
    def count(self) -> int:
        if any(component.count == 0 for _, component in self.components):
            return 0
        return product_of(component.count for _, component in self.components)

    @cached_property
    def radices(self) -> "MixedRadix":
        return MixedRadix([component.count for _, component in self.components])

    def pick(self, number: int, rng: Generator) -> Values:
        solution = rng.integers(self.values, size=self.variables, dtype=np.int32)
        digits = self.radices.digits(number)
        for (variables, component), digit in zip(self.components, digits, strict=True):
            solution[variables] = component.pick(digit, rng)
        return solution

    def locate(self, solution: Values) -> Hashable:
        return tuple(each.locate(solution[variables]) for variables, each in self.components)

    def together(self, first: Values, second: Values) -> bool:
        differs = first != second
        return all(
            component.together(first[variables], second[variables])
            for variables, component in self.components
            if differs[variables].any()
        )


class MixedRadix:
    """Splits numbers into digits by halves, so that many digits do not cost a long division each."""

    def __init__(self, radices: Sequence[int]) -> None:
        self.levels = [list(radices)]  # each holds the products of the pairs in the one before
        while len(last := self.levels[-1]) > 1:
            self.levels.append([product_of(last[at : at + 2]) for at in range(0, len(last), 2)])

    def digits(self, number: int) -> list[int]:
        digits = [number] if self.levels[0] else []
        for radices in reversed(self.levels[:-1]):
            pairs = map(divmod, digits, radices[::2])
            digits = [digit for high, low in pairs for digit in (low, high)][: len(radices)]
        return digits
