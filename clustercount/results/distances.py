"""How clusters merge as moves get wider."""

from dataclasses import dataclass
from typing import Any

from clustercount.results.count import spelled_out
from clustercount.results.digits import digits

Matrix = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, repr=False)
class Merge:
    """With moves of up to `distance` changes, there are so many clusters."""

    distance: int
    clusters: int

    def __repr__(self) -> str:
        return spelled_out(self)

    def as_json(self) -> dict[str, Any]:
        return {"distance": self.distance, "clusters": digits(self.clusters)}
