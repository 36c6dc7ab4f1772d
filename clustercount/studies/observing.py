"""Users' measures and samplers, each of which gives named numbers for an instance."""

import pickle
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from clustercount.api.questions.locate import locate_here
from clustercount.errors import InputError
from clustercount.exact.plan import Counting
from clustercount.problem import fingerprint
from clustercount.results.events import Activity, Emit
from clustercount.studies.records import Observation
from clustercount.studies.usercode import UserFunction

LEVEL = 0.05  # of the test against uniform sampling
LARGEST = 1e300  # so that sums of many stay finite


def _number(name: str, value: Any) -> float | None:
    """As JSON holds it. None and NaN say that the measure does not apply."""
    if value is None or value != value:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise InputError(f"{name} must be a number, not {type(value).__name__}")
    if abs(value) > LARGEST:
        raise InputError(f"{name} is beyond {LARGEST:g}: return its logarithm")
    return int(value) if isinstance(value, Integral) else float(value)


def measure_job(emit: Emit, measure: UserFunction, problem: bytes, seed: int) -> Observation:
    emit(Activity(measure.name))
    answer = measure.call(seed, pickle.loads(problem).given)
    if not isinstance(answer, Mapping):
        raise InputError(f"expected {{name: number}}, not {type(answer).__name__}")
    return Observation("ok", {str(name): _number(name, value) for name, value in answer.items()})


def sampler_job(
    emit: Emit, sampler: UserFunction, pickled: bytes, samples: int, counting: Counting
) -> Observation:
    emit(Activity(sampler.name))
    problem = pickle.loads(pickled)
    # With one seed for all instances, their tests would not be independent.
    seed = counting.seed + int(fingerprint.of_problem(problem.given)[:7], 16)
    solutions = sampler.call(seed, pickle.loads(pickled).given, samples)
    found = locate_here(problem, solutions, replace(counting, seed=seed), emit)
    p_value = found.p_value if found.clusters > 1 else None  # with one, no sampler can fail
    values = {
        "p_value": p_value,
        "not uniform": None if p_value is None else p_value <= LEVEL,
        "clusters hit": len(found.visits) / found.clusters,
    }
    named = {f"{sampler.name} {name}": value for name, value in values.items()}
    return Observation("ok", named, p_value=found.p_value, visits=found.visits)
