"""What sampling has found so far."""

from dataclasses import dataclass

from clustercount.results.events import Event


@dataclass(frozen=True)
class Sampled(Event):
    """Natural logarithms of numbers of clusters, so that minus infinity stands for 0."""

    log_estimate: float | None  # None if some component could be neither counted nor sampled
    log_at_least: float
    samples: int  # 0 if everything was counted
    understates: bool = False  # a lower bound stood in for the count of some cube
