"""A certificate, and what came of checking one."""

from dataclasses import dataclass, field
from typing import Any

from clustercount.results.count import spelled_out
from clustercount.results.digits import optional_digits
from clustercount.results.events import Event, Figure


@dataclass(frozen=True)
class Certificate(Event):
    text: str = field(repr=False)


@dataclass(frozen=True, repr=False)
class Verdict(Event):
    """The figures are those that the checker proved, even where the certificate claims others."""

    valid: bool
    reason: str | None = None  # why it is not valid
    clusters: int | None = None
    z_minus_one: int | None = None
    solutions: int | None = None
    seconds: float = 0

    def __repr__(self) -> str:
        return spelled_out(self)

    def as_json(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "reason": self.reason,
            **{figure.value: optional_digits(getattr(self, figure)) for figure in Figure},
            "seconds": round(self.seconds, 4),
        }
