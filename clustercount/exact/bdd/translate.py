"""From a problem's many kinds of constraint to clauses and rules on the same variables."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from clustercount.exact.bdd.formula import (
    FALSE,
    TRUE,
    Box,
    Clause,
    Formula,
    Literal,
    Rule,
    RuleBuilder,
)
from clustercount.problem import AllDifferent, Constraint, Diagram, Problem, Xor
from clustercount.problem.diagrams import Sizes, diagram_of

# Narrow constraints become clauses, which propagate better.
WIDEST_RULE_AS_CLAUSES = 3
MOST_RIVALS_IN_PAIRS = 12


def translate(problem: Problem) -> Formula:
    box = {variable: (1 << size) - 1 for variable, size in enumerate(problem.sizes.tolist())}
    clauses: list[Clause] = []
    for written in problem.clauses:
        literals = dict.fromkeys(written)
        if not any(-literal in literals for literal in literals):
            clauses.append(tuple((abs(lit) - 1, 2 if lit > 0 else 1) for lit in literals))
    for u, v in problem.edges.tolist():
        others = (box[u] ^ 1 << value for value in range(box[u].bit_length()))
        clauses += [((u, mask), (v, mask)) for mask in others]
    rules = []
    for constraint in problem.constraints:
        for piece in _pieces(constraint, box, problem.sizes):
            if isinstance(piece, tuple):
                clauses.append(piece)
            elif isinstance(piece, bool):
                clauses += [] if piece else [()]
            elif len(piece.scope) <= WIDEST_RULE_AS_CLAUSES:
                clauses += _forbidden_paths(piece, len(piece.decisions) + 1, box)
            else:
                rules.append(piece)
    hidden = frozenset() if problem.shown is None else frozenset(box).difference(problem.shown)
    return Formula(box, clauses, rules, hidden).within(box)


def _pieces(constraint: Constraint, box: Box, sizes: Sizes) -> Iterator[Clause | Rule | bool]:
    match constraint:
        case Xor():
            yield _parity(constraint, box)
        case AllDifferent():
            yield from _all_different(constraint, box)
        case _:
            diagram = diagram_of(constraint, sizes)
            yield diagram if isinstance(diagram, bool) else _rule(diagram, box)


def _parity(xor: Xor, box: Box) -> Rule | bool:
    builder = RuleBuilder(box)
    even, odd = TRUE, FALSE
    for v in reversed(xor.scope):
        even, odd = builder.node(v, [(1, even), (2, odd)]), builder.node(v, [(1, odd), (2, even)])
    return builder.rule(odd if xor.parity else even)


def _rule(diagram: Diagram, box: Box) -> Rule | bool:
    """Neighbouring values that lead to one node are taken together, as wide domains need."""
    builder, below = RuleBuilder(box), [TRUE]
    for variable, layer in zip(reversed(diagram.scope), reversed(diagram.layers), strict=True):
        changes = np.ones((len(layer), layer.shape[1] + 1), bool)
        changes[:, 1:-1] = layer[:, 1:] != layer[:, :-1]
        nodes, starts = np.nonzero(changes[:, :-1])
        ends = np.nonzero(changes[:, 1:])[1] + 1
        branches: list[list[tuple[int, int]]] = [[] for _ in layer]
        runs = np.column_stack([nodes, starts, ends, layer[nodes, starts]])
        for node, start, end, target in runs[runs[:, 3] >= 0].tolist():
            branches[node].append(((1 << end) - (1 << start), below[target]))
        below = [builder.node(variable, each) for each in branches]
    return builder.rule(below[0])


def _all_different(constraint: AllDifferent, box: Box) -> Iterator[Clause | Rule | bool]:
    rivals: dict[int, list[Literal]] = defaultdict(list)
    for variable, keys in zip(constraint.scope, constraint.keys, strict=True):
        for value, key in enumerate(keys):
            rivals[max(key, -1)].append((variable, 1 << value))
    # Counting the keys settles pigeonhole arguments, on which a SAT solver would stall.
    if not rivals.pop(-1, None):
        if len(rivals) < len(constraint.scope):
            yield False
        elif len(rivals) == len(constraint.scope):
            yield from map(tuple, rivals.values())
    for takers in rivals.values():
        if len(takers) <= MOST_RIVALS_IN_PAIRS:
            yield from combinations([(v, box[v] ^ mask) for v, mask in takers], 2)
            continue
        builder, taken, untaken = RuleBuilder(box), TRUE, TRUE
        for variable, mask in takers:
            untaken = builder.node(variable, [(mask, taken), (~mask, untaken)])
            taken = builder.node(variable, [(~mask, taken)])
        yield builder.rule(untaken)


def _forbidden_paths(rule: Rule, node: int, box: Box) -> Iterator[Clause]:
    if node == TRUE:
        return
    variable, branches = rule.decisions[node - 2]
    allowed = sum(mask for mask, _ in branches)
    if allowed != box[variable]:
        yield ((variable, allowed),)
    for mask, child in branches:
        for rest in _forbidden_paths(rule, child, box):
            yield ((variable, box[variable] ^ mask), *rest)
