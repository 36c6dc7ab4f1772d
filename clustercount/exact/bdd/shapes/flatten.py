"""The whole solution set as one ordered BDD over Booleans, with a model for each solution.

The parts stand one above the other.
"""

from collections.abc import Generator

from clustercount.exact.bdd.build import one_diagram
from clustercount.exact.bdd.formula import FALSE, TRUE, Box, Branches
from clustercount.exact.bdd.nodes import Nodes
from clustercount.exact.bdd.parts import announced, parts_of
from clustercount.exact.bdd.portfolio import finish
from clustercount.exact.bdd.recursion import evaluate
from clustercount.exact.compiled import Circuit, Conjunction, Decision, Flat, booleans_of
from clustercount.problem import Problem
from clustercount.results.events import Emit


def flatten(emit: Emit, problem: Problem, memory: int | None = None) -> Flat:
    stack = _Stack(problem)
    parts = parts_of(problem)
    if parts is None:
        return stack.unsatisfiable()
    for variable, mask in reversed(parts.loose.items()):
        stack.push_variable(variable, mask)
    for part in announced(emit, parts.formulas):
        nodes, root = finish(one_diagram(part, memory))
        if root == FALSE:
            return stack.unsatisfiable()
        stack.push_diagram(nodes, root)
    order = [bit for variable in reversed(stack.upwards) for bit in stack.bits[variable]]
    return Flat(order, list(stack.numbers), stack.root)


def as_circuit(flat: Flat) -> Circuit:
    """The same BDD, with a decision wherever an edge skips a Boolean."""
    decisions: list[Decision] = []
    level_of = {bit: level for level, bit in enumerate(flat.order)}

    def step(key: tuple[int, int]) -> Generator[tuple[int, int], list[int], list[int]]:
        level, node = key
        if level == len(flat.order):
            return []
        bit = flat.order[level]
        skipped = node == TRUE or level_of[flat.nodes[node - 2][0]] > level
        children = (node, node) if skipped else flat.nodes[node - 2][1:]
        sides: list[Conjunction | None] = []
        for literal, child in zip((-bit - 1, bit + 1), children, strict=True):
            sides.append(Conjunction([literal], (yield level + 1, child)) if child else None)
        decisions.append(Decision(bit, *sides))
        return [len(decisions) - 1]

    if flat.root == FALSE:
        return Circuit([], None)
    top: list[int] = evaluate(step, (0, flat.root), {})
    return Circuit(decisions, Conjunction([], top))


class _Stack:
    """Grows upwards: what is pushed leads on to the old root where it is true."""

    def __init__(self, problem: Problem) -> None:
        self.sizes: list[int] = problem.sizes.tolist()
        self.bits: dict[int, list[int]] = {}
        for bit, (variable, _) in enumerate(booleans_of(problem)):
            self.bits.setdefault(variable, []).append(bit)
        self.numbers: dict[tuple[int, int, int], int] = {}
        self.upwards: list[int] = []
        self.root = TRUE

    def unsatisfiable(self) -> Flat:
        return Flat([bit for bits in self.bits.values() for bit in bits], [], FALSE)

    def _node(self, bit: int, low: int, high: int) -> int:
        if low == high:
            return low
        return self.numbers.setdefault((bit, low, high), len(self.numbers) + 2)

    def _decision(self, variable: int, branches: Branches) -> int:
        def child(value: int) -> int:
            return next((node for mask, node in branches if mask >> value & 1), FALSE)

        bits = self.bits[variable]
        if self.sizes[variable] == 2:
            return self._node(bits[0], child(0), child(1))
        none_yet = FALSE
        for value in reversed(range(len(bits))):
            taken = child(value)
            for later in reversed(bits[value + 1 :]) if taken else ():
                taken = self._node(later, taken, FALSE)
            none_yet = self._node(bits[value], none_yet, taken)
        return none_yet

    def push_variable(self, variable: int, mask: int) -> None:
        self.root = self._decision(variable, ((mask, self.root),))
        self.upwards.append(variable)

    def push_diagram(self, nodes: Nodes, root: int) -> None:
        box: Box = nodes.box
        variables = list(box)
        # From each level, the next one that needs nodes even where the diagram skips it.
        stops = list(range(len(box) + 1))
        for level in reversed(range(len(box))):
            if self.sizes[variables[level]] == 2 and box[variables[level]] == 3:
                stops[level] = stops[level + 1]

        def entry(level: int, node: int) -> tuple[int, int]:
            return min(stops[level], nodes.levels[node]), node

        def step(key: tuple[int, int]) -> Generator[tuple[int, int], int, int]:
            level, node = key
            variable, branches = variables[level], []
            skipped = level < nodes.levels[node]
            for mask, child in [(box[variable], node)] if skipped else nodes.branches(node):
                branches.append((mask, (yield entry(level + 1, child))))
            return self._decision(variable, tuple(branches))

        self.root = evaluate(step, entry(0, root), {(len(box), TRUE): self.root})
        self.upwards += reversed(variables)
