"""What steers one run of the search engine. None of it changes a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from clustercount.exact.search import tuning
from clustercount.exact.search.statistics import Recorder
from clustercount.results.events import Emit, ignore

# The switch of all shortcuts that rest on a theorem about holes.
THEOREMS = "theorems"


@dataclass(frozen=True)
class Settings:
    methods: Sequence[Any]  # each a `Method`, whose work in turn takes the settings
    memory: int
    cores: int = 1
    seed: int = 0
    off: frozenset[str] = frozenset()  # the names of methods and passes that are not used
    emit: Emit = field(default=ignore, repr=False)
    recorder: Recorder = field(default_factory=Recorder, repr=False)
    # The fuzzer varies these from run to run.
    shares: Mapping[str, tuning.Weights] = field(default_factory=lambda: tuning.SHARES, repr=False)
    budget: int = field(default_factory=lambda: tuning.FIRST_BUDGET)
    long_chain: int = field(default_factory=lambda: tuning.LONG_CHAIN)
    least_to_race: int = field(default_factory=lambda: tuning.LEAST_VARIABLES_TO_RACE)
    least_inputs: int = field(default_factory=lambda: tuning.LEAST_INPUTS)
    least_table: tuple[int, int] = field(default_factory=lambda: tuning.LEAST_TABLE)
    # The driver's memory of which methods take a kind of subproblem and serve a goal.
    candidates: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def allows(self, name: str) -> bool:
        return name not in self.off
