"""What an estimator returns."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from clustercount.errors import InputError

Marginals = Mapping[Hashable, Mapping[frozenset[Hashable], float]]

STATUSES = ("converged", "trivial", "not-converged", "contradiction")

# A fixed point is trivial if it has no more doubt than this about any variable. It then describes
# one box, usually the one that leaves everything free, and yields 1 whatever the true count.
TRIVIAL_BELOW = 0.01


@dataclass(frozen=True)
class Estimate:
    """An estimated count, `sign * exp(log_estimate)`, or the reason why there is none.

    Only the status "converged" comes with a number; under any other, `log_estimate` and `sign`
    are None. An estimate of exactly zero has sign 0 and no logarithm. `marginals` maps each
    variable's name to {frozenset of values: probability}.

    >>> round(Estimate(math.log(60)).value)
    60
    >>> Estimate(status="not-converged").value is None
    True
    """

    log_estimate: float | None = None
    sign: int | None = 1
    status: str = "converged"
    sweeps: int = 0
    seconds: float = 0.0
    marginals: Marginals | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    method: str | None = None
    # From sampling: a lower bound, whatever the status, that holds with this confidence.
    log_at_least: float | None = None
    confidence: float | None = None
    samples: int | None = None

    def __post_init__(self) -> None:
        if self.status not in STATUSES:
            raise InputError(f"an estimate's status is one of {', '.join(STATUSES)}")
        logarithm, sign = self.log_estimate, self.sign
        if self.status != "converged":
            logarithm = sign = None
        elif sign == 0 or logarithm == -math.inf:
            logarithm, sign = None, 0
        elif logarithm is None or not math.isfinite(logarithm) or sign not in (1, -1):
            raise InputError("a converged estimate needs a finite logarithm and a sign of 1 or -1")
        else:
            logarithm, sign = float(logarithm), int(sign)
        object.__setattr__(self, "log_estimate", logarithm)
        object.__setattr__(self, "sign", sign)

    @property
    def value(self) -> float | None:
        """The estimate itself; infinite beyond the range of a float."""
        if self.sign is None:
            return None
        return 0.0 if self.log_estimate is None else self.sign * unbounded_exp(self.log_estimate)

    def as_json(self) -> dict[str, Any]:
        sampled = {name: getattr(self, name) for name in ("log_at_least", "confidence", "samples")}
        return {
            "method": self.method,
            "status": self.status,
            "log_estimate": self.log_estimate,
            "sign": self.sign,
            "sweeps": self.sweeps,
            "seconds": round(self.seconds, 4),
            **({} if self.confidence is None else sampled),
        }


def unbounded_exp(logarithm: float) -> float:
    try:
        return math.exp(logarithm)
    except OverflowError:
        return math.inf


def contradiction(reason: str) -> Estimate:
    """Only for a proof that there is no solution."""
    return Estimate(status="contradiction", notes=(f"There is no solution: {reason}.",))
