"""A path of single changes between two solutions. A shortest one is a shortest one in each part."""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from clustercount.exact.bdd.build import one_diagram
from clustercount.exact.bdd.cover import CubeCover
from clustercount.exact.bdd.formula import Formula, Point, values_in
from clustercount.exact.bdd.glue import glued
from clustercount.exact.bdd.manager import Function, Manager
from clustercount.exact.bdd.oracle import Oracle
from clustercount.exact.bdd.parts import compile_for, decompose
from clustercount.exact.bdd.paths.enclose import Encloser
from clustercount.exact.bdd.paths.moves import Moves
from clustercount.exact.bdd.portfolio import Route, finish, portfolio
from clustercount.exact.bdd.translate import translate
from clustercount.problem import Problem
from clustercount.results.events import Activity, Emit, Figure

Step = tuple[int, int]  # a variable and its new value

MOST_VALUES_HELD = 30_000_000  # by a search over single points
HASTE = 4  # how much the distance left outweighs the distance gone, where any path will do
HEAD_START = 20_000


class Found(NamedTuple):
    steps: list[Step] | None  # None: the two are in different clusters


def extends(problem: Problem, point: Point) -> bool:
    """Do some values of the other variables make this a solution?"""
    oracle = Oracle(translate(problem))
    return finish(oracle.decide(oracle.inside({v: 1 << value for v, value in point.items()})))


def find_path(
    emit: Emit,
    problem: Problem,
    start: Point,
    goal: Point,
    shortest: bool = True,
    memory: int | None = None,
) -> list[Step] | None:
    """Both points are solutions, on the shown variables. None if there is no path."""
    emit(Activity("looking for a path"))
    parts = decompose(translate(problem), backbone=False)
    assert parts is not None
    steps = [(v, goal[v]) for v in parts.loose if start[v] != goal[v]]
    for part in parts.formulas:
        ends = [{v: point[v] for v in part.shown} for point in (start, goal)]
        if ends[0] == ends[1]:
            continue
        routes = [_by_parting(part, ends, memory), _by_layers(part, ends, memory)]
        if not part.hidden:
            moves, haste = Moves(part), 1 if shortest else HASTE
            if (straight := _straight(moves, ends)) is not None:
                steps += straight
                continue
            routes[:0] = [_by_points(moves, ends, haste, backwards) for backwards in (False, True)]
        found = finish(portfolio(routes, HEAD_START)).steps
        if found is None:
            return None
        steps += found
    return steps


def _straight(moves: Moves, ends: list[Point]) -> list[Step] | None:
    """A path that changes each variable at most once, if greed finds one. None is shorter."""
    point, goal, steps = dict(ends[0]), ends[1], []
    waiting = {variable for variable in point if point[variable] != goal[variable]}
    queue, queued = sorted(waiting), set(waiting)
    for variable in queue:
        queued.remove(variable)
        if moves.options(point, variable) >> goal[variable] & 1:
            point[variable] = goal[variable]
            steps.append((variable, goal[variable]))
            waiting.remove(variable)
            if len(queued) < len(waiting):
                freed = (moves.neighbours(variable) & waiting) - queued
                queue += sorted(freed)
                queued |= freed
    return None if waiting else steps


def _steps(points: list[Point]) -> list[Step]:
    pairs = pairwise(points)
    return [next(iter(after.items() - before.items())) for before, after in pairs]


def _by_points(moves: Moves, ends: list[Point], haste: int, backwards: bool) -> Route[Found | None]:
    """A* over single solutions, guided by the number of variables that still differ."""
    start, goal = ends[::-1] if backwards else ends
    first, differing = tuple(start.values()), len(start.items() - goal.items())
    reached = {first: (0, first)}
    queue = [(haste * differing, differing, 0, first)]
    while queue:
        _, left, gone, values = heapq.heappop(queue)
        if gone > reached[values][0]:
            continue
        if not left:
            trail = [values]
            while trail[-1] != first:
                trail.append(reached[trail[-1]][1])
            points = [dict(zip(start, each, strict=True)) for each in trail]
            return Found(_steps(points if backwards else points[::-1]))
        point = dict(zip(start, values, strict=True))
        for place, (variable, current) in enumerate(point.items()):
            for value in values_in(moves.options(point, variable) ^ 1 << current):
                after = (*values[:place], value, *values[place + 1 :])
                if after not in reached or gone + 1 < reached[after][0]:
                    reached[after] = gone + 1, values
                    ahead = left + (current == goal[variable]) - (value == goal[variable])
                    heapq.heappush(queue, (gone + 1 + haste * ahead, ahead, gone + 1, after))
        if len(reached) * (len(first) + 30) > MOST_VALUES_HELD:
            return None
        yield moves.work()
    return Found(None)


def _by_parting(part: Formula, ends: list[Point], memory: int | None) -> Route[Found | None]:
    """This can only show that there is no path."""
    encloser = Encloser(part, Oracle(part))
    for inner, outer in (ends, ends[::-1]):
        box = yield from encloser.enclose(inner)
        if not all(box[variable] >> value & 1 for variable, value in outer.items()):
            return Found(None)
    for formula in _differing(part, ends):
        compiled = yield from compile_for(formula, memory, [Figure.CLUSTERS])
        if isinstance(compiled, CubeCover):
            cells = (cell for cell in map(compiled.cell_of, ends) if cell is not None)
            homes = set(map(compiled.first_cell, cells))
        else:
            homes = {home for home in map(glued(compiled).locate, ends) if home is not None}
        if len(homes) > 1:
            return Found(None)
    return None


def _differing(part: Formula, ends: list[Point]) -> list[Formula]:
    finer = decompose(part)
    assert finer is not None
    alone = [Formula({variable: mask}, []) for variable, mask in finer.loose.items()]
    return [f for f in alone + finer.formulas if any(ends[0][v] != ends[1][v] for v in f.shown)]


def _by_layers(part: Formula, ends: list[Point], memory: int | None) -> Route[Found | None]:
    """Breadth first from both ends, with each layer of equally distant solutions as one BDD."""
    steps = []
    for formula in _differing(part, ends):
        diagram = yield from one_diagram(formula, memory)
        manager, shown = diagram.nodes.manager, formula.shown
        layers = [[manager.cube({v: 1 << point[v] for v in shown})] for point in ends]
        while (common := layers[0][-1] & layers[1][-1]) == manager.false:
            side = min(layers, key=lambda own: own[-1].dag_size)
            around, size = manager.false, side[-1].dag_size
            for variable in shown:
                around |= manager.exists([variable], side[-1]) & diagram.function
                yield 2 + size
            for layer in side[-2:]:
                around &= ~layer
            if around == manager.false:
                return Found(None)
            side.append(around)
        middle = {v: value for v, value in manager.pick(common).items() if v not in formula.hidden}
        back, forth = (list(_descend(manager, middle, own[:-1])) for own in layers)
        steps += _steps([*back[::-1], middle, *forth])
    return Found(steps)


def _descend(manager: Manager, point: Point, layers: list[Function]) -> Iterator[Point]:
    """From a point beyond the last layer, a neighbour in each layer down to the first."""
    for layer in reversed(layers):
        cube = manager.cube({variable: 1 << value for variable, value in point.items()})
        lines = (manager.exists([variable], cube) & layer for variable in point)
        found = manager.pick(next(line for line in lines if line != manager.false))
        point = {variable: found[variable] for variable in point}
        yield point
