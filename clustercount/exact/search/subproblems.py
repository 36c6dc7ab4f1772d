"""The kinds of subproblem, from the user's problem down to a connected formula.

Each has a flag `all_barred`, under which no variable may change alone. Its clusters are then its
solutions, so that all methods count and sample those too.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from clustercount._native.diagrams import Bdd
from clustercount._native.search import Formula
from clustercount.exact.search.cells import Cells, Indexes
from clustercount.exact.search.encoding.encoding import Values
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import NO_SOLUTION, Solved, Subproblem
from clustercount.problem import Problem
from clustercount.problem.graphs import Graph


class Csp(Subproblem):
    """Any problem with no hidden variable. Its variable v is `names[v]` of the user's problem."""

    def __init__(self, problem: Problem, all_barred: bool, names: Indexes | None = None) -> None:
        super().__init__(int(problem.sizes.sum()), all_barred)
        self.problem = problem
        self.names = np.arange(problem.variables) if names is None else names
        self.has_tried_inputs = False  # so `reduce/inputs.py` has nothing to add


class Colouring(Subproblem):
    """Of a connected graph."""

    def __init__(self, graph: Graph, colors: int, all_barred: bool) -> None:
        super().__init__(len(graph) * colors, all_barred)
        self.graph, self.colors = graph, colors


class Cnf(Subproblem):
    """A formula as it was encoded. For PROOF, `names` has its variables' numbers in the proof."""

    def __init__(self, formula: Formula, names: Values | None = None) -> None:
        self.barred = formula.barred
        super().__init__(formula.variables, self.barred == formula.variables)
        self.formula, self.names = formula, names


class Component(Cnf):
    """A connected formula that has been simplified, with `budget` for each pass.

    For the goals that need every solution, `cells` says what its Booleans stand for.
    """

    def __init__(
        self, formula: Formula, budget: int, names: Values | None = None, cells: Cells | None = None
    ) -> None:
        super().__init__(formula, names)
        self.budget, self.cells = budget, cells
        self.is_thin: bool | None = None  # once `methods/search.py` has looked
        self.share_done_by_cubes = 0.0

    @cached_property
    def literals(self) -> int:
        return self.formula.literals

    def weighed(self, solutions: int, where_true: Sequence[int]) -> Solved:
        """The answer for WEIGHTS, from the solutions in which each Boolean is true."""
        assert self.cells
        assert self.all_barred
        return (
            Solved(parts=[self.cells.weighed(solutions, where_true)]) if solutions else NO_SOLUTION
        )

    def helpful(self, missing: Goal) -> Goal:
        """Z(-1) helps towards the clusters, since a method may yet prove that there is no hole."""
        wants_z = Goal.CLUSTERS in missing and self.known.z is None
        return super().helpful(missing | Goal.Z if wants_z else missing)


class Compiled(Subproblem):
    """An ordered diagram. Its Boolean k is the variable `names[k]` of the user's problem."""

    def __init__(self, bdd: Bdd, names: Indexes, all_barred: bool) -> None:
        super().__init__(len(names), all_barred)
        self.bdd, self.names = bdd, names
