"""The answers on what is connected to what."""

from collections.abc import Hashable
from dataclasses import dataclass

from clustercount.results.answers import Assignment


@dataclass(frozen=True)
class Connectivity:
    """`connected` is None if there is no solution. If False, the `witnesses` show it."""

    connected: bool | None
    witnesses: tuple[Assignment, ...] | None = None  # two solutions in different clusters
    seconds: float = 0

    def __bool__(self) -> bool:
        return bool(self.connected)


@dataclass(frozen=True)
class Path:
    """Each step is (name, new value), and leads to a solution. None if there is no path."""

    connected: bool
    steps: list[tuple[Hashable, Hashable]] | None
    seconds: float = 0

    def __bool__(self) -> bool:
        return self.connected
