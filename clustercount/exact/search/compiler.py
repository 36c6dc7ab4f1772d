"""The search engine as a `Compiler`. Its compiled forms must be used within `with_stack`."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from clustercount._native.search import Goal
from clustercount.exact import compiled
from clustercount.exact.compiled import (
    Box,
    Flat,
    Found,
    Pace,
    Point,
    Points,
    Retract,
    Route,
    Shapes,
    Weighed,
    completed,
    loose_tallies,
)
from clustercount.exact.search.graphs.decode import decode
from clustercount.exact.search.numbering.clusters import clusters_of, solutions_of
from clustercount.exact.search.paths.best_first import best_first
from clustercount.exact.search.projection.compile import flat_of
from clustercount.exact.search.retracts import retracts_of
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.shapes.circuit import CircuitBuilder
from clustercount.exact.search.shapes.part import part_of
from clustercount.exact.search.shapes.pieces import Piece, pieces_of
from clustercount.exact.search.shapes.recount import Overtaken, Recounter, RigidPart
from clustercount.exact.search.shapes.tallies import weigh, weigh_evenly
from clustercount.exact.search.shapes.tracing import trace_of
from clustercount.exact.search.techniques import DECODE
from clustercount.problem import Problem
from clustercount.problem.packing import Packing
from clustercount.results.events import Activity, Emit

Result = TypeVar("Result")

FEW_VARIABLES = 100  # a piece this small is done before anyone could read of it


class SearchCompiler:
    def __init__(self, emit: Emit, problem: Problem, settings: Settings) -> None:
        self.emit, self.problem, self.settings = emit, problem, settings
        self.memory: int | None = settings.memory

    def on(self, problem: Problem) -> "SearchCompiler":
        return SearchCompiler(self.emit, problem, self.settings)

    def clusters(self) -> compiled.Clusters | None:
        self.emit(Activity("numbering the clusters"))
        clusters = clusters_of(self.settings, self.problem)
        return clusters if clusters.count else None

    def solutions(self) -> compiled.Solutions | None:
        self.emit(Activity("numbering the solutions"))
        solutions = solutions_of(self.settings, self.problem)
        return solutions if solutions.count else None

    def solution_tallies(self) -> list[Weighed] | None:
        if (colourings := self._monochrome_points()) is not None:
            solutions = self.solutions()
            return None if solutions is None else [weigh_evenly(solutions.count, colourings)]
        found = self._in_pieces(self._weigh_solutions)
        return found and loose_tallies(found[0]) + found[1]

    def z_tallies(self) -> list[Weighed] | None:
        found = self._in_pieces(self._weigh_boxes)
        return found and [Weighed(1, completed({}, found[0], 1)), *found[1]]

    def flat(self) -> Flat:
        return flat_of(self.settings, self.problem)

    def possible_values(self) -> Box | None:
        if (whole := pieces_of(self.settings, self.problem)) is None:
            return None
        box = dict(whole.loose)
        for piece in whole.pieces:
            for variable, value, _, _ in piece.cells.rows():
                box[variable] = box.get(variable, 0) | 1 << value
        return box

    def retracts(self) -> Iterator[Retract | int]:
        return retracts_of(self.settings, self.problem)

    def circuit(self) -> compiled.Circuit:
        builder = CircuitBuilder(self.problem)

        def add(piece: Piece) -> Piece | None:
            if (trace := trace_of(self.settings, piece, Goal.SOLUTIONS)) is None:
                return None
            builder.add_piece(piece, trace)
            return piece

        if (found := self._in_pieces(add)) is None:
            return compiled.Circuit([], None)
        builder.add_box(found[0])
        return builder.circuit()

    def shapes(self, with_z: bool) -> Shapes | None:
        found = self._in_pieces(self._part)
        return found and Shapes(*found)

    def two_apart(self, pace: Pace) -> Sequence[Point] | None:
        self.emit(Activity("looking for a second cluster"))
        clusters = clusters_of(replace(self.settings, pace=pace), self.problem)
        if clusters.count < 2:
            return [] if clusters.count else None
        return list(clusters.pick_many([0, 1], random.Random(self.settings.seed)))

    def together(self, first: Point, second: Point, pace: Pace) -> bool:
        return clusters_of(replace(self.settings, pace=pace), self.problem).together(first, second)

    def path_search(
        self, packing: Packing, start: Point, goal: Point, shortest: bool
    ) -> Route[Found | None] | None:
        if self.problem.shown is not None:
            return None
        return best_first(packing, start, goal, shortest, self.settings.memory * 3 // 4)

    def _monochrome_points(self) -> Points | None:
        """If the solutions are a graph's colourings: the points that use one colour throughout."""
        decoded = decode(self.problem) if self.settings.techniques.allows(DECODE) else None
        graph = decoded.graph if decoded and decoded.one_hot else self.problem
        if not graph.is_graph:
            return None
        points = np.indices((graph.sizes[0], graph.variables), np.int32)[0]
        return decoded.up(points, np.random.default_rng(0)).astype(np.int32) if decoded else points

    def _weigh_solutions(self, piece: Piece) -> Weighed | None:
        recounter = Recounter(self.settings, self.problem, piece)
        try:
            trace = trace_of(
                replace(self.settings, pace=recounter.pace), piece, Goal.SOLUTIONS, renamings=True
            )
        except (Overtaken, MemoryError):
            return recounter.weighed()
        return None if trace is None else weigh(piece, trace, signed=False)

    def _weigh_boxes(self, piece: Piece) -> Weighed | None:
        trace = trace_of(self.settings, piece, Goal.BOXES)
        return None if trace is None else weigh(piece, trace, signed=True)

    def _part(self, piece: Piece) -> compiled.Part | None:
        recounter = Recounter(self.settings, self.problem, piece)
        try:
            return part_of(replace(self.settings, pace=recounter.pace_if_rigid), piece)
        except (Overtaken, MemoryError):
            if not recounter.is_rigid:
                raise
            return RigidPart(recounter) if recounter.count else None

    def _in_pieces(self, work: Callable[[Piece], Result | None]) -> tuple[Box, list[Result]] | None:
        """The loose box, and what `work` makes of each piece. None stands for no solution."""
        self.emit(Activity("finding the backbone"))
        if (whole := pieces_of(self.settings, self.problem)) is None:
            return None
        results = []
        for place, piece in enumerate(whole.pieces, 1):
            if len(piece.variables) > FEW_VARIABLES:
                size = f"{len(piece.variables)} variables"
                self.emit(Activity(f"searching part {place} of {len(whole.pieces)}, {size}"))
            if (result := work(piece)) is None:
                return None
            results.append(result)
        return whole.loose, results
