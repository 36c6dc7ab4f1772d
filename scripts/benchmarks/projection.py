"""Projected clusters beside the peers' projected solutions, and the timings of wider moves.

Each run is one process on one core, under a limit on CPU time that includes reading the file but
not the interpreter's start. The corpus has `mcc2022/projected/` with `mcc2022.tsv`, `counting/` and
`maris05/`. The peers are `pyganak` and `tididi-cnf`.

    python scripts/benchmark.py projection competition --corpus FOLDER --remainder 3 --modulus 8
"""

import argparse
import csv
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from limited import limited

import clustercount as cc
from clustercount.exact import plan
from clustercount.exact.compiled import shown_of
from clustercount.exact.search.projection import count  # noqa: F401  (not on the clock)
from clustercount.queries.census import TakeCensus
from clustercount.queries.distances import CountWithin, FindTree
from clustercount.results.events import Counted, Event, Figure, ignore

Report = Callable[[str, object], None]
Found = dict[str, tuple[object, float]]  # each result, and the CPU seconds until it was known

SEARCH = plan.Attempt(plan.Engine.SEARCH, memory=3 << 30)


def ours(attempt: plan.Attempt, wanted: list[Figure], path: Path, report: Report) -> None:
    def emit(event: Event) -> None:
        if isinstance(event, Counted):
            report(event.figure.value, event.value)

    plan.count_with(emit, attempt, cc.read(path, project=True), wanted)


def ganak(path: Path, report: Report) -> None:
    from pyganak import Counter

    problem, counter = cc.read(path, project=True), Counter()
    counter.new_vars(problem.variables)
    counter.add_clauses(list(problem.clauses))
    counter.set_sampling_set([v + 1 for v in shown_of(problem)])
    report("solutions", counter.count())


def tididi(path: Path, report: Report) -> None:
    import tididi_cnf

    problem = cc.read(path, project=True)
    shown = [v + 1 for v in shown_of(problem)]
    formula = SimpleNamespace(clauses=list(problem.clauses), nv=problem.variables)
    report("solutions", tididi_cnf.count(formula, mode="pmc", show=shown, mem_limit_mb=3000).count)


def tree_of_merges(problem: cc.Problem, report: Report) -> None:
    census = plan.compile_with(ignore, [SEARCH], problem, TakeCensus(10).answer)[1]
    members = [each.least(problem.variables) for each in census.largest]
    question = FindTree(census.figures[Figure.CLUSTERS], members)
    merges = plan.compile_with(ignore, [SEARCH], problem, question.answer)[1].merges
    report("merges", f"{merges[0].clusters} clusters, one at {merges[-1].distance}")


def within_two(problem: cc.Problem, report: Report) -> None:
    report("clusters", plan.compile_with(ignore, [SEARCH], problem, CountWithin(2).answer)[1])


def timed(work: Callable[[Report], None], seconds: int) -> Found:
    outcome = limited(lambda send: work(lambda name, value: send((name, value))), seconds)
    return {name: (value, spent) for (name, value), spent in outcome.reports}


def show(name: str, found: Found) -> None:
    words = [f"{what} {value} in {seconds:.2f} s" for what, (value, seconds) in found.items()]
    print(f"{name}: {'; '.join(words) or 'nothing'}", flush=True)


def competition(options: argparse.Namespace) -> int:
    with (options.corpus / "mcc2022.tsv").open(newline="") as table:
        published = {Path(row[0]).name: row[1] for row in csv.reader(table, delimiter="\t")}
    paths = [
        path
        for path in sorted((options.corpus / "mcc2022/projected").iterdir())
        if int(path.name.split(".")[0][-3:]) % options.modulus == options.remainder
    ]
    solvers = {
        "search": partial(ours, SEARCH, list(Figure)),
        "bdd": partial(ours, plan.Attempt(plan.Engine.BDD, memory=SEARCH.memory), list(Figure)),
        "ganak": ganak,
        "tididi": tididi,
    }
    finished: dict[tuple[str, str], int] = {}
    faults = 0
    for path in paths:
        for name in options.solvers:
            found = timed(partial(solvers[name], path), options.seconds)
            show(f"{path.name} {name}", found)
            for figure in found:
                finished[name, figure] = finished.get((name, figure), 0) + 1
            if "solutions" in found and published.get(path.name):
                solutions = found["solutions"][0]
                assert isinstance(solutions, int)
                logarithm = math.log10(solutions) if solutions else -math.inf
                if not math.isclose(logarithm, float(published[path.name]), abs_tol=1e-6):
                    print(f"  WRONG: the published logarithm is {published[path.name]}")
                    faults += 1
    for (name, figure), files in finished.items():
        print(f"{name}, {figure}: {files} of {len(paths)}")
    return int(faults > 0)


def circuits(options: argparse.Namespace) -> int:
    both = [Figure.CLUSTERS, Figure.Z_MINUS_ONE]
    for path in sorted((options.corpus / "counting").iterdir()):
        if cc.read(path, project=True, lenient=True).shown is not None:
            show(path.name, timed(partial(ours, SEARCH, both, path), options.seconds))
    return 0


def distances(options: argparse.Namespace) -> int:
    rovers = cc.read(options.corpus / "maris05/rovers1_v01a.cnf")
    show("rovers1_v01a", timed(partial(tree_of_merges, rovers), options.seconds))
    for seed in range(options.seeds):
        formula = cc.generate("ksat", 100, 410, seed=seed)
        show(f"3-SAT, seed {seed}", timed(partial(tree_of_merges, formula), options.seconds))
    driverlog = cc.read(options.corpus / "maris05/driverlog1_ks99i.cnf")
    show("driverlog1_ks99i at 2", timed(partial(within_two, driverlog), options.seconds))
    return 0


def main() -> int:
    parts = {each.__name__: each for each in (competition, circuits, distances)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument(
        "--modulus", type=int, default=1, help="with --remainder: a sample by number"
    )
    parser.add_argument("--remainder", type=int, default=0)
    parser.add_argument("--solvers", nargs="+", default=["search", "ganak", "tididi"])
    parser.add_argument("--seeds", type=int, default=10, help="how many random formulas")
    options = parser.parse_args()
    return parts[options.part](options)
