"""Where the time of a count went, and what each technique did."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from clustercount.results.events import Event


class Effort(NamedTuple):
    """The totals of one technique or search strategy, over all threads and components."""

    technique: str
    cpu_seconds: float = 0
    runs: int = 0
    successes: int = 0  # searches that finished, and theorems that applied
    variables_removed: int = 0
    clauses_removed: int = 0  # negative if it added more than it removed
    variables_barred: int = 0
    nodes: int = 0  # components that the search split on a variable
    conflicts: int = 0  # of the search's oracle
    cache_hits: int = 0


@dataclass(frozen=True)
class Statistics(Event):
    """The search engine's efforts so far, the longest first. Each such event replaces the last."""

    efforts: tuple[Effort, ...] = ()

    def as_json(self) -> list[dict[str, Any]]:
        rounded = (each._replace(cpu_seconds=round(each.cpu_seconds, 4)) for each in self.efforts)
        return [each._asdict() for each in rounded]

    @classmethod
    def from_json(cls, rows: list[dict[str, Any]]) -> "Statistics":
        return cls(tuple(Effort(**row) for row in rows))
