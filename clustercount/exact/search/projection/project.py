"""Turns a projected problem into constraints on its shown variables alone.

Hidden variables that share a constraint form a *group*, and each group with its constraints says
something of the shown variables next to it. That is compiled to a diagram. If the diagram has a
short CNF, the clauses take the group's place. A group that reaches most of its component is
compiled together with all of that, and the diagram then *stands alone*.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustercount._native.diagrams import Bdd
from clustercount.exact.compiled import booleans_of
from clustercount.exact.search import tuning
from clustercount.exact.search.projection.compile import Quantified, well_ordered
from clustercount.exact.search.projection.forget import forgetting
from clustercount.exact.search.task import Task, with_stack
from clustercount.problem import Clauses, Diagram, Problem
from clustercount.problem.sections import Indexes, Scopes, Section

AS_CLAUSES = "as_clauses"


class Placed(NamedTuple):
    """Variable k of the diagram is Boolean k of `booleans_of`, for these variables."""

    variables: Indexes
    bdd: Bdd


class Projection(NamedTuple):
    """The solutions are those of `exact` on `variables`, times those of each diagram in `alone`."""

    variables: Indexes
    plain: Problem  # on `variables`
    entangled: Sequence[Placed]  # further constraints on the variables of `plain`
    alone: Sequence[Placed]  # on Boolean variables

    def exact(self, task: Task) -> Problem:
        return _with_diagrams(self.plain, self.entangled, task)

    def loose(self, task: Task) -> Problem:
        """With the clusters and holes of `exact`, and perhaps helper variables after its own.

        Here the search can tell from the clauses when a variable of a diagram is pure.
        """
        if not self.entangled or not self.plain.is_cnf:
            return self.exact(task)
        clauses, variables = self.plain.clauses, self.plain.variables
        for own, bdd in self.entangled:
            one_way = with_stack(len(own), partial(bdd.as_implications, task.memory, task))
            helpers = np.arange(variables, variables + bdd.size)
            clauses += Clauses(*one_way).renamed(np.append(own, helpers))
            variables += bdd.size
        return Problem(range(variables), [range(2)] * variables, clauses)

    def as_one_problem(self, task: Task) -> tuple[Indexes, Problem]:
        """The shown variables, with those of `alone` last, and a problem on them."""
        variables = np.concatenate([self.variables, *(each.variables for each in self.alone)])
        domains = [*self.plain.domains, *[range(2)] * (len(variables) - len(self.variables))]
        wider = replace(self.exact(task), names=range(len(variables)), domains=domains)
        places = np.zeros(variables.max(initial=0) + 1, np.intp)
        places[variables] = np.arange(len(variables))
        alone = [Placed(places[own], bdd) for own, bdd in self.alone]
        return variables, _with_diagrams(wider, alone, task)


class Projector:
    """Does what is quick at once. `finish` does the rest, and may be called again if stopped."""

    def __init__(self, problem: Problem, task: Task) -> None:
        stages = list(forgetting(problem, task))
        self.given, self.lightened = problem, stages[0]  # both have the projection of the last
        self.rows = Scopes(stages[-1])
        self.is_plain = ~self.rows.holding(~self.rows.is_shown)
        self.clauses: list[Clauses] = []
        self.entangled: list[Placed] = []
        self.alone: list[Placed] = []
        self.pending: list[tuple[Indexes, Quantified, bool]] = []
        for component in self.rows.linked_by(np.ones(problem.variables, np.bool_)):
            if not self.is_plain[component].all():
                self._take(component, task)

    def finish(self, task: Task) -> Projection:
        while self.pending:
            variables, quantified, is_whole = self.pending[0]
            self._keep(variables, quantified.diagram(task), is_whole, task)
            del self.pending[0]
        is_left = self.rows.is_shown.copy()
        for each in self.alone:
            is_left[each.variables] = False
        variables, plain = self.rows.section(np.flatnonzero(self.is_plain), np.flatnonzero(is_left))
        places = np.cumsum(is_left) - 1
        clauses = Clauses.joined([plain.clauses, *(c.renamed(places) for c in self.clauses)])
        entangled = [Placed(places[own], bdd) for own, bdd in self.entangled]
        return Projection(variables, replace(plain, clauses=clauses), entangled, self.alone)

    def _take(self, component: Indexes, task: Task) -> None:
        whole = self.rows.section(component)
        groups = [(each.shown, Quantified(each.problem, task)) for each in _groups_of(whole)]
        covers = [self._cover(shown, each.quickly(task), task) for shown, each in groups]
        stubborn = [group for group, cover in zip(groups, covers, strict=True) if cover is None]
        widest = max((len(shown) for shown, _ in stubborn), default=-1)
        reaches_most = widest >= tuning.MOST_OF_COMPONENT * len(whole.shown)
        is_whole = reaches_most and self._is_boolean(whole.shown)
        if is_whole:
            self.is_plain[component] = False
            stubborn = [(whole.shown, Quantified(whole.problem, task))]
        else:
            self.clauses += (each for each in covers if each is not None)
        for shown, quantified in stubborn:
            if bdd := quantified.quickly(task):
                self._keep(shown, bdd, is_whole, task)
                continue
            if self.given.is_cnf:
                quantified.as_given = partial(self._component_as_given, shown)
            self.pending.append((shown, quantified, is_whole))

    def _keep(self, variables: Indexes, bdd: Bdd, is_whole: bool, task: Task) -> None:
        bdd = well_ordered(bdd, task)
        if (cover := self._cover(variables, bdd, task)) is not None:
            self.clauses.append(cover)
        else:
            (self.alone if is_whole else self.entangled).append(Placed(variables, bdd))

    def _is_boolean(self, variables: Indexes) -> bool:
        return bool((self.given.sizes[variables] == 2).all())

    def _cover(self, variables: Indexes, bdd: Bdd | None, task: Task) -> Clauses | None:
        """The diagram as a few clauses, if it is that."""
        if bdd is None:
            return None
        if bdd.root <= 1:
            return Clauses.of([] if bdd.root else [[]])
        if self._is_boolean(variables) and task.settings.allows(AS_CLAUSES):
            most = min(bdd.size, tuning.MOST_CLAUSES_OF_A_COVER)
            with task.limited(tuning.STEPS_FOR_A_COVER) as brief, suppress(MemoryError):
                found = with_stack(
                    len(variables), partial(bdd.as_clauses, most, task.memory, brief)
                )
                return found and Clauses(*found).renamed(variables)
        return None

    def _component_as_given(self, shown: Indexes) -> Problem:
        rows, components = self._components_as_given
        variables, problem = rows.section(components[int(shown[0])])
        return replace(problem, shown=tuple(np.flatnonzero(np.isin(variables, shown)).tolist()))

    @cached_property
    def _components_as_given(self) -> tuple[Scopes, dict[int, Indexes]]:
        """For each variable, the rows of its component."""
        rows = Scopes(self.given)
        components = rows.linked_by(np.ones(self.given.variables, np.bool_))
        return rows, {v: each for each in components for v in rows.variables_in(each).tolist()}


def _groups_of(component: Section) -> Iterator[Section]:
    """Each with the plain constraints that lie within it, which can only make it narrower."""
    rows = Scopes(component.problem)
    is_plain = ~rows.holding(~rows.is_shown)
    for group in rows.linked_by(~rows.is_shown):
        if len(group) > tuning.WORTH_NARROWING * len(rows):
            is_outside = np.ones(component.problem.variables, np.bool_)
            is_outside[rows.variables_in(group)] = False
            group = np.union1d(group, np.flatnonzero(is_plain & ~rows.holding(is_outside)))
        variables, problem = rows.section(group)
        yield Section(component.variables[variables], problem)


def _with_diagrams(problem: Problem, placed: Sequence[Placed], task: Task) -> Problem:
    diagrams = (_as_diagram(each, problem.sizes, task) for each in placed)
    return replace(problem, constraints=(*problem.constraints, *diagrams))


def _as_diagram(placed: Placed, sizes: NDArray[np.int32], task: Task) -> Diagram:
    variables, bdd = placed
    own = Problem(range(len(variables)), list(map(range, sizes[variables].tolist())))
    owners = [variable for variable, _ in booleans_of(own)]
    scope = list(dict.fromkeys(owners[boolean] for boolean in bdd.order))

    def choices(variable: int) -> list[list[int]]:
        first, size = bisect_left(owners, variable), len(own.domains[variable])
        if size == 2:
            return [[2 * first + 1], [2 * first]]
        return [[2 * (first + k) + (k != value) for k in range(size)] for value in range(size)]

    cubes = list(map(choices, scope))
    cells = with_stack(len(owners), partial(bdd.as_layers, cubes, task.memory, task))
    layers = (each.reshape(-1, len(values)) for each, values in zip(cells, cubes, strict=True))
    return Diagram(tuple(variables[scope].tolist()), tuple(layers))
