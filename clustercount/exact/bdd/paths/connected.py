"""Is there just one cluster? Two solutions in different clusters of any one part settle it."""

import random
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clustercount.exact.bdd.cover import CubeCover
from clustercount.exact.bdd.formula import Formula, Point, least_in
from clustercount.exact.bdd.glue import glued
from clustercount.exact.bdd.manager import bits_in
from clustercount.exact.bdd.oracle import Oracle
from clustercount.exact.bdd.parts import (
    BACKBONE_WORK,
    FEW_BITS,
    compile_for,
    decompose,
    parts_of,
)
from clustercount.exact.bdd.paths.enclose import Encloser
from clustercount.exact.bdd.portfolio import Route, finish, portfolio
from clustercount.exact.bdd.simplify import fix_pure, split
from clustercount.problem import Problem
from clustercount.problem.graphs import Graph, peel
from clustercount.results.events import Activity, Emit, Figure

MOST_PROBES = 100
HEAD_START_PER_LITERAL = 1_000  # of probing
WORK_PER_TURN = 100_000


class Verdict(NamedTuple):
    connected: bool | None  # None if there is no solution
    witnesses: list[Point] | None = None


def connectivity(emit: Emit, problem: Problem, memory: int | None = None, seed: int = 0) -> Verdict:
    emit(Activity("looking for a solution"))
    core, peeled = _peel(problem)
    parts = parts_of(core, backbone=False)
    if parts is None:
        return Verdict(None)
    solution = {variable: least_in(mask) for variable, mask in parts.loose.items()}
    turns: deque[Route[list[Point]]] = deque()
    for formula in parts.formulas:
        loose, finer = split(fix_pure(formula, frozenset(formula.box)))
        solution |= {variable: least_in(mask) for variable, mask in loose.items()}
        for part in finer:
            oracle = Oracle(part)
            if not finish(oracle.decide()):
                return Verdict(None)
            solution |= oracle.point()
            routes = [_by_compiling(part, memory)]
            if bits_in(part.box) > FEW_BITS:
                head_start = min(HEAD_START_PER_LITERAL * part.size, BACKBONE_WORK)
                turns.append(portfolio([_by_probing(part, oracle, seed), *routes], head_start))
            else:
                turns += routes
    emit(Activity("looking for a second cluster"))
    pair = _first_pair(turns)
    if not pair:
        return Verdict(True)
    shown = range(problem.variables) if problem.shown is None else problem.shown
    witnesses = [_recolour(solution | point, peeled) for point in pair]
    return Verdict(
        False, [{variable: point[variable] for variable in shown} for point in witnesses]
    )


def _first_pair(turns: deque[Route[list[Point]]]) -> list[Point]:
    """The parts take turns, so that a hard one does not hold up one that has an answer."""
    while turns:
        work = 0.0
        try:
            while work < WORK_PER_TURN:
                work += next(turns[0])
            turns.rotate(-1)
        except StopIteration as finished:
            pair: list[Point] = finished.value
            if pair:
                return pair
            turns.popleft()
    return []


def _by_probing(part: Formula, oracle: Oracle, seed: int) -> Route[list[Point] | None]:
    encloser, rng = Encloser(part, oracle), random.Random(seed)
    for probe in range(MOST_PROBES):
        yield from oracle.decide()
        first = oracle.point()
        # On a random formula, a box that has grown large goes on to swallow everything, slowly.
        box = yield from encloser.enclose(first, 1 if probe % 16 == 1 else 0.4)
        switch = next(oracle.fresh)
        oracle.exclude(box, switch)
        if (yield from oracle.decide([switch])):
            return [first, oracle.point()]
        oracle.solver.set_phases([rng.choice(list(own.values())) for own in oracle.takes.values()])
    return None


def _by_compiling(part: Formula, memory: int | None) -> Route[list[Point]]:
    """Two points in different clusters, each on the variables that tell them apart; or none."""
    finer = decompose(part)
    assert finer is not None
    for formula in finer.formulas:
        compiled = yield from compile_for(formula, memory, [Figure.CLUSTERS])
        if isinstance(compiled, CubeCover):
            points = {
                compiled.first_cell(first + cluster): (numbering, cluster)
                for first, numbering in compiled.cubes
                for cluster in range(numbering.clusters)
            }
            if len(points) > 1:
                return [numbering.pick(cluster) for numbering, cluster in list(points.values())[:2]]
        elif (numbering := glued(compiled)).clusters > 1:
            return [numbering.pick(0), numbering.pick(numbering.clusters - 1)]
    return []


def _peel(problem: Problem) -> tuple[Problem, list[tuple[int, set[int]]]]:
    """Cut loose the vertices that `peel` deletes. Each comes with the neighbours it then had."""
    if not problem.is_graph or problem.shown is not None:
        return problem, []
    graph = Graph.of(problem)
    order = peel(graph, int(problem.sizes[0])).tolist()
    peeled = []
    gone: set[int] = set()
    for vertex in order:
        peeled.append((vertex, graph.neighbour_sets[vertex] - gone))
        gone.add(vertex)
    return replace(problem, edges=problem.edges[~np.isin(problem.edges, order).any(axis=1)]), peeled


def _recolour(point: Point, peeled: list[tuple[int, set[int]]]) -> Point:
    for vertex, neighbours in reversed(peeled):
        point[vertex] = min(set(range(len(neighbours) + 1)) - {point[v] for v in neighbours})
    return point
