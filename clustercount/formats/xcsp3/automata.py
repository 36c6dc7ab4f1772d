"""The constraints of XCSP3-core that an automaton decides in one pass over their list."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import Any

from clustercount.errors import InputError
from clustercount.formats.xcsp3.parts import Condition, Parts
from clustercount.formats.xcsp3.syntax import split_tuples
from clustercount.problem.builder import FEW_POINTS, Builder
from clustercount.problem.expressions import Term, call, is_open, scope_of


def regular(builder: Builder, parts: Parts) -> None:
    moves = _transitions(parts)
    _accepted(builder, parts, moves, {parts.text("start")}, set(parts.text("final").split()))


def mdd(builder: Builder, parts: Parts) -> None:
    moves = _transitions(parts)
    sources, targets = {source for source, _ in moves}, set().union(*moves.values())
    if len(sources - targets) != 1 or len(targets - sources) != 1:
        raise InputError("an <mdd> must have one root and one terminal node")
    _accepted(builder, parts, moves, sources - targets, targets - sources)


def _transitions(parts: Parts) -> dict[tuple[str, Any], set[str]]:
    def parse(text: str) -> dict[tuple[str, Any], set[str]]:
        moves: dict[tuple[str, Any], set[str]] = {}
        for row in split_tuples(text):
            if len(row) != 3 or row[1] == "*":
                raise InputError("a transition must be (state,value,state)")
            moves.setdefault((row[0], parts.syntax.value(row[1])), set()).add(row[2])
        return moves

    return dict(parts.parsed("transitions", parse))


def _accepted(
    builder: Builder, parts: Parts, moves: dict[Any, set[str]], start: set[str], final: set[str]
) -> None:
    def step(states: frozenset[str], _: int, value: Any) -> frozenset[str] | None:
        return frozenset().union(*[moves.get((state, value), ()) for state in states]) or None

    builder.automaton(parts.terms("list"), frozenset(start), step, lambda end: bool(end & final))


def lex(builder: Builder, parts: Parts) -> None:
    order = parts.order()
    rows = parts.matrix("matrix") if parts.count("matrix") else parts.lists()
    columns = list(zip(*rows, strict=True)) if parts.count("matrix") else []

    def step(state: tuple[Any, ...], k: int, value: int) -> tuple[Any, ...] | None:
        """The state is () while all is equal, then the value to compare, or ("done",)."""
        if state == ("done",):
            return state
        if k % 2 == 0:
            return (value,)
        return () if state[0] == value else ("done",) if call(order, state[0], value) else None

    for first, second in [*pairwise(rows), *pairwise(columns)]:
        terms = [term for pair in zip(first, second, strict=True) for term in pair]
        builder.automaton(terms, (), step, lambda state: bool(state) or order in ("le", "ge"))


def precedence(builder: Builder, parts: Parts) -> None:
    terms, covered = parts.terms("list"), False
    if parts.count("values"):
        values, covered = parts.values("values"), parts.flag("values", "covered", False)
    else:
        values = sorted({value for term in terms for value in builder.values_of(term)})
    rank = {value: position for position, value in enumerate(values)}

    def step(seen: int, _: int, value: Any) -> int | None:
        position = rank.get(value, -1)
        return None if position > seen else max(seen, position + 1)

    builder.automaton(terms, 0, step, lambda seen: not covered or seen == len(values))


def n_values(builder: Builder, parts: Parts) -> None:
    free = frozenset(parts.values("except") if parts.count("except") else ())
    terms, condition = parts.terms("list"), parts.condition()
    relation, operand = condition
    bounds = builder.values_of(operand)
    # From this many values on, further ones no longer change the verdict.
    enough = len(terms)
    while enough and all(
        call(relation, enough - 1, b) == call(relation, enough, b) for b in bounds
    ):
        enough -= 1

    def step(seen: frozenset[Any] | int, k: int, value: Any) -> frozenset[Any] | int:
        """The state is the values so far, or just a count that has the final verdict."""
        if isinstance(seen, int):
            return seen
        seen = seen | ({value} - free)
        return min(len(seen), enough) if len(seen) >= enough or k + 1 == len(terms) else seen

    _fold(builder, terms, frozenset() if terms else 0, step, int, condition, cost=4)


def extremum(builder: Builder, parts: Parts) -> None:
    best, bounds = (min, ("ge", "gt")) if parts.node.tag == "minimum" else (max, ("le", "lt"))
    terms = parts.terms("list")
    if not terms:
        raise InputError(f"<{parts.node.tag}> needs a list that is not empty")
    first = parts.offset("list")
    if parts.count("index"):
        rank = parts.attribute("index", "rank", "any")
        _place_of_extremum(builder, parts, terms, first, rank, ("eq", parts.term("index")))
        if not parts.count("condition"):
            return
    relation, operand = parts.condition()
    if relation == "eq" and operand in terms:
        relation = bounds[0]

    def step(so_far: int, k: int, value: int) -> int:
        return best(so_far, value) if k else value

    if relation in bounds:
        for term in terms:
            builder.require(call(relation, term, operand))
    else:
        _fold(builder, terms, 0, step, int, (relation, operand))


def extremum_index(builder: Builder, parts: Parts) -> None:
    terms, first, rank = (
        parts.terms("list"),
        parts.offset("list"),
        parts.attribute(None, "rank", "any"),
    )
    _place_of_extremum(builder, parts, terms, first, rank, parts.condition())


def _place_of_extremum(
    builder: Builder, parts: Parts, terms: list[Term], first: int, rank: str, condition: Condition
) -> None:
    """The index of the extremum meets the condition: the first one, the last, or any."""
    sign = 1 if parts.node.tag.startswith("minimum") else -1
    (relation, operand), rank = condition, rank.lower()
    if rank not in ("any", "first", "last"):
        raise InputError("rank= must be any, first or last")

    def step(state: tuple[Any, int | None, bool], k: int, value: Any) -> Any:
        """The state is the operand's value, the best so far, and the verdict on its index."""
        if k == 0:
            return value, None, False
        bound, best, verdict = state
        meets = bool(call(relation, first + k - 1, bound))
        if best is None or sign * value < best:
            return bound, sign * value, meets
        if sign * value > best or rank == "first":
            return state
        return bound, best, meets or (verdict and rank == "any")

    builder.automaton([operand, *terms], (None, None, False), step, lambda state: state[2])


def element(builder: Builder, parts: Parts) -> None:
    condition = ("eq", parts.term("value")) if parts.count("value") else parts.condition()
    if parts.count("matrix"):
        rows, indexes = parts.matrix("matrix"), parts.terms("index", length=2)
        top, left = parts.offset("matrix", "startRowIndex"), parts.offset("matrix", "startColIndex")
        cells = {(i, j): x for i, row in enumerate(rows, top) for j, x in enumerate(row, left)}
        _selected(builder, indexes, cells, condition)
    elif parts.count("index"):
        if parts.attribute("index", "rank", "any").lower() != "any":
            raise InputError("a rank other than any is not supported in <element>")
        items = enumerate(parts.terms("list"), parts.offset("list"))
        _selected(builder, [parts.term("index")], {(i,): x for i, x in items}, condition)
    else:
        parts.offset("list")  # allowed, though it means nothing without an index
        builder.require(
            call("or", *(call(condition[0], x, condition[1]) for x in parts.terms("list")))
        )


def _selected(
    builder: Builder, indexes: list[Term], cells: dict[Any, Term], condition: Condition
) -> None:
    """The cell that the indexes name exists, and meets the condition."""
    places = [place for place, cell in cells.items() if is_open(cell)]
    relation, operand = condition
    points = (prod(builder.sizes(scope_of(*indexes, cell, operand))) for cell in cells.values())
    if places and sum(points) <= 16 * FEW_POINTS:  # engines prefer an implication for each cell
        for index, values in zip(indexes, zip(*cells, strict=True), strict=True):
            builder.require(call("in", index, frozenset(values)))
        for place, cell in cells.items():
            elsewhere = (call("ne", *pair) for pair in zip(indexes, place, strict=True))
            builder.require(call("or", *elsewhere, call(relation, cell, operand)))
        return

    def step(state: tuple[bool, Any], k: int, value: Any) -> tuple[bool, Any] | None:
        found, held = state  # the cell's value, or else its place as far as it is known
        if k >= len(indexes):
            return (True, value) if not found and held == places[k - len(indexes)] else state
        held = (*held, value)
        if k + 1 < len(indexes) or is_open(cells.get(held)):
            return False, held
        return (True, cells[held]) if held in cells else None

    terms = [*indexes, *(cells[place] for place in places)]
    _fold(builder, terms, (False, ()), step, lambda state: state[1], condition)


def circuit(builder: Builder, parts: Parts) -> None:
    """Each term names its node's successor. One cycle holds all nodes but those on a self-loop."""
    terms, first = parts.terms("list"), parts.offset("list")
    condition = ("eq", parts.term("size")) if parts.count("size") else ("ge", 2)
    builder.all_different(terms)

    def step(state: tuple[Any, int], node: int, value: int) -> tuple[Any, int] | None:
        """The state is the ends of the paths so far (None once closed), and the number of arcs."""
        paths, arcs = state
        successor = value - first
        if successor == node:
            return state if paths is None or all(last != node for _, last in paths) else None
        if paths is None or not 0 <= successor < len(terms):
            return None
        last_of = dict(paths)
        head = next((head for head, last in paths if last == node), node)
        last_of.pop(head, None)
        if successor == head:
            return None if last_of else (None, arcs + 1)
        if successor in last_of.values() or (successor < node and successor not in last_of):
            return None
        last_of[head] = last_of.pop(successor, successor)
        return frozenset(last_of.items()), arcs + 1

    def size(state: tuple[Any, int]) -> int | None:
        return state[1] if state[0] is None else None

    _fold(builder, terms, (frozenset(), 0), step, size, condition, cost=2)


def _fold(
    builder: Builder,
    terms: Sequence[Term],
    start: Any,
    step: Callable[[Any, int, Any], Any],
    result: Callable[[Any], Any],
    condition: Condition,
    cost: int = 1,
) -> None:
    """An automaton runs over the terms, and the result of its last state meets the condition."""
    relation, operand = condition

    def step_or_compare(state: Any, k: int, value: Any) -> Any:
        if k < len(terms):
            return step(state, k, value)
        return call(relation, result(state), value) or None

    builder.automaton([*terms, operand], start, step_or_compare, bool, cost)
