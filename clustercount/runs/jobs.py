"""What is asked of a worker, and what comes back."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar

from clustercount.errors import ClusterCountError, InputError
from clustercount.results.events import Emit, Event
from clustercount.runs.machine import safe_memory

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value", covariant=True)
Returned = TypeVar("Returned")
Status = Literal["ok", "timeout", "memory", "error", "cancelled"]

LEAST_MEMORY = 1 << 20


def parse_size(size: int | str) -> int:
    """The bytes meant by a size such as "2G", "1.5 GiB" or "512mb". Units are powers of 1024."""
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(?:([KMGT])I?)?B?", str(size).strip().upper())
    if not found:
        raise InputError(f"{size!r} is not a size such as 500M or 2G")
    count = int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " "))
    if count < LEAST_MEMORY:
        raise InputError(f"{count} bytes is too little memory; give a size such as 500M or 2G")
    return count


@dataclass(frozen=True, init=False)
class Limits:
    """Wall seconds (None for no limit) and resident bytes (by default a safe share)."""

    timeout: float | None
    memory: int

    def __init__(self, timeout: float | None = None, memory: int | str | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise InputError(f"the timeout must be a number of seconds from 0 up, not {timeout}")
        object.__setattr__(self, "timeout", None if timeout == math.inf else timeout)
        object.__setattr__(self, "memory", safe_memory() if memory is None else parse_size(memory))


@dataclass(frozen=True)
class Job(Generic[Value]):
    """A call for a worker to make. Build it with `Job.of`, whose arguments mypy checks."""

    function: Callable[..., Value]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    delay: float = 0  # in a race: start after so many seconds, or once nothing else is running
    affinity: str | None = None  # prefer a worker that has run a job with the same affinity

    @staticmethod
    def of(
        function: Callable[Concatenate[Emit, Arguments], Returned],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> "Job[Returned]":
        """The call `function(emit, ...)`. The function, its arguments and its value must pickle."""
        return Job(function, arguments, keywords)

    def after(self, delay: float) -> "Job[Value]":
        return replace(self, delay=delay)

    def __call__(self, emit: Emit) -> Value:
        return self.function(emit, *self.arguments, **self.keywords)


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """How a job ended. Only in a race is the status "error" or "cancelled"."""

    status: Status
    events: tuple[Event, ...] = ()  # all but the `Passing` ones
    value: Value | None = None
    seconds: float = 0
    cpu_seconds: float = 0
    peak_memory: int = 0  # the largest resident size seen, in bytes
    error: ClusterCountError | None = None
