"""A problem: named variables with finite domains, and constraints on them."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, combinations, product
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustercount.errors import InputError
from clustercount.problem import limits
from clustercount.problem.checks import checked_clauses, whole_number
from clustercount.problem.clauses import Clauses
from clustercount.problem.constraints import (
    AllDifferent,
    Constraint,
    Diagram,
    Factor,
    Sum,
    Table,
    Xor,
)
from clustercount.problem.moves import SINGLE, Move, Moves
from clustercount.problem.moves.given import moves_from
from clustercount.problem.names import Finder, listing
from clustercount.problem.selection import Selection, selected
from clustercount.results.digits import cost_text

if TYPE_CHECKING:
    from fractions import Fraction

    from clustercount.problem.costs.objective import Objective

BOOLEAN = (0, 1)
SPIN = (-1, 1)
_KINDS = {
    Xor: "XOR",
    Table: "table",
    AllDifferent: "all-different",
    Sum: "sum",
    Diagram: "constraint",
    Factor: "factor",
}


class LevelSet(NamedTuple):
    """Says that a problem's constraints stand for the best solutions of the `given` one."""

    given: "Problem"
    optimum: "Fraction | None"  # None if there is no solution


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Variable v is called `names[v]` and takes its values from `domains[v]`, which is not empty.

    Constraints and engines speak in indexes only. A *point* gives each variable a value index.

    With an `objective`, the solutions are the optimal ones. No engine takes such a problem: it is
    first reduced to its level set, which has constraints in the objective's place.
    """

    names: Sequence[Hashable]
    domains: Sequence[Sequence[Hashable]]
    clauses: Clauses = field(default_factory=Clauses)
    # Rows (u, v): two variables of equal domain size take different value indexes. u != v, and
    # no pair stands twice.
    edges: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    constraints: tuple[Constraint, ...] = ()
    # The variables that the solutions are projected on, ascending; None for no projection.
    shown: tuple[int, ...] | None = None
    labels: Mapping[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    source: str | None = None
    # For some variables, a label for each value index.
    value_labels: Mapping[int, Mapping[int, str]] = field(default_factory=dict)
    objective: "Objective | None" = None
    level_set: LevelSet | None = None
    moves: Moves | None = None  # None for single changes alone

    @classmethod
    def from_cnf(cls, clauses: Iterable[Iterable[int]], variables: int | None = None) -> "Problem":
        """A formula over the variables 1..`variables`, from lists of literals or a pysat CNF.

        By default the variables end at the largest one named, or at a pysat CNF's `nv`.

        >>> Problem.from_cnf([[1, 2], [-1, -2]], variables=5)
        <Problem: 5 variables, 2 constraints>
        """
        flat = clauses if isinstance(clauses, Clauses) else checked_clauses(clauses)
        largest = int(np.abs(flat.literals).max(initial=0))
        if variables is None:
            variables = max(largest, getattr(clauses, "nv", 0))
        variables = whole_number(variables, "the number of variables")
        limits.VARIABLES.check(variables)
        if largest > variables:
            raise InputError(f"a clause names variable {largest}, but there are only {variables}")
        return cls(range(1, variables + 1), [BOOLEAN] * variables, flat)

    @classmethod
    def from_graph(cls, graph: Any, colors: int = 3) -> "Problem":
        """The colourings of a networkx graph with the colours 1..`colors`.

        The nodes are the names. Direction and parallel edges make no difference, and a self-loop
        leaves no colouring.
        """
        if not hasattr(graph, "edges"):
            raise InputError(f"expected a networkx graph, not {type(graph).__name__}")
        index = {node: position for position, node in enumerate(graph)}
        pairs = np.array([(index[u], index[v]) for u, v in graph.edges()], np.int32).reshape(-1, 2)
        problem = cls.from_edges(tuple(index), pairs, colors)
        if not problem.constraints:
            return problem
        looped = problem.names[problem.constraints[0].scope[0]]
        return problem.noting(f"vertex {looped} has a self-loop, so there is no colouring")

    @classmethod
    def from_edges(
        cls, names: Sequence[Hashable], pairs: NDArray[np.integer], colors: int
    ) -> "Problem":
        """Like `from_graph`, from rows of two positions in `names`."""
        colors = whole_number(colors, "the number of colours", least=1)
        limits.VARIABLES.check(len(names))
        limits.DOMAIN.check(colors)
        limits.VALUES.check(colors * len(names))
        edges = distinct_pairs(pairs)
        is_loop = edges[:, 0] == edges[:, 1]
        no_rows = np.zeros((0, 1), np.int32)
        loops = tuple(Table((v,), no_rows, allowed=True) for v in edges[is_loop, 0].tolist())
        domains = [range(1, colors + 1)] * len(names)
        return cls(names, domains, edges=edges[~is_loop], constraints=loops)

    def __repr__(self) -> str:
        sizes = f"{self.variables} variables, {self.given.constraint_count} constraints"
        return f"<Problem: {sizes}{', an objective' if self.given.objective else ''}>"

    @property
    def given(self) -> "Problem":
        """The problem that a level set was made from; else the problem itself."""
        return self.level_set.given if self.level_set else self

    @property
    def optimum(self) -> "Fraction | None":
        """Of a level set that has solutions."""
        return self.level_set.optimum if self.level_set else None

    @property
    def margin(self) -> "Fraction | int | None":
        """How much worse than the optimum a solution may be; None without an objective."""
        objective = self.given.objective
        return None if objective is None else objective.within or 0

    def within(self, margin: Any) -> "Problem":
        """The problem whose solutions are at most so much worse than the optimum."""
        return replace(self, objective=self.required_objective().widened(margin))

    def without_objective(self) -> "Problem":
        """The problem with every solution, whatever it costs."""
        if self.level_set:
            self.required_objective()
        return replace(self, objective=None)

    def cost(self, assignment: Mapping[Any, Any]) -> "Fraction":
        """The objective's value at an assignment {name: value} to every variable."""
        return self.given.required_objective().cost_at(self.point(assignment))

    def required_objective(self) -> "Objective":
        if self.level_set:
            raise InputError("a level set has no objective left; take its `given` problem")
        if self.objective is None:
            hint = "for lines 'i j value', give --format ising, qubo or maxcut"
            raise InputError(f"there is no objective ({hint})", self.source)
        return self.objective

    def with_moves(self, moves: str | Iterable[Any]) -> "Problem":
        """The problem in which these moves, and no others, lead from solution to solution.

        Each is "single", "swap", a pair of partial assignments to the same variables (or a
        dictionary of them under "from" and "to"), or a pair of a scope and a function. That is
        called now with every tuple of values, and returns the values after the move, or None.

        >>> import clustercount as cc
        >>> one_of_three = Problem.from_cnf([[1, 2, 3], [-1, -2], [-1, -3], [-2, -3]])
        >>> cc.count(one_of_three.with_moves("swap")).clusters
        1
        >>> cc.count(one_of_three.with_moves([({1: 1, 2: 0}, {1: 0, 2: 1})])).clusters
        2
        >>> cc.count(one_of_three.with_moves([([1, 2, 3], lambda a, b, c: (c, a, b))])).clusters
        1
        """
        return self.moving(*moves_from(self, moves))

    def moving(self, names: Sequence[str], listed: Iterable[Move]) -> "Problem":
        """`with_moves`, for moves in indexes. "single" and "swap" count where they are named."""
        if not names:
            raise InputError("give at least one move", self.source)
        moves = None if set(names) == {SINGLE} else Moves.of(names, listed, self.domains)
        return replace(self, moves=moves)

    def refuse_moves(self, what: str) -> None:
        if self.moves is not None:
            raise InputError(f"{what} cannot follow --moves")

    @cached_property
    def _hidden(self) -> set[int]:
        return set() if self.shown is None else set(range(self.variables)) - set(self.shown)

    def refuse_hidden(self, moved: Iterable[int]) -> None:
        if hidden := [self.names[v] for v in sorted(self._hidden.intersection(moved))]:
            raise InputError(f"a move names {listing(hidden)}, which the projection hides")

    @property
    def variables(self) -> int:
        return len(self.names)

    @property
    def constraint_count(self) -> int:
        return len(self.clauses) + len(self.edges) + len(self.constraints)

    @cached_property
    def sizes(self) -> NDArray[np.int32]:
        """The size of each variable's domain."""
        return np.fromiter(map(len, self.domains), np.int32, self.variables)

    @property
    def is_cnf(self) -> bool:
        return not len(self.edges) and not self.constraints and bool((self.sizes == 2).all())

    @property
    def is_graph(self) -> bool:
        """Is this the colouring of a graph, with the same colours for every vertex?"""
        return not len(self.clauses) and not self.constraints and len(set(self.sizes.tolist())) == 1

    @property
    def is_cnf_with_xors(self) -> bool:
        """Is this a CNF, but for any XORs?"""
        only_xors = all(isinstance(each, Xor) for each in self.constraints)
        return only_xors and not len(self.edges) and bool((self.sizes == 2).all())

    @property
    def is_list_colouring(self) -> bool:
        """Is this the colouring of a graph, but for any constraints on single vertices?"""
        only_unary = all(len(each.scope) == 1 for each in self.constraints)
        return only_unary and not len(self.clauses) and len(set(self.sizes.tolist())) == 1

    def plain(self) -> "Problem":
        """The same problem without users' objects, which a worker could not unpickle."""
        sizes = self.sizes.tolist()
        ranges = {size: range(size) for size in set(sizes)}
        domains = [ranges[size] for size in sizes]
        level_set = self.level_set and self.level_set._replace(given=self.given.plain())
        plain = replace(self, labels={}, value_labels={}, level_set=level_set)
        return replace(plain, names=range(1, self.variables + 1), domains=domains)

    def noting(self, *notes: str) -> "Problem":
        return replace(self, notes=(*self.notes, *notes))

    def graph(self) -> Any:
        """The networkx graph on the names that joins the variables which share a constraint.

        For a colouring problem this is the graph to be coloured.
        """
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.names)
        scopes = chain(
            ({abs(literal) - 1 for literal in clause} for clause in self.clauses),
            self.edges.tolist(),
            (constraint.scope for constraint in self.constraints),
        )
        for scope in scopes:
            graph.add_edges_from(combinations([self.names[v] for v in scope], 2))
        return graph

    def factors(self) -> Iterator[Factor]:
        """Every clause, edge and constraint as a full table of weights; 0 forbids a tuple."""
        for clause in self.clauses:
            scope = tuple(dict.fromkeys(abs(literal) - 1 for literal in clause))
            limits.CELLS.check(2 ** len(scope))
            weights = np.ones((2,) * len(scope))
            if len(scope) == len(set(clause)):  # else it is a tautology
                weights[tuple(int(literal < 0) for literal in dict.fromkeys(clause))] = 0
            yield Factor(scope, weights)
        for u, v in self.edges.tolist():
            yield Factor((u, v), 1 - np.eye(len(self.domains[u])))
        for each in self.constraints:
            if isinstance(each, Factor):
                yield each
                continue
            shape = [len(self.domains[v]) for v in each.scope]
            limits.PREDICATE.check(prod(shape))
            allowed = map(each.allows, product(*map(range, shape)))
            yield Factor(each.scope, np.fromiter(allowed, np.float64).reshape(shape))

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.names, self.labels)

    def index_of(self, name: Hashable, strict: bool = True) -> int:
        """The variable that has this name, a name with this text, or this label.

        Where one variable's number is another's label, the text "7" is refused: 7 or "#7" is the
        number. If not `strict`, names come first.
        """
        index = self._finder.find(name, strict)
        if index is None:
            raise InputError(f"there is no variable {name}", self.source)
        return index

    def value_index(self, variable: int, value: Hashable) -> int:
        """The place in a variable's domain of this value, or of the value with this text."""
        domain = self.domains[variable]
        index = Finder(domain, self.value_labels.get(variable, {})).find(value)
        if index is None:
            cause = f"variable {self.names[variable]} has no value {value}"
            raise InputError(f"{cause}: its values are {listing(domain)}", self.source)
        return index

    def assignment(self, point: Sequence[int]) -> dict[Hashable, Hashable]:
        """A point as {name: value}."""
        return {n: domain[i] for n, domain, i in zip(self.names, self.domains, point, strict=True)}

    def labelled(self, by_name: Mapping[Any, Any]) -> dict[Hashable, Any]:
        """A solution, or marginals, under the file's labels wherever those are unambiguous.

        Every function that takes a solution also takes it in this form.
        """
        by_label = {}
        for name, value in by_name.items():
            variable = self.index_of(name, strict=False)
            if own := self.value_labels.get(variable):
                values = Finder(self.domains[variable], own)
                value = values.label_of(values.find(value)) or value
            else:
                name = self._finder.label_of(variable) or name
            by_label[name] = value
        return by_label

    def indexed(self, assignment: Mapping[Any, Any]) -> dict[int, int]:
        """A partial assignment {name: value} as {variable: value index}.

        Names come before labels, since a solution in JSON has the text of every name.
        """
        indexes: dict[int, int] = {}
        for name, value in assignment.items():
            variable = self.index_of(name, strict=False)
            index = self.value_index(variable, value)
            if indexes.setdefault(variable, index) != index:
                raise InputError(f"variable {name} is given two values", self.source)
        return indexes

    def point(self, assignment: Mapping[Any, Any]) -> tuple[int, ...]:
        """The point of an assignment {name: value}, which must cover every variable."""
        indexes = self.indexed(assignment)
        if missing := [name for v, name in enumerate(self.names) if v not in indexes]:
            raise InputError(f"the assignment gives no value to {listing(missing)}")
        return tuple(indexes[v] for v in range(self.variables))

    def violation(self, point: Sequence[int]) -> str | None:
        """A description of a constraint that the point violates; None for a solution."""
        violated = self._violation(point)
        if violated is None or self.level_set is None:
            return violated
        objective, optimum = self.given.required_objective(), self.optimum
        if hard := self.given.violation(point):
            return hard
        if optimum is None or abs((cost := objective.cost_at(point)) - optimum) <= (
            self.margin or 0
        ):
            return violated
        return f"the objective: it costs {cost_text(cost)}, and the optimum is {cost_text(optimum)}"

    def _violation(self, point: Sequence[int]) -> str | None:
        values, literals = np.asarray(point, np.int32), self.clauses.literals
        true_before = np.concatenate([[0], np.cumsum(values[abs(literals) - 1] == (literals > 0))])
        if len(false := np.flatnonzero(np.diff(true_before[self.clauses.starts]) == 0)):
            clause = self.clauses[false[0]]
            words = [f"{'-' * (each < 0)}{self.names[abs(each) - 1]}" for each in clause]
            return f"clause {false[0] + 1} ({listing(words, ' ')})"
        if len(equal := self.edges[values[self.edges[:, 0]] == values[self.edges[:, 1]]]):
            return f"the edge between {self.names[equal[0, 0]]} and {self.names[equal[0, 1]]}"
        for constraint in self.constraints:
            if not constraint.allows([point[v] for v in constraint.scope]):
                names = listing([self.names[v] for v in constraint.scope])
                return f"the {_KINDS[type(constraint)]} on {names}"
        return None

    def assuming(self, assignment: Mapping[Any, Any]) -> "Problem":
        """The problem with some variables fixed, given as {name: value}."""
        for name in assignment:
            self.index_of(name)  # refuses what is both a name and a label
        fixed = self.indexed(assignment).items()
        if not len(self.edges) and (self.sizes == 2).all():
            units = Clauses.of([v + 1 if index else -v - 1] for v, index in fixed)
            return replace(self, clauses=self.clauses + units)
        tables = (Table((v,), np.array([[index]], np.int32), allowed=True) for v, index in fixed)
        return replace(self, constraints=(*self.constraints, *tables))

    def projected(self, names: Iterable[Hashable] | None) -> "Problem":
        """The problem whose solutions are cut down to the named variables; None undoes that."""
        return self._on(range(self.variables) if names is None else set(map(self.index_of, names)))

    def showing(self, selection: Selection) -> "Problem":
        """The projection on some names, labels, ranges and patterns, in a list or between commas.

        >>> Problem.from_cnf([], variables=12).showing("2-4,1?").shown
        (1, 2, 3, 9, 10, 11)
        """
        return self._on(selected(selection, self.names, self.labels))

    def hiding(self, selection: Selection) -> "Problem":
        """The projection on all that is shown now, other than what `showing` would select."""
        shown = set(range(self.variables) if self.shown is None else self.shown)
        return self._on(shown - selected(selection, self.names, self.labels))

    def _on(self, shown: Collection[int]) -> "Problem":
        problem = replace(
            self, shown=None if len(shown) == self.variables else tuple(sorted(shown))
        )
        problem.refuse_hidden(self.moves.variables if self.moves else ())
        return problem

    def restricted_to(self, variables: Sequence[int]) -> "Problem":
        """The problem on these variables, in ascending order. No other may be in a constraint."""
        place = np.full(self.variables, -1, np.int32)
        place[list(variables)] = np.arange(len(variables))
        new = place.tolist()
        shown = None if self.shown is None else [new[v] for v in self.shown if new[v] >= 0]
        if objective := self.objective:
            places = {v: (new[v], None) for v in variables}
            objective = objective.moved(places, self.sizes[list(variables)].tolist())
        return replace(
            self,
            objective=objective,
            level_set=None,
            moves=None,
            names=[self.names[v] for v in variables],
            domains=[self.domains[v] for v in variables],
            clauses=self.clauses.renamed(place),
            edges=place[self.edges],
            constraints=tuple(
                replace(each, scope=tuple(new[v] for v in each.scope)) for each in self.constraints
            ),
            shown=None if shown is None or len(shown) == len(variables) else tuple(shown),
            labels={new[v]: label for v, label in self.labels.items() if new[v] >= 0},
            value_labels={new[v]: own for v, own in self.value_labels.items() if new[v] >= 0},
        )


def distinct_pairs(pairs: NDArray[np.integer]) -> NDArray[np.int32]:
    """The first of each set of rows that name the same two variables."""
    keys = pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1)
    return pairs[np.sort(np.unique(keys, return_index=True)[1])].astype(np.int32)
