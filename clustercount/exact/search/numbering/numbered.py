"""The clusters of a problem, as a tree of the steps that took it apart.

No step does any work until it is asked, so comparing two solutions does not wait for a count.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from clustercount.exact.compiled import product
from clustercount.exact.search.encoding.encoding import Values


def random_below(bound: int, samples: int, rng: Generator) -> list[int]:
    if bound < 2**63:
        numbers: list[int] = rng.integers(bound, size=samples).tolist()
        return numbers
    any_size = random.Random(rng.bytes(32))
    return [any_size.randrange(bound) for _ in range(samples)]


class Numbered(ABC):
    @property
    @abstractmethod
    def count(self) -> int:
        """The number of clusters."""

    @abstractmethod
    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        """A row for each number, with a solution in that cluster. `rng` only moves it within."""

    def sample(self, samples: int, rng: Generator) -> Values:
        """As `pick`, for independent and uniform numbers."""
        return self.pick(random_below(self.count, samples, rng), rng)

    @abstractmethod
    def locate(self, solution: Values) -> Hashable:
        """A mark that two solutions share exactly if they lie in one cluster."""

    def together(self, first: Values, second: Values) -> bool:
        """Do two solutions lie in one cluster?"""
        return self.locate(first) == self.locate(second)


class Mapped(Numbered):
    """A problem with the clusters of another. `up` carries rows of solutions, and `down` one."""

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

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        return self.up(self.inner.pick(numbers, rng), rng)

    def sample(self, samples: int, rng: Generator) -> Values:
        return self.up(self.inner.sample(samples, rng), rng)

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
    """Components, each with its variables. The others are free, and have `values` values."""

    def __init__(
        self, variables: int, values: int, components: Sequence[tuple[Values, Numbered]]
    ) -> None:
        self.variables, self.values, self.components = variables, values, components

    @cached_property
    def count(self) -> int:
        if any(component.count == 0 for _, component in self.components):
            return 0
        return product(component.count for _, component in self.components)

    @cached_property
    def radices(self) -> "MixedRadix":
        return MixedRadix([component.count for _, component in self.components])

    def pick(self, numbers: Sequence[int], rng: Generator) -> Values:
        digits = [self.radices.digits(number) for number in numbers]
        solutions = self._free_values(len(numbers), rng)
        for place, (variables, component) in enumerate(self.components):
            solutions[:, variables] = component.pick([each[place] for each in digits], rng)
        return solutions

    def sample(self, samples: int, rng: Generator) -> Values:
        solutions = self._free_values(samples, rng)
        for variables, component in self.components:
            solutions[:, variables] = component.sample(samples, rng)
        return solutions

    def _free_values(self, rows: int, rng: Generator) -> Values:
        dtype = np.min_scalar_type(self.values)
        values: Values = rng.integers(self.values, size=(rows, self.variables), dtype=dtype)
        return values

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
    """Splits a number by halves, so that many digits do not cost a long division each."""

    def __init__(self, radices: Sequence[int]) -> None:
        self.levels = [list(radices)]  # each holds the products of the pairs in the one before
        while len(last := self.levels[-1]) > 1:
            self.levels.append([product(last[at : at + 2]) for at in range(0, len(last), 2)])

    def digits(self, number: int) -> list[int]:
        digits = [number] if self.levels[0] else []
        for radices in reversed(self.levels[:-1]):
            pairs = map(divmod, digits, radices[::2])
            digits = [digit for high, low in pairs for digit in (low, high)][: len(radices)]
        return digits
