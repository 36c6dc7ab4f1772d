"""How far each question reaches beside the count, on the corpus's satisfiable, unprojected CNFs.

Each task reads its file and answers in a forked process, on one core, under a limit on CPU time.
A question has the memory that its command has by default.
Uniform sampling runs beside UniGen, and beside d4's compilation with ddnnife's sampling.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from limited import limited

import clustercount as cc
from clustercount.api.naming import all_named
from clustercount.api.questions.asking import answer_here
from clustercount.exact import engines, plan
from clustercount.queries.census import TakeCensus
from clustercount.queries.connected import FindTwoApart
from clustercount.queries.marginals import FindMarginals
from clustercount.queries.path import FindPath
from clustercount.queries.paths.finder import Wanted
from clustercount.queries.question import Answer, Question
from clustercount.queries.sample import Diverse, Uniform, shaken
from clustercount.results.events import Figure, ignore
from clustercount.runs.machine import safe_memory

FAMILIES = ("counting", "featuremodels", "maris05", "mcc", "satcomp", "satlib")
SAMPLES = 1000

Times = dict[str, float | None]  # by task; None at the limit


def ask(question: Question[Answer], problem: cc.Problem) -> Answer:
    return answer_here(question, problem, plan.Counting(), memory=safe_memory())


def count_clusters(problem: cc.Problem) -> None:
    if not engines.figure_of(problem, Figure.CLUSTERS):
        raise LookupError


def count_all(problem: cc.Problem) -> None:
    engines.count_with(ignore, plan.Attempt(plan.Engine.SEARCH), problem, list(Figure))


def sample(problem: cc.Problem) -> None:
    drawn = list(all_named(problem, ask(Uniform(SAMPLES, 0), problem).points))
    assert len(drawn) == SAMPLES


def connected_pairs(problem: cc.Problem) -> None:
    """Two solutions of one cluster, and two of different ones. Finding them is timed too."""
    apart = ask(FindTwoApart(), problem)
    first = apart[0] if apart else ask(Diverse(1, 0), problem).points[0]
    [same] = shaken(problem, first[None].copy(), random.Random(0))
    assert ask(FindPath(first, same, Wanted.VERDICT), problem).connected
    assert not (apart and ask(FindPath(*apart, Wanted.VERDICT), problem).connected)


def unigen(problem: cc.Problem) -> None:
    import pyunigen

    sampler = pyunigen.Sampler()
    for clause in problem.clauses:
        sampler.add_clause(list(clause))
    sampler.add_clause([problem.variables, -problem.variables])  # declares those in no clause
    drawn = sampler.sample(num=SAMPLES, sampling_set=list(problem.names))[2]
    assert len(drawn) >= SAMPLES


def d4_ddnnife(problem: cc.Problem) -> None:
    import ddnnife
    import py_d4

    circuit = py_d4.Solver(list(map(list, problem.clauses)), problem.variables).compile()
    with tempfile.NamedTemporaryFile("w", suffix=".nnf") as file:
        file.write(circuit.getNNFString())
        file.flush()
        loaded = ddnnife.Ddnnf.from_file(file.name, problem.variables)
    assert len(loaded.as_mut().random([], SAMPLES, 0)) == SAMPLES


# Each task, and the one whose reach it is held against.
TASKS: dict[str, tuple[Callable[[cc.Problem], object], str | None]] = {
    "count": (count_clusters, None),
    "count --solutions": (count_all, "count"),
    "sample --diverse": (lambda problem: ask(Diverse(10, 0), problem), "count"),
    "connected": (lambda problem: ask(FindTwoApart(), problem), "count"),
    "connected A B": (connected_pairs, "count"),
    "sample": (sample, "count --solutions"),
    "marginals --method solutions": (
        lambda problem: ask(FindMarginals("solutions"), problem),
        "count --solutions",
    ),
    "clusters": (lambda problem: ask(TakeCensus(10), problem), "count --solutions"),
    "marginals": (lambda problem: ask(FindMarginals("clusters"), problem), "count --solutions"),
    "unigen": (unigen, "count"),
    "d4 and ddnnife": (d4_ddnnife, "count"),
}


def cpu_seconds(task: str, path: Path, limit: int) -> float | None:
    """None at the limit. Raises LookupError if the file turns out to have no solution."""

    def is_satisfiable(_: object) -> bool:
        try:
            TASKS[task][0](cc.read(path, project=False, lenient=True))
        except LookupError:
            return False
        return True

    outcome = limited(is_satisfiable, limit, safe_memory())
    if outcome.value is False:
        raise LookupError
    return outcome.seconds


def summarise(results: dict[str, Times]) -> None:
    def finished(task: str) -> set[str]:
        return {file for file, times in results.items() if times.get(task) is not None}

    for task, (_, against) in TASKS.items():
        among = finished(against or task)
        beside = f", {len(finished(task) & among)} of the {len(among)} of {against}" * bool(against)
        print(f"{task}: {len(finished(task))} files{beside}")
    ratios = [
        min(peers) / (times["sample"] or 1)
        for times in map(results.__getitem__, finished("sample"))
        if (peers := [own for peer in ("unigen", "d4 and ddnnife") if (own := times.get(peer))])
    ]
    if ratios:
        speed = f"{geometric_mean(ratios):.1f} times as fast as the faster peer"
        print(f"sample: {speed}, in the geometric mean over {len(ratios)} files")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--timeout", type=int, default=10, help="CPU seconds for each task")
    parser.add_argument("--task", action="append", choices=TASKS, help="by default, all")
    parser.add_argument("--results", type=Path, help="keeps the times, and skips those that it has")
    parser.add_argument("--retry", action="store_true", help="run again what reached the limit")
    options = parser.parse_args()
    for task in options.task or TASKS:  # so that no task pays for its imports
        TASKS[task][0](cc.Problem.from_cnf([[1, 2, 3], [-1, -2, -3]]))
    kept = options.results and options.results.exists()
    results: dict[str, Times] = json.loads(options.results.read_text()) if kept else {}
    for path in sorted(each for name in FAMILIES for each in (options.corpus / name).iterdir()):
        times = results.setdefault(f"{path.parent.name}/{path.name}", {})
        for task in options.task or TASKS:
            against = TASKS[task][1]
            is_due = task not in times or (options.retry and times[task] is None)
            if "unsatisfiable" in times or not is_due or (against and not times.get(against)):
                continue
            try:
                times[task] = cpu_seconds(task, path, options.timeout)
            except LookupError:
                times["unsatisfiable"] = None
            if options.results:
                options.results.write_text(json.dumps(results))
    summarise(results)
