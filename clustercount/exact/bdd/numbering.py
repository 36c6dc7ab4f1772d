"""The clusters of a diagram, numbered and never listed. All of it is plain data.

A node lines up its children's clusters as *slots*, and stores only the slots that gluing merged
into an earlier one. The others are its clusters, in order.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from clustercount.exact.bdd.formula import FALSE, TRUE, Box, Point, least_in
from clustercount.exact.bdd.manager import Function, Manager
from clustercount.exact.bdd.nodes import Diagram
from clustercount.exact.bdd.recursion import evaluate


class Side(NamedTuple):
    """One child of a node. Its clusters fill the slots from `start` on."""

    values: int
    child: int
    start: int
    dominated: int = 0  # values whose own children lie inside this one, and were left out


class Split(NamedTuple):
    """The clusters of one node."""

    level: int
    clusters: int
    sides: tuple[Side, ...] = ()
    merged: Sequence[int] = ()  # ascending slots
    targets: Sequence[int] = ()  # the cluster that each merged slot is part of

    def cluster_in(self, slot: int) -> int:
        before = bisect_left(self.merged, slot)
        if before < len(self.merged) and self.merged[before] == slot:
            return self.targets[before]
        return slot - before

    def first_slot(self, cluster: int) -> int:
        merged = self.merged
        return cluster + bisect_right(range(len(merged)), cluster, key=lambda k: merged[k] - k)

    def occupant(self, slot: int) -> tuple[Side, int]:
        """The side that a slot belongs to, and the slot's cluster in that side's child."""
        side = self.sides[bisect_right(self.sides, slot, key=lambda side: side.start) - 1]
        return side, slot - side.start

    def side_of(self, values: int) -> Side | None:
        """The first side that answers for one of these values."""
        for side in self.sides:
            if (side.values | side.dominated) & values:
                return side
        return None


@dataclass(frozen=True, eq=False)
class Numbering:
    box: Box  # the variables from the top level down
    splits: Mapping[int, Split]
    root: int

    @cached_property
    def variables(self) -> list[int]:
        return list(self.box)

    @property
    def clusters(self) -> int:
        return self.splits[self.root].clusters

    def pick(self, cluster: int) -> Point:
        """A solution in a cluster."""
        point = {variable: least_in(mask) for variable, mask in self.box.items()}
        split = self.splits[self.root]
        while split.sides:
            side, cluster = split.occupant(split.first_slot(cluster))
            point[self.variables[split.level]] = least_in(side.values)
            split = self.splits[side.child]
        return point

    def locate(self, point: Mapping[int, int]) -> int | None:
        """The cluster of a solution. Without dominated values, None for any other point."""
        if not all(mask >> point[variable] & 1 for variable, mask in self.box.items()):
            return None
        trail, node = [], self.root
        while node != TRUE:
            split = self.splits[node]
            side = split.side_of(1 << point[self.variables[split.level]]) if split.sides else None
            if side is None:
                return None
            trail.append((split, side.start))
            node = side.child
        cluster = 0
        for split, start in reversed(trail):
            cluster = split.cluster_in(start + cluster)
        return cluster

    def node_of(self, cluster: int, diagram: Diagram) -> int:
        """The node for one cluster of the diagram that was numbered."""
        manager = diagram.nodes.manager

        # A function that holds on the chosen clusters of a node, and on none of its others.
        def select(
            key: tuple[int, frozenset[int]],
        ) -> Generator[tuple[int, frozenset[int]], Function, Function]:
            split, chosen = self.splits[key[0]], key[1]
            if len(chosen) == split.clusters:
                return manager.true
            slots = [split.first_slot(each) for each in chosen]
            slots += [s for s, to in zip(split.merged, split.targets, strict=True) if to in chosen]
            below: dict[Side, list[int]] = {}
            for side, each in map(split.occupant, slots):
                below.setdefault(side, []).append(each)
            branches = []
            for side, clusters in below.items():
                child = yield side.child, frozenset(clusters)
                branches.append((side.values | side.dominated, child))
            return manager.choice(self.variables[split.level], branches)

        selector = evaluate(select, (self.root, frozenset([cluster])), {})
        return diagram.nodes.number(diagram.function & selector)

    def diagram(self) -> Diagram:
        """The diagram of a whole numbering, built anew."""
        manager = Manager(self.box)
        functions = {FALSE: manager.false, TRUE: manager.true}
        for node, split in sorted(self.splits.items(), key=lambda item: -item[1].level):
            if split.sides:
                branches = ((side.values, functions[side.child]) for side in split.sides)
                functions[node] = manager.choice(self.variables[split.level], branches)
        return Diagram.of(manager, functions[self.root], frozenset())
