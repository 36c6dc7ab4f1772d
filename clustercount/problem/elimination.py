"""Removing variables from a problem, so that its solutions are the projections of the old ones.

A variable that some constraints define, as m = max(x, y) does, is substituted into each other
constraint in turn: there is only one m, so "some m meets all" is "for each, some m meets it". Any
other variable is quantified out of the conjunction of its constraints.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from clustercount.errors import InputError
from clustercount.problem import diagrams
from clustercount.problem.algebra import Algebra, TooLarge
from clustercount.problem.clauses import Clauses
from clustercount.problem.constraints import AllDifferent, Constraint, Diagram, Xor
from clustercount.problem.model import Problem

CELLS_FOR_EACH = 10**7  # the work that one variable may take


def without(problem: Problem, hidden: Collection[int]) -> Problem | None:
    """The problem on the other variables; None if its constraints would grow too large."""
    gone = np.zeros(problem.variables, bool)
    gone[list(hidden)] = True
    clauses = problem.clauses
    hidden_before = np.append(0, np.cumsum(gone[abs(clauses.literals) - 1]))
    is_touched = np.diff(hidden_before[clauses.starts]) > 0
    edge_touched = gone[problem.edges].any(axis=1)
    kept: list[Constraint] = []
    try:
        pieces = [_of_clause(clause) for clause in clauses.select(is_touched)]
        for u, v in problem.edges[edge_touched].tolist():
            pieces.append(_different((u, v), [range(problem.sizes[u])] * 2))
        for constraint in problem.constraints:
            if gone[list(constraint.scope)].any():
                pieces += _pieces(constraint, problem, gone, kept)
            else:
                kept.append(constraint)
        pieces = _eliminated(pieces, set(hidden))
    except (TooLarge, InputError):  # the latter is a limit on cells
        return None
    false = Clauses.of([[]] if any(each is False for each in pieces) else [])
    rest = replace(
        problem,
        clauses=clauses.select(~is_touched) + false,
        edges=problem.edges[~edge_touched],
        constraints=(*kept, *(each for each in pieces if isinstance(each, Diagram))),
    )
    return rest.restricted_to(np.flatnonzero(~gone).tolist())


def _of_clause(clause: list[int]) -> Diagram | bool:
    literals = list(dict.fromkeys(clause))
    if len({*map(abs, literals)}) < len(literals):
        return True
    row = np.array([[literal < 0 for literal in literals]], np.int32)
    layers = diagrams.of_rows([2] * len(literals), row, allowed=False)
    return diagrams.reduced([abs(literal) - 1 for literal in literals], layers)


def _different(scope: Sequence[int], keys: Sequence[Sequence[int]]) -> Diagram | bool:
    first, second = np.array(keys[0])[:, None], np.array(keys[1])
    return diagrams.reduced(scope, diagrams.of_array((first != second) | (first < 0)))


def _pieces(
    constraint: Constraint, problem: Problem, gone: np.ndarray, kept: list[Constraint]
) -> Iterator[Diagram | bool]:
    """The constraint as diagrams. A part that has no hidden variable goes to `kept` instead."""
    scope = constraint.scope
    if isinstance(constraint, AllDifferent):
        keys = dict(zip(scope, constraint.keys, strict=True))
        if len(shown := tuple(v for v in scope if not gone[v])) > 1:
            kept.append(AllDifferent(shown, tuple(keys[v] for v in shown)))
        pairs = (pair for pair in combinations(scope, 2) if gone[pair[0]] or gone[pair[1]])
        yield from (_different((u, v), (keys[u], keys[v])) for u, v in pairs)
    elif isinstance(constraint, Xor):
        parity = constraint.parity
        layers = diagrams.unfold([2] * len(scope), 0, lambda s, _, i: s ^ i, lambda s: s == parity)
        yield diagrams.reduced(scope, layers)
    else:
        yield diagrams.diagram_of(constraint, problem.sizes)


def _eliminated(pieces: list[Diagram | bool], hidden: set[int]) -> list[Diagram | bool]:
    alive: dict[Diagram | bool, None] = {}
    holding: dict[int, list[Diagram]] = defaultdict(list)

    def add(piece: Diagram | bool) -> None:
        alive[piece] = None
        if isinstance(piece, Diagram):
            for v in hidden.intersection(piece.scope):
                holding[v].append(piece)

    for piece in pieces:
        add(piece)
    # A variable is introduced after those that it depends on.
    for variable in sorted(hidden):
        bucket = [each for each in holding.pop(variable, ()) if each in alive]
        for each in bucket:
            del alive[each]
        bucket.sort(key=lambda each: len(hidden.intersection(each.scope)))
        for piece in _quantified(bucket, variable, hidden) if bucket else ():
            add(piece)
    return [
        diagrams.reduced(each.scope, list(each.layers)) if isinstance(each, Diagram) else each
        for each in alive
    ]


def _quantified(bucket: list[Diagram], variable: int, hidden: set[int]) -> list[Diagram | bool]:
    """Diagrams without the variable, whose conjunction says that some value of it meets all."""
    algebra = Algebra(CELLS_FOR_EACH)
    simplest = len(hidden.intersection(bucket[0].scope))
    for position, each in enumerate(bucket):
        if len(hidden.intersection(each.scope)) == simplest and algebra.defines(each, variable):
            bucket.insert(0, bucket.pop(position))
            break
    definition: Diagram | bool = bucket[0]
    rest = bucket[:0:-1]
    while rest and not algebra.defines(definition, variable):
        definition = algebra.both(definition, rest.pop(), variable)
    if not rest:
        return [algebra.exists(definition, variable)]
    results = []
    for each in reversed(rest):
        algebra = Algebra(CELLS_FOR_EACH)
        results.append(algebra.exists(algebra.both(definition, each, variable), variable))
    return results
