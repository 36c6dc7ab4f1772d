"""Split and glue on the formula itself, down to cubes that each have a small diagram.

On a random formula no single variable order suits all of a large cluster, and its diagram has
millions of nodes. Cut into a few hundred boxes, each with an order of its own, it has far fewer.

A split on x leaves a formula for each value. It also leaves a *starred* formula for each larger
set of values: the points at which x may take them all. With the sign of its sets, each cube adds
its Z(-1) to the formula's. A cube with one set of two values holds the single changes that lead
from one unstarred cube to another, and so tells which of their clusters are one.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from clustercount.exact.bdd.build import BACKBONE_WORK, WORK_PER_NODE, branching_variable, conjoin
from clustercount.exact.bdd.formula import Box, Formula, least_in, subsets_of, values_in
from clustercount.exact.bdd.manager import Manager
from clustercount.exact.bdd.nodes import Diagram
from clustercount.exact.bdd.oracle import Oracle
from clustercount.exact.bdd.order import ordered
from clustercount.exact.bdd.portfolio import Route
from clustercount.exact.bdd.simplify import fix_pure

CUBE_NODES = 1_000
CUBE_NODES_PER_VARIABLE = 10
MOST_VALUES = 4  # a split has a branch for every set of values


class Cube(NamedTuple):
    """In the diagram, a starred variable stands fixed at the least of its values."""

    stars: Box
    diagram: Diagram

    @property
    def dimension(self) -> int:
        return _dimension(self.stars)

    @property
    def sign(self) -> int:
        return -1 if self.dimension % 2 else 1


def by_cubes(
    formula: Formula, take: Callable[[Cube], bool], most_dimension: float, pure: bool
) -> Route[bool]:
    """Hand each cube to `take`, the unstarred ones first. False if either gives up.

    The formula has no hidden variable. With `pure`, starred cubes keep only their clusters and
    their Z(-1).
    """
    trees: deque[tuple[Box, Formula]] = deque([({}, formula)])
    while trees:
        stars, root = trees.popleft()
        oracle = Oracle(root)
        pending = [(root, root.box)]
        while pending:
            outer, box = pending.pop()
            if not (yield from oracle.decide(oracle.inside(box))):
                continue
            piece = outer.within(oracle.backbone(box, BACKBONE_WORK) or box)
            if stars and pure:
                piece = fix_pure(piece, frozenset(piece.box))
            yield oracle.work() + outer.size + 5 * piece.size
            diagram = yield from _small_diagram(piece)
            if diagram is not None:
                yield WORK_PER_NODE / 2 * diagram.function.dag_size
                if not take(Cube(stars, diagram)):
                    return False
                continue
            variable = branching_variable(piece)
            if variable is None or piece.box[variable].bit_count() > MOST_VALUES:
                return False
            for values in subsets_of(piece.box[variable]):
                more = stars | {variable: values}
                if values.bit_count() == 1:
                    pending.append((piece, piece.box | {variable: values}))
                elif _dimension(more) <= most_dimension:
                    trees.append((more, _starred(piece, variable, values)))
    return True


def _dimension(stars: Box) -> int:
    return sum(values.bit_count() - 1 for values in stars.values())


def _small_diagram(piece: Formula) -> Route[Diagram | None]:
    manager = Manager(ordered(piece, most_sweeps=1))
    most_nodes = CUBE_NODES + CUBE_NODES_PER_VARIABLE * len(manager.bits)
    for conjunction, size, _ in conjoin(piece, manager):  # noqa: B007
        yield 0.3 * size
        if size > most_nodes and piece.size:
            return None
    return Diagram.of(manager, conjunction, piece.hidden)


def _starred(piece: Formula, variable: int, values: int) -> Formula:
    sides = [piece.within(piece.box | {variable: 1 << value}) for value in values_in(values)]
    return Formula(
        piece.box | {variable: 1 << least_in(values)},
        list(dict.fromkeys(clause for side in sides for clause in side.clauses)),
        list(dict.fromkeys(rule for side in sides for rule in side.rules)),
    )
