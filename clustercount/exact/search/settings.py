"""What steers one run of the search engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clustercount._native.search import Formula
from clustercount.exact.search.portfolio.strategies import Strategy, choose
from clustercount.exact.search.techniques import Techniques


@dataclass(frozen=True)
class Settings:
    techniques: Techniques
    memory: int
    cores: int = 1
    seed: int = 0
    strategies: Callable[[Formula], Sequence[Strategy]] = choose
    budget: int = 500_000  # steps of each simplification, at a few nanoseconds each
