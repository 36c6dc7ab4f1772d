"""Marginals from repeated counts, and the census of a rigid component, so by any counter.

A count may eliminate variables and use symmetry, which a trace of every solution may not. It pays
where that makes all the difference, as with parities and pigeonholes, or where solutions are few.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from clustercount._native.cubes import Lister, restricted
from clustercount._native.diagrams import clauses_of
from clustercount._native.search import Formula, Solver
from clustercount.exact.compiled import (
    Point,
    Points,
    Shape,
    Tallies,
    Weighed,
    loose_tallies,
    product,
)
from clustercount.exact.search import tuning
from clustercount.exact.search.cells import Loose
from clustercount.exact.search.encoding.encoding import Values, bits
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import NO_SOLUTION, Findings, Method, Solved, Subproblem
from clustercount.exact.search.solve import solved
from clustercount.exact.search.subproblems import Cnf, Component, Csp
from clustercount.exact.search.task import LongShot, Task
from clustercount.problem import Problem
from clustercount.problem.clauses import Clauses

TRUE = 1 << 1  # as a set of values
NO_LIMIT = 2**62  # conflicts


class Recounter:
    """Counts and lists the models of a component, or those in which some literals hold."""

    def __init__(self, component: Component, task: Task) -> None:
        assert component.cells
        self.cells, self.task = component.cells, task
        self.clauses = Clauses(*clauses_of(component.formula))
        self.formula = Formula(
            self.clauses.literals, self.clauses.starts, component.variables, all_barred=True
        )
        setting_up = tuning.STEPS_TO_SET_UP_A_LITERAL * component.literals
        self.steps_per_count = tuning.STEPS_TO_START_A_COUNT + setting_up
        self.steps_per_solution = (
            tuning.STEPS_PER_LISTED_VALUE * component.variables + tuning.STEPS_PER_LISTED_SOLUTION
        )

    def whole(self, all_barred: bool = True) -> Csp:
        """As a problem, so that a colouring is recognised."""
        return Csp(Problem.from_cnf(self.clauses, self.cells.size), all_barred)

    @cached_property
    def solutions(self) -> int:
        before = self.task.steps
        solutions = clusters_of(self.whole(), self.task)
        self.steps_per_count += self.task.steps - before
        return solutions

    def count(self, literals: Sequence[int]) -> int:
        self.task.spend(tuning.STEPS_TO_START_A_COUNT)
        return clusters_of(Cnf(restricted(self.formula, literals)), self.task)

    def listed(self) -> Iterator[Values]:
        """The models, in batches."""
        numbering = solved(self.whole(), Goal.CLUSTERS | Goal.POINTS, self.task).numbering
        assert numbering
        batch, rng = tuning.VALUES_AT_ONCE // self.cells.size + 1, np.random.default_rng(0)
        for start in range(0, numbering.count, batch):
            numbers = list(range(start, min(start + batch, numbering.count)))
            self.task.spend(len(numbers) * self.steps_per_solution)
            yield numbering.pick(numbers, rng)

    def weighed(self) -> Weighed:
        booleans = np.unique(self.cells.booleans).tolist()
        steps_to_list = self.solutions * self.steps_per_solution
        steps_to_recount = len(booleans) * self.steps_per_count
        steps = min(steps_to_list, steps_to_recount)
        self.task.stand_back(tuning.STANDING_BACK_FOR_A_TRACE * steps)
        if steps_to_list <= steps_to_recount:
            where_true = np.sum([each.sum(0, np.int64) for each in self.listed()], 0).tolist()
        else:
            where_true = [0] * self.cells.size
            for boolean in booleans:
                where_true[boolean] = self.count([2 * boolean])
        return self.cells.weighed(self.solutions, where_true)

    def ascending(self) -> Iterator[Point]:
        """The solutions in order, by a walk down the cells that a SAT solver keeps from dead ends.

        Where the solver takes longer than a count, a count decides, or few solutions are listed.
        """
        are_few = self.solutions * self.steps_per_solution <= (
            tuning.COUNTS_WORTH_A_LIST * self.steps_per_count
        )
        conflicts = self.steps_per_count // tuning.STEPS_PER_CONFLICT
        solver, order = Solver(self.formula, self.task), self.cells.literals.tolist()
        held: list[int] = []
        model, found = None, 0
        pending = [(0, 0, order[0] ^ 1), (0, 0, order[0])]  # a depth, a cell, and what to hold
        while pending:
            depth, cell, literal = pending.pop()
            while len(held) > depth:
                held.pop()
                solver.retract()
            held.append(literal)
            if not solver.assume(literal):
                continue
            # The last model agrees with all that was held before.
            if model is None or model[literal >> 1] == literal & 1:
                is_solvable = solver.solve(self.cells.preferred, conflicts)
                if is_solvable is None and are_few:
                    points = (p for each in self.listed() for p in self.cells.points_of(each))
                    yield from islice(sorted(points, key=np.ndarray.tolist), found, None)
                    return
                if not (self.count(held) if is_solvable is None else is_solvable):
                    continue
                model = solver.model() if is_solvable else None
            while cell < len(order) and solver.is_assigned(order[cell]):
                cell += 1
            if cell < len(order):
                pending += [(len(held), cell, order[cell] ^ 1), (len(held), cell, order[cell])]
                continue
            if model is None:
                solver.solve(self.cells.preferred, NO_LIMIT)
                model = solver.model()
            found += 1
            yield self.cells.points_of(model[None])[0]


class RigidPart:
    """A `Part` in which no variable can flip, so that each solution is a cluster.

    Its work is done when it is asked: a count, the marginals, or the least solutions.
    """

    def __init__(self, recounter: Recounter) -> None:
        self.recounter, self.variables = recounter, recounter.cells.variables
        self._ascending = recounter.ascending()
        self._ranked: list[int] = []
        self._points: list[Point] = []  # those that anybody has asked about
        self._numbers: dict[bytes, int] = {}

    @property
    def clusters(self) -> int:
        return self.recounter.solutions

    solutions = z_minus_one = clusters

    def _number(self, point: Point) -> int:
        number = self._numbers.setdefault(point.tobytes(), len(self._points))
        if number == len(self._points):
            self._points.append(point)
        return number

    def sizes(self, most_bars: int) -> Counter[int]:
        return Counter({1: self.clusters})

    def frozen_counts(self) -> Counter[int]:
        return Counter({len(self.variables): self.clusters})

    def tallies(self) -> Tallies:
        recounter = self.recounter
        parts: list[Weighed] = []
        for part in solved(recounter.whole(), Goal.WEIGHTS, recounter.task).parts or ():
            parts += loose_tallies(part.box) if isinstance(part, Loose) else [part]
        recounter.solutions = solutions = product(each.total for each in parts)  # spares a count
        where_true = [0] * recounter.cells.size
        for total, tallies in parts:
            for boolean, own in tallies.items():
                where_true[boolean] = solutions // total * own[TRUE]
        return recounter.cells.weighed(solutions, where_true).tallies

    def ranked(self, rank: int) -> int:
        while len(self._ranked) <= rank:
            self._ranked.append(self._number(next(self._ascending)))
        return self._ranked[rank]

    def shape(self, cluster: int) -> Shape:
        return Shape(1, self._points[cluster], np.ones(len(self.variables), np.bool_))

    def z_of(self, clusters: Sequence[int]) -> list[int]:
        return [1] * len(clusters)

    def locate(self, solution: Point) -> int:
        return self._number(solution[self.variables])

    def solutions_at(self, cluster: int, indexes: Sequence[int]) -> Points:
        return np.tile(self._points[cluster], (len(indexes), 1))


def by_recounting(component: Component, goal: Goal, task: Task) -> Findings:
    recounter = Recounter(component, task)
    yield Solved(parts=[recounter.weighed()]) if recounter.solutions else NO_SOLUTION


def as_rigid(component: Component, goal: Goal, task: Task) -> Findings:
    """One solution that can flip rules it out. With no bars to prove it, two counts must agree."""
    # With few bars, it pays only if the solutions are far easier to count than to trace.
    is_likely = component.barred >= tuning.NEARLY_ALL_BARRED * component.variables
    recounter = Recounter(component, task if is_likely else LongShot(task))
    solver = Solver(recounter.formula, recounter.task)
    is_solvable = solver.solve(recounter.cells.preferred, tuning.CONFLICTS_FOR_A_FIRST_LOOK)
    if not (recounter.solutions if is_solvable is None else is_solvable):
        yield NO_SOLUTION
        return
    if not component.all_barred:
        if is_solvable and _can_flip(component, solver.model(), task):
            return
        if recounter.solutions != clusters_of(recounter.whole(all_barred=False), task):
            return
    recounter.task = task.root
    yield Solved(parts=[RigidPart(recounter)])


def has_cells(component: Component, missing: Goal, task: Task) -> bool:
    """A component may hold nothing but helpers."""
    return bool(component.cells and len(component.cells.owners))


def _can_flip(component: Component, solution: Values, task: Task) -> bool:
    return len(Lister(component.formula, task).core_of(bits(solution))) < component.variables


def clusters_of(subproblem: Subproblem, task: Task) -> int:
    clusters = solved(subproblem, Goal.CLUSTERS, task).clusters
    assert clusters is not None
    return clusters


RECOUNT = Method("recount", Component, Goal.WEIGHTS, by_recounting)
RIGID = Method("rigid", Component, Goal.SHAPES, as_rigid, has_cells)
