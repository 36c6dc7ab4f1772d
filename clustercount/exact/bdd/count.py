"""Count solutions, clusters and Z(-1). Each is a product over the independent parts."""

from collections.abc import Collection, Hashable, Iterator

from clustercount.exact.bdd import manager
from clustercount.exact.bdd.cover import CubeCover
from clustercount.exact.bdd.euler import Euler
from clustercount.exact.bdd.formula import Formula
from clustercount.exact.bdd.glue import glued
from clustercount.exact.bdd.guard import with_room
from clustercount.exact.bdd.nodes import Diagram
from clustercount.exact.bdd.parts import announced, compile_for, parts_of
from clustercount.exact.bdd.portfolio import finish
from clustercount.exact.bdd.simplify import fix_pure, split
from clustercount.exact.compiled import product
from clustercount.problem import Problem
from clustercount.results.events import Activity, Counted, Emit, Figure, Note, Rigid

CLUSTER_FIGURES = (Figure.Z_MINUS_ONE, Figure.CLUSTERS)  # the quicker first
# A small diagram is finished at once, so that thousands of managers need not stay alive.
MOST_NODES_AT_ONCE = 1_000


def count(
    emit: Emit, problem: Problem, wanted: Collection[Figure], *, memory: int | None = None
) -> None:
    """Emit each wanted figure as it is finished."""
    with_room(problem, lambda: _count(emit, problem, wanted, memory))


def _count(emit: Emit, problem: Problem, wanted: Collection[Figure], memory: int | None) -> None:
    if manager.BACKEND == "autoref":
        emit(Note("dd is installed without CUDD, so the BDD engine is many times slower"))
    emit(Activity("finding the backbone"))
    parts = parts_of(problem)
    if parts is None:
        for figure in wanted:
            emit(Counted(figure, 0))
        return
    free = product(mask.bit_count() for mask in parts.loose.values())
    found: dict[Figure, int] = {}

    def count_in(formulas: list[Formula], figures: list[Figure]) -> None:
        for figure, value in _multiply(emit, formulas, figures, memory):
            found[figure] = value * free if figure is Figure.SOLUTIONS else value
            if figure in wanted:
                emit(Counted(figure, found[figure]))

    if figures := [figure for figure in CLUSTER_FIGURES if figure in wanted]:
        reduced = [fix_pure(part, frozenset(part.box)) for part in parts.formulas]
        # Pure values lose solutions, so these would need a second compilation.
        barely = sum(p.size for p in reduced) > 0.7 * sum(p.size for p in parts.formulas)
        if reduced == parts.formulas or (barely and Figure.SOLUTIONS in wanted):
            count_in(parts.formulas, [Figure.SOLUTIONS, *figures])
        else:
            count_in([each for part in reduced for each in split(part)[1]], figures)
    if Figure.SOLUTIONS in wanted and Figure.SOLUTIONS not in found:
        count_in(parts.formulas, [Figure.SOLUTIONS])
    if found.get(Figure.CLUSTERS) and found[Figure.CLUSTERS] == found.get(Figure.SOLUTIONS):
        emit(Rigid())


def measure(figure: Figure, compiled: Diagram | CubeCover) -> int:
    if isinstance(compiled, CubeCover):
        return int(getattr(compiled, figure))
    if figure is Figure.SOLUTIONS:
        return compiled.solutions()
    if figure is Figure.Z_MINUS_ONE:
        return Euler(compiled.nodes).of(compiled.root)
    return glued(compiled).clusters


def _multiply(
    emit: Emit, parts: list[Formula], figures: list[Figure], memory: int | None
) -> Iterator[tuple[Figure, int]]:
    alike: dict[Hashable, list[Formula]] = {}
    for part in parts:
        alike.setdefault(_shape(part), []).append(part)
    factors: dict[Figure, list[int]] = {figure: [] for figure in figures}
    large = []
    copies = {same[0]: len(same) for same in alike.values()}
    for part in announced(emit, list(copies)):
        compiled, times = finish(compile_for(part, memory, figures)), copies[part]
        if not (compiled.solutions if isinstance(compiled, CubeCover) else compiled.root):
            yield from ((figure, 0) for figure in figures)
            return
        if isinstance(compiled, Diagram) and compiled.function.dag_size > MOST_NODES_AT_ONCE:
            large.append((compiled, times))
            continue
        for figure in figures:
            factors[figure] += [measure(figure, compiled)] * times
    for figure in figures:
        emit(Activity(f"counting {figure}"))
        for compiled, times in large:
            factors[figure] += [measure(figure, compiled)] * times
        yield figure, product(factors[figure])


def _shape(part: Formula) -> Hashable:
    """Equal for parts that differ only by an order-keeping renaming of their variables."""
    place = {variable: index for index, variable in enumerate(part.box)}
    return (
        tuple((mask, variable in part.hidden) for variable, mask in part.box.items()),
        tuple(tuple((place[v], mask) for v, mask in clause) for clause in part.clauses),
        tuple(tuple((place[v], out) for v, out in rule.decisions) for rule in part.rules),
    )
