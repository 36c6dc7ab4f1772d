"""Count each file of a corpus, write its certificate, and check that.

Each stage is one process on one core, under a limit on CPU time. Times leave out the interpreter's
start and the reading of the instance. The corpus has an `expected.tsv` with the columns file,
options, solutions, clusters and z_minus_one.

    python scripts/benchmark.py certificates --corpus FOLDER --results certificates.json
"""

import argparse
import csv
import gc
import json
import lzma
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from limited import limited

import clustercount as cc
from clustercount.checker.check import verdict_on
from clustercount.exact.search.answers.certificate import certify
from clustercount.exact.search.answers.count import count
from clustercount.exact.search.table import settings_for
from clustercount.results.digits import digits
from clustercount.results.events import Event, Figure, figures_in, ignore

Stage = dict[str, Any]  # its limit and, if it finished, its seconds and what it found
STAGES = {"count": 10, "write": 60, "check": 120}
LEAST_SECONDS = 0.01


def count_stage(problem: cc.Problem, wanted: list[Figure], _: Path) -> Stage:
    events: list[Event] = []
    count(settings_for(emit=events.append), problem, wanted)
    return {"figures": {name.value: digits(value) for name, value in figures_in(events).items()}}


def write_stage(problem: cc.Problem, wanted: list[Figure], path: Path) -> Stage:
    return {"bytes": path.write_text(certify(settings_for(), problem, wanted))}


def check_stage(problem: cc.Problem, wanted: list[Figure], path: Path) -> Stage:
    gc.disable()  # as `check` does
    with path.open() as file:
        verdict = verdict_on(problem, enumerate(map(str.strip, file), 1), path.name, ignore)
    line = verdict.as_json()
    return {"reason": verdict.reason, "figures": {name.value: line[name] for name in wanted}}


def staged(work: Callable[[], Stage], limit: int) -> Stage:
    outcome = limited(lambda _: work(), limit)
    finished = {} if outcome.seconds is None else outcome.value | {"seconds": outcome.seconds}
    return {"limit": limit} | finished


def measure(row: dict[str, str], stages: dict[str, Stage], options: argparse.Namespace) -> None:
    """Runs the stages in turn, but for those that an earlier run has settled."""
    words = row["options"].split()
    colors = int(words[1]) if words[:1] == ["--colors"] else 3
    problem = cc.read(options.corpus / row["file"], colors=colors, lenient="--lenient" in words)
    wanted = [each for each in Figure if options.solutions or each is not Figure.SOLUTIONS]
    path = options.keep / f"{Path(row['file']).name}{''.join(words)}.cert"
    for name, work in zip(STAGES, (count_stage, write_stage, check_stage), strict=True):
        limit, earlier = getattr(options, name), stages.get(name, {"limit": 0})
        if "seconds" not in earlier and earlier["limit"] < limit:
            if name == "check" and not path.exists():
                staged(partial(write_stage, problem.plain(), wanted, path), options.write)
            stages[name] = staged(partial(work, problem.plain(), wanted, path), limit)
            if name == "write" and options.xz and "seconds" in stages[name]:
                stages[name]["xz"] = len(lzma.compress(path.read_bytes(), preset=1))
        if "seconds" not in stages.get(name, {}):
            return


def outcome_of(row: dict[str, str], stages: dict[str, Stage]) -> str:
    for name in STAGES:
        if "seconds" not in stages.get(name, {}):
            return f"no {name}"
    proved = stages["check"]["figures"]
    if reason := stages["check"]["reason"]:
        return f"REFUSED: {reason}"
    if proved != stages["count"]["figures"]:
        return "WRONG count"
    if any(row.get(name, "") not in ("", value) for name, value in proved.items()):
        return "WRONG expectation"
    return "certified"


def summarize(results: list[dict[str, Stage]], certified: list[dict[str, Stage]]) -> None:
    finished = {name: sum("seconds" in each.get(name, {}) for each in results) for name in STAGES}
    print(f"\n{len(results)} files; finished: {finished}; certified: {len(certified)}")

    def seconds(stages: dict[str, Stage], name: str) -> float:
        return max(stages[name]["seconds"], LEAST_SECONDS)

    hard = [each for each in certified if each["count"]["seconds"] >= 1]
    for title, group in (("all", certified), ("count takes a second or more", hard)):
        if not group:
            continue
        print(f"{title} ({len(group)} files): median, largest")
        for name in STAGES:
            times = [each[name]["seconds"] for each in group]
            ratios = [seconds(each, name) / seconds(each, "count") for each in group]
            print(f"  {name} {median(times):.3f} s, {max(times):.1f} s; x{median(ratios):.2f}")
        for unit in ("bytes", "xz"):
            if sizes := [each["write"][unit] for each in group if unit in each["write"]]:
                print(f"  {unit} {median(sizes):,.0f}, {max(sizes):,}")


def rows_for(options: argparse.Namespace) -> list[dict[str, str]]:
    if options.folder:
        paths = sorted((options.corpus / options.folder).iterdir())
        return [{"file": f"{options.folder}/{path.name}", "options": ""} for path in paths]
    with (options.corpus / "expected.tsv").open(newline="") as table:
        return [
            row
            for row in csv.DictReader(table, delimiter="\t")
            if row["file"].endswith(".col") == options.graphs
            and ".xml" not in row["file"]
            and "--project" not in row["options"]
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--graphs", action="store_true", help="take the graphs, not the CNFs")
    parser.add_argument("--folder", help="take a subfolder's files, not those of the table")
    parser.add_argument("--solutions", action="store_true", help="certify the solutions too")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the files' names")
    parser.add_argument("--results", type=Path, help="a JSON file to save to, and resume from")
    parser.add_argument("--keep", type=Path, help="a folder to keep the certificates in")
    parser.add_argument("--xz", action="store_true", help="also measure their packed sizes")
    for name, limit in STAGES.items():
        parser.add_argument(f"--{name}", type=int, default=limit, metavar="SECONDS")
    options = parser.parse_args()

    rows = [row for row in rows_for(options) if any(text in row["file"] for text in options.only)]
    resumes = options.results and options.results.exists()
    saved = json.loads(options.results.read_text()) if resumes else {}
    results, outcomes = [], []
    with tempfile.TemporaryDirectory() as folder:
        options.keep = options.keep or Path(folder)
        for row in rows:
            name = f"{row['file']} {row['options']}".strip()
            results.append(stages := saved.setdefault(name, {}))
            measure(row, stages, options)
            outcomes.append(outcome_of(row, stages))
            times = (f"{each['seconds']:.2f}" for each in stages.values() if "seconds" in each)
            print(name, outcomes[-1], *times, flush=True)
            if options.results:
                options.results.write_text(json.dumps(saved))
    pairs = zip(results, outcomes, strict=True)
    summarize(results, [stages for stages, outcome in pairs if outcome == "certified"])
    return int(any(outcome.startswith(("WRONG", "REFUSED")) for outcome in outcomes))
