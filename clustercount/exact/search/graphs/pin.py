"""Uses the symmetry of the colours: a clique's vertices get fixed colours, and the count a factor.

Renaming colours maps solutions to solutions, so pinning any clique keeps the number of solutions up
to the factor. It keeps clusters and Z(-1) if the pinned vertices can never change colour, since
then each cluster lies within one colouring of the clique.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import perm

from clustercount.exact.search.encoding.encode import encoding_of
from clustercount.exact.search.encoding.encoding import Encoding
from clustercount.exact.search.settings import Settings
from clustercount.exact.search.statistics import Timer
from clustercount.exact.search.techniques import PIN
from clustercount.problem import AllDifferent
from clustercount.problem.graphs import Graph
from clustercount.results.statistics import Effort

Neighbours = Sequence[set[int]]

MOST_STARTS = 500
CONFLICTS = 20_000


@dataclass(frozen=True)
class Pinned:
    """The colourings in which `vertices` have the first colours, in order."""

    encoding: Encoding
    vertices: list[int]
    factor: int  # by which its figures fall short of the graph's


def pinned(settings: Settings, graph: Graph, colors: int, exact: bool) -> Pinned:
    problem, timer = graph.as_problem(colors), Timer(settings.recorder)
    pins: list[int] | None = []
    if settings.techniques.allows(PIN):
        with timer.doing(PIN.name):
            cliques = large_cliques(graph.neighbour_sets)
            pins = frozen_members(graph.neighbour_sets, colors, cliques)
        if exact and pins is not None:
            pins = cliques[0]
        settings.recorder.add(Effort(PIN.name, variables_removed=len(pins or ())))
        keys = (tuple(range(colors)),) * colors
        implied = [AllDifferent(tuple(each), keys) for each in cliques if len(each) == colors]
        problem = replace(problem, constraints=tuple(implied))
    with timer.doing("encode"):
        if pins is None:
            return Pinned(encoding_of(problem, exact, allowed={0: []}), [], 1)
        allowed = {vertex: [color] for color, vertex in enumerate(pins)}
        return Pinned(encoding_of(problem, exact, allowed), pins, perm(colors, len(pins)))


def large_cliques(graph: Neighbours) -> list[list[int]]:
    """Greedy cliques from the vertices of highest degree, largest first."""
    found = {}
    for start in sorted(range(len(graph)), key=lambda vertex: -len(graph[vertex]))[:MOST_STARTS]:
        clique, candidates = [start], graph[start]
        while candidates:
            scores = (
                (len(graph[each] & candidates), len(graph[each]), each) for each in candidates
            )
            clique.append(max(scores)[2])
            candidates = candidates & graph[clique[-1]]
        found[frozenset(clique)] = clique
    return sorted(found.values(), key=len, reverse=True)


def frozen_members(
    graph: Neighbours, colors: int, cliques: Sequence[list[int]]
) -> list[int] | None:
    """The vertices of the first clique that never change colour; None if there is no colouring."""
    from pysat.solvers import Cadical195

    clique = cliques[0]
    if len(clique) > colors:
        return None

    def has(vertex: int, color: int) -> int:
        return vertex * colors + color + 1

    palette, spare = range(colors), range(len(clique), colors)
    with Cadical195() as solver:
        for u in range(len(graph)):
            solver.add_clause([has(u, c) for c in palette])
            solver.append_formula(
                [-has(u, c), -has(v, c)] for v in graph[u] if u < v for c in palette
            )
        solver.append_formula([has(vertex, color)] for color, vertex in enumerate(clique))
        for full in (each for each in cliques if len(each) == colors):
            solver.append_formula([has(vertex, c) for vertex in full] for c in palette)
        # The spare colours are still alike: ask that they first appear in order.
        order = sorted(
            set(range(len(graph))) - set(clique), key=lambda vertex: -len(graph[vertex])
        )[:50]
        for low, high in combinations(spare[:6], 2):
            for at, vertex in enumerate(order):
                solver.add_clause([-has(vertex, high), *(has(each, low) for each in order[:at])])
        solver.conf_budget(100 * CONFLICTS)
        if solver.solve_limited() is False:
            return None

        def can_change(vertex: int) -> bool:
            solver.conf_budget(CONFLICTS)
            return any(solver.solve_limited([has(vertex, c)]) is not False for c in spare)

        return [vertex for vertex in clique if not can_change(vertex)]
