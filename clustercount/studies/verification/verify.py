"""Does a claim hold on every small case, and on random ones?"""

import os
import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from clustercount.api.generate import to_dimacs
from clustercount.api.output import PathName, check_output, writing
from clustercount.errors import InputError, Interrupted, WorkerError
from clustercount.exact.plan import Engine
from clustercount.problem import Problem
from clustercount.results.digits import optional_digits
from clustercount.results.events import Done, Planned, Remark, last
from clustercount.runs import Budget, Job, Limits, finished, run
from clustercount.runs.machine import safe_memory, usable_cores
from clustercount.runs.many import run_each
from clustercount.runs.pool import reserving
from clustercount.runs.supervise import announce, get_ready
from clustercount.studies.families import Drawn, Family, Grid
from clustercount.studies.usercode import Function, user_function
from clustercount.studies.verification import claims
from clustercount.studies.verification.claims import Case, Claim
from clustercount.studies.verification.shrink import size

# For each built-in claim: the largest exhaustive size, and its random family, sizes and densities.
BUILT_IN = {
    "2sat": (5, Family("ksat", k=2), "50,100,200", "0.3:0.7:0.1"),
    "3col": (8, Family("graph"), "10,20,30", "2:4.5:0.5"),
    "3sat": (4, Family("ksat"), "6,8,10,12", "1:4:0.5"),
}
USER_SIZES = "6,8,10"
USER_DENSITIES = {"xorsat": "0.2:1:0.2"}
DEFAULT_RANDOM = 100
BATCH = 200
MOST_SHRUNK = 8
SHRINK_SECONDS = 30


@dataclass(frozen=True)
class Verification:
    claim: str
    checked: int  # cases that were decided, the counterexamples among them
    counterexamples: int
    vacuous: int  # checked cases without a solution, where a built-in claim says 0 = 0
    outside: int  # cases that do not meet the claim's hypothesis
    undecided: int  # cases that reached a limit
    seconds: float
    smallest: Problem | None = None
    # The smallest counterexample's figures, for a built-in claim, and where it was written.
    clusters: int | None = None
    z_minus_one: int | None = None
    file: str | None = None

    def as_json(self) -> dict[str, Any]:
        counts = ("checked", "counterexamples", "vacuous", "outside", "undecided")
        smallest = self.smallest and {
            "file": self.file,
            "variables": self.smallest.variables,
            "constraints": self.smallest.constraint_count,
            "clusters": optional_digits(self.clusters),
            "z_minus_one": optional_digits(self.z_minus_one),
            "dimacs": dimacs(self.smallest),
        }
        return {
            "claim": self.claim,
            **{name: getattr(self, name) for name in counts},
            "smallest": smallest,
            "seconds": round(self.seconds, 4),
        }


def dimacs(problem: Problem) -> str | None:
    try:
        text = to_dimacs(problem)
    except InputError:
        return None
    if text.startswith("p edge") and (colors := len(problem.domains[0])) != 3:
        return f"c read this with --colors {colors}\n{text}"
    return text


def save(problem: Problem, output: PathName) -> str:
    """Write a problem as DIMACS or, failing that, pickled. In a folder it gets a new name."""
    text = dimacs(problem)
    content = pickle.dumps(problem) if text is None else text.encode()
    name = os.fspath(output)
    if os.path.isdir(name):
        ending = ".pickle" if text is None else ".col" if "p edge" in text else ".cnf"
        stems = (f"counterexample{f'-{k}' * (k > 1)}{ending}" for k in count(1))
        paths = (os.path.normpath(os.path.join(output, stem)) for stem in stems)
        name = next(path for path in paths if not os.path.lexists(path))
    with writing(name) as draft:
        draft.write_bytes(content)
    return name


def judge(claim: Claim, limits: Limits, batch: list[Case]) -> tuple[Counter[str], list[Problem]]:
    get_ready(claims.__name__, *(f"clustercount.exact.{name}.count" for name in Engine))
    try:
        outcome = run(Job.of(claims.judge_job, claim, batch), limits)
    except Interrupted:
        raise KeyboardInterrupt from None
    except WorkerError as error:
        if claim.function and isinstance(case := batch[0], Drawn):
            where = f"n = {case.n}, density {case.density}, seed {case.seed}"
            raise InputError(f"{claim.name} failed at {where}: {error}") from error
        raise
    if outcome.value is not None:
        verdicts, smallest = outcome.value
        return verdicts, [smallest] if smallest else []
    if len(batch) == 1:
        return Counter(undecided=1), []
    singly = [judge(claim, limits, [case]) for case in batch]  # the limits are for each case
    return sum((each for each, _ in singly), Counter()), [p for _, found in singly for p in found]


def smallest_of(claim: Claim, found: list[Problem], memory: int) -> Problem:
    budget = Budget(Limits(SHRINK_SECONDS, memory))
    shrunk: list[Problem] = []
    for problem in found:
        job = Job.of(claims.shrink_job, claim, problem)
        smallest = last(claims.Shrunk, run(job, budget.left()).events)
        shrunk.append(smallest.problem if smallest else problem)
    return min(shrunk, key=size)


def exhaustive_cases(claim: Claim, n: int) -> list[Case]:
    if claim.function:
        raise InputError("--exhaustive goes with 2sat, 3col and 3sat; give --family and --random")
    if not 1 <= n <= (most := BUILT_IN[claim.name][0]):
        raise InputError(f"--exhaustive takes 1 to {most} for {claim.name}, not {n}")
    job = Job.of(claims.list_job, claim, n)
    return [(n, rows) for rows in finished(job, Limits())]


def verify(
    claim: Function,
    *,
    exhaustive: int | None = None,
    random: int | None = None,
    family: Function | None = None,
    n: Grid | None = None,
    density: Grid | None = None,
    k: int = 3,
    colors: int = 3,
    planted: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    jobs: int | None = None,
    seed: int = 0,
    output: PathName | None = None,
) -> Verification:
    """Check a claim on every case with `exhaustive` variables, and on `random` drawn ones.

    "2sat", "3col" and "3sat" claim that Z(-1) is the number of clusters. A user's claim is a
    function Problem -> bool, given as such or as "MODULE:FUNCTION", and needs a `family` as in
    `sweep`. The smallest counterexample is written to `output`, a file or a folder, if given.

    >>> result = verify("2sat", exhaustive=2)
    >>> result.checked, result.counterexamples
    (16, 0)
    """
    jobs = usable_cores() if jobs is None else jobs
    if jobs < 1 or (random is not None and random < 1):
        raise InputError("the numbers of jobs and of random cases must be at least 1")
    budget = Budget(Limits(timeout, memory or safe_memory() // jobs))
    if isinstance(claim, str) and ":" not in claim:
        if claim not in BUILT_IN:
            raise InputError(
                f"unknown claim {claim!r}: expected 2sat, 3col, 3sat or MODULE:FUNCTION"
            )
        if (family, k, colors, planted) != (None, 3, 3, False):
            raise InputError(f"{claim} has its own family; only -n and --density change it")
        stated, (_, drawn_from, sizes, densities) = Claim(claim), BUILT_IN[claim]
    elif family is None:
        raise InputError("your own claim needs --family: ksat, xorsat, graph or MODULE:FUNCTION")
    else:
        function = user_function(claim)
        stated, drawn_from = (
            Claim(function.name, function, seed),
            Family.of(family, k, colors, planted),
        )
        sizes, densities = USER_SIZES, USER_DENSITIES.get(drawn_from.name, "1:4:0.5")
    points = drawn_from.points(sizes if n is None else n, densities if density is None else density)
    if output is not None and not os.path.isdir(output):
        functions = (stated.function, drawn_from.function)
        check_output(output, [file for each in functions if each for file in each.files])
    listed = [] if exhaustive is None else exhaustive_cases(stated, exhaustive)
    draws = random or DEFAULT_RANDOM * (exhaustive is None)

    def batches() -> Iterator[list[Case]]:
        yield from (listed[start : start + BATCH] for start in range(0, len(listed), BATCH))
        for number in range(draws):
            index, point = divmod(number, len(points))
            yield [drawn_from.draw(*points[point], index, seed)]

    announce(Planned(len(listed) + draws))
    result = survey(stated, batches(), budget, jobs)
    if result.smallest and output is not None:
        try:
            result = replace(result, file=save(result.smallest, output))
        except InputError as error:  # the verdict stands, and holds the counterexample
            announce(Remark(str(error)))
    return result


def survey(claim: Claim, batches: Iterator[list[Case]], budget: Budget, jobs: int) -> Verification:
    tally: Counter[str] = Counter()
    # Position breaks ties, so the outcome does not depend on which job ends first.
    found: list[tuple[tuple[int, int], int, Problem]] = []

    def work(task: tuple[int, list[Case]]) -> tuple[Counter[str], list[Problem]]:
        with reserving():
            return judge(claim, budget.limits, task[1])

    def done(task: tuple[int, list[Case]], judged: tuple[Counter[str], list[Problem]]) -> None:
        tally.update(judged[0])
        found.extend((size(problem), task[0], problem) for problem in judged[1])
        found[:] = sorted(found, key=lambda each: each[:2])[:MOST_SHRUNK]
        announce(Done(len(task[1])))

    def result(smallest: Problem | None, **figures: Any) -> Verification:
        checked = tally["holds"] + tally["vacuous"] + tally["fails"]
        others = tally["fails"], tally["vacuous"], tally["outside"], tally["undecided"]
        return Verification(claim.name, checked, *others, budget.seconds, smallest, **figures)

    try:
        run_each(work, enumerate(batches), jobs, done)
        if not found:
            return result(None)
        smallest = smallest_of(claim, [problem for _, _, problem in found], budget.limits.memory)
        if claim.function:
            return result(smallest)
        job = Job.of(claims.sides_job, smallest)
        return result(smallest, **finished(job, Limits()))
    except KeyboardInterrupt:
        raise Interrupted(result(found[0][2] if found else None)) from None
