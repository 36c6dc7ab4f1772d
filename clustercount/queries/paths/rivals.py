"""Groups of atoms of which a solution lacks at most one: a counting argument for a SAT solver.

Take "at least 99 of these 200 are true", where clauses cut the 200 into pairs that are never both
true. It says that at most one pair is empty. A solver that is told so propagates it at once, and
one that is not has to refute a pigeonhole formula.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from clustercount.problem.packing import Packing

Neighbours = list[set[int]]


class Rivals:
    """Two atoms of Booleans are *rivals* if a row of two forbids both of their negations."""

    def __init__(self, packing: Packing) -> None:
        self.packing = packing

    @cached_property
    def _rivals(self) -> dict[int, set[int]]:
        first, owners, rows = self.packing.first, self.packing.owners, self.packing.rows
        ends = np.cumsum(rows.widths)[(rows.widths == 2) & (rows.capacities == 1)]
        pairs = rows.atoms[ends[:, None] - np.array([1, 2])]
        pairs = pairs[(np.diff(first)[owners[pairs]] == 2).all(axis=1)]
        rivals = defaultdict(set)
        for one, other in (2 * first[owners[pairs]] + 1 - pairs).tolist():
            rivals[one].add(other)
            rivals[other].add(one)
        return rivals

    def groups(self, atoms: list[int]) -> list[list[int]]:
        """The places in `atoms`, cut into few groups of mutual rivals."""
        place = {atom: k for k, atom in enumerate(atoms)}
        around = [{place[x] for x in self._rivals.get(atom, ()) if x in place} for atom in atoms]
        cliques = _greedy_cliques(around)
        mates = {
            v: clique[k - 1] for clique in cliques if len(clique) < 3 for k, v in enumerate(clique)
        }
        dead_ends: set[int] = set()
        for v in list(mates):
            if mates[v] == v:
                _augment(around, mates, v, dead_ends)
        pairs = [sorted({u, v}) for u, v in mates.items() if u <= v]
        return pairs + [clique for clique in cliques if len(clique) >= 3]


def _greedy_cliques(around: Neighbours) -> list[list[int]]:
    cliques, left = [], set(range(len(around)))
    for v in range(len(around)):
        if v in left:
            clique, candidates = [v], (around[v] & left) - {v}
            while candidates:
                clique.append(min(candidates))
                candidates &= around[clique[-1]] - {clique[-1]}
            left.difference_update(clique)
            cliques.append(clique)
    return cliques


def _augment(around: Neighbours, mates: dict[int, int], root: int, dead_ends: set[int]) -> None:
    """Pair off `root` along an alternating path. A vertex with no mate maps to itself.

    It does not look into odd cycles, so the matching is the largest only in a bipartite graph.
    """
    reached_from, queue = {root: root}, [root]
    for u in queue:
        for v in sorted(around[u]):
            if v not in mates or v in reached_from or v in dead_ends:
                continue
            reached_from[v] = reached_from[mates[v]] = u
            if mates[v] != v:
                queue.append(mates[v])
                continue
            while u != root:
                former = mates[u]
                mates[u], mates[v] = v, u
                u, v = reached_from[u], former
            mates[u], mates[v] = v, u
            return
    dead_ends.update(reached_from)
