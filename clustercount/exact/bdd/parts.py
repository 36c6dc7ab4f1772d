"""From a problem to independent parts, and from a part to its diagram or its cubes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from math import inf
from typing import NamedTuple, TypeVar

from clustercount.exact.bdd.build import WORK_PER_NODE, head_start, one_diagram
from clustercount.exact.bdd.colouring import is_uncolourable
from clustercount.exact.bdd.cover import CubeCover
from clustercount.exact.bdd.cubes import Cube, by_cubes
from clustercount.exact.bdd.eliminate import eliminate_hidden
from clustercount.exact.bdd.formula import Box, Formula
from clustercount.exact.bdd.manager import bits_in
from clustercount.exact.bdd.nodes import Diagram
from clustercount.exact.bdd.oracle import Oracle
from clustercount.exact.bdd.portfolio import Route, finish, portfolio
from clustercount.exact.bdd.simplify import fix_pure, propagate, split
from clustercount.exact.bdd.translate import translate
from clustercount.problem import Problem
from clustercount.results.events import Activity, Emit, Figure

Digest = TypeVar("Digest")

FEW_BITS = 12  # a part this small is compiled sooner than a SAT solver is set up
BACKBONE_WORK = 3e6
HEAD_START = 50_000


class Parts(NamedTuple):
    """The solutions are the product of the box `loose` and of those of each formula."""

    loose: Box
    formulas: list[Formula]


def parts_of(problem: Problem, backbone: bool = True) -> Parts | None:
    """None if the problem is found to have no solution. Otherwise a part may still have none."""
    if is_uncolourable(problem):
        return None
    # By symmetry, every vertex of a colourable graph takes every colour.
    return decompose(translate(problem), backbone and not (problem.is_graph and len(problem.edges)))


def decompose(formula: Formula, backbone: bool = True) -> Parts | None:
    narrowed = propagate(formula)
    if narrowed is not None and formula.hidden:
        narrowed = propagate(eliminate_hidden(narrowed))
    if narrowed is None:
        return None
    loose, coarse = split(fix_pure(narrowed, formula.hidden))
    formulas = []
    for part in coarse:
        if not backbone or bits_in(part.box) <= FEW_BITS:
            formulas.append(part)
            continue
        box = Oracle(part).backbone(part.box, BACKBONE_WORK + 10 * part.size)
        finer = None if box is None else decompose(part.within(box), backbone=False)
        if finer is None:
            return None
        loose |= finer.loose
        formulas += finer.formulas
    shown = {variable: mask for variable, mask in loose.items() if variable not in formula.hidden}
    return Parts(shown, sorted(formulas, key=lambda part: len(part.box)))


def compile_part(
    part: Formula,
    memory: int | None,
    take: Callable[[Cube], bool],
    most_dimension: float,
    pure: bool = True,
) -> Route[Diagram | None]:
    """The part's diagram, or None if handing all its cubes to `take` was quicker."""

    def undivided() -> Route[list[Diagram]]:
        diagram = yield from one_diagram(part, memory)
        yield WORK_PER_NODE * max(diagram.function.dag_size - 10 * len(part.box), 0)
        return [diagram]

    def divided() -> Route[list[Diagram] | None]:
        return [] if (yield from by_cubes(part, take, most_dimension, pure)) else None

    routes = [undivided()] if part.hidden else [undivided(), divided()]
    found = yield from portfolio(routes, HEAD_START + head_start(part))
    return found[0] if found else None


def compile_for(
    part: Formula, memory: int | None, wanted: Collection[Figure], census: bool = False
) -> Route[Diagram | CubeCover]:
    """The part in a form that gives the wanted figures."""
    cover = CubeCover(part.box, wanted, census)
    return (yield from compile_part(part, memory, cover.take, cover.most_dimension)) or cover


def digested(
    part: Formula, memory: int | None, digest: Callable[[Cube], Digest], starred: bool = False
) -> list[Digest]:
    """What `digest` makes of each cube of a part. A single diagram counts as one."""
    digests = []

    def take(cube: Cube) -> bool:
        digests.append(digest(cube))
        return True

    diagram = finish(compile_part(part, memory, take, inf if starred else 0, pure=False))
    if diagram is None:
        return digests
    return [digest(Cube({}, diagram))] if diagram.root else []


def announced(emit: Emit, parts: Sequence[Formula]) -> Iterator[Formula]:
    """The parts, with a word of progress before each that may take time."""
    for place, part in enumerate(parts, 1):
        if len(part.box) > FEW_BITS:
            emit(Activity(f"compiling part {place} of {len(parts)}, {len(part.box)} variables"))
        yield part
