"""Shortest paths on the CoRe Challenge's independent sets, through `cc.Model` and `cc.path`.

A jump of a token is two single changes among the independent sets of k - 1 or more vertices. Each
path is replayed here, and its length is compared with that in the corpus's reconfiguration.tsv.
"""

import argparse
import csv
import re
from pathlib import Path
from typing import NamedTuple

from limited import Stopwatch

import clustercount as cc

PEERS = ("paris", "recongo")


class Puzzle(NamedTuple):
    vertices: range
    edges: list[tuple[int, int]]
    start: set[int]
    goal: set[int]


def numbers_on(path: Path, letter: str) -> list[list[int]]:
    lines = map(str.split, path.read_text().splitlines())
    return [list(map(int, words[1:])) for words in lines if words[:1] == [letter]]


def read_puzzle(graph: Path, ends: Path) -> Puzzle:
    [[vertices, _]], [start], [goal] = map(numbers_on, (graph, ends, ends), "pst")
    edges = [(u, v) for u, v in numbers_on(graph, "e")]
    return Puzzle(range(1, vertices + 1), edges, set(start), set(goal))


def model_of(puzzle: Puzzle) -> cc.Problem:
    model = cc.Model()
    model.variables(puzzle.vertices, (0, 1))
    for edge in puzzle.edges:
        model.forbid(edge, [(1, 1)])
    model.linear(dict.fromkeys(puzzle.vertices, 1), ">=", len(puzzle.start) - 1)
    return model.problem()


def is_valid(puzzle: Puzzle, path: cc.Path) -> bool:
    neighbours: dict[object, set[object]] = {vertex: set() for vertex in puzzle.vertices}
    for u, v in puzzle.edges:
        neighbours[u].add(v)
        neighbours[v].add(u)
    tokens: set[object] = set(puzzle.start)
    for vertex, value in path.steps or ():
        tokens = tokens | {vertex} if value else tokens - {vertex}
        if len(tokens) < len(puzzle.start) - 1 or (value and neighbours[vertex] & tokens):
            return False
    return tokens == puzzle.goal


def jumps_of(puzzle: Puzzle, timeout: float) -> str | None:
    """As the table writes them; None at the limit."""
    ends = ({v: int(v in end) for v in puzzle.vertices} for end in (puzzle.start, puzzle.goal))
    try:
        path = cc.path(model_of(puzzle), *ends, timeout=timeout, cores=1)
    except cc.LimitReached:
        return None
    if path.steps is None:
        return "no"
    return f"{len(path.steps) / 2:g}" if is_valid(puzzle, path) else "an invalid path"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--timeout", type=float, default=10, help="CPU seconds for each row")
    parser.add_argument("--patience", type=float, default=1, help="wall seconds for each of those")
    parser.add_argument("--only", default="", help="a regular expression for the rows' names")
    options = parser.parse_args()
    with (options.corpus / "reconfiguration.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    rows = [row for row in rows if re.search(options.only, row["ends"])]
    right = wrong = 0
    for row in rows:
        puzzle = read_puzzle(options.corpus / row["graph"], options.corpus / row["ends"])
        watch = Stopwatch()
        jumps = jumps_of(puzzle, options.timeout * options.patience)
        seconds = watch.seconds()
        is_wrong = jumps not in (None, row["jumps"])
        right += jumps == row["jumps"] and seconds <= options.timeout
        wrong += is_wrong
        verdict = f"WRONG, expected {row['jumps']}" if is_wrong else ""
        print(f"{Path(row['ends']).stem:36}{jumps or '-':>6}{seconds:7.2f} s {verdict}", flush=True)
    print(f"clustercount: {right} of {len(rows)} within {options.timeout:g} s, {wrong} wrong")
    for peer in PEERS:
        times = [float(row[f"{peer}_seconds"]) for row in rows if row[f"{peer}_seconds"]]
        print(f"{peer}, in the challenge's logs: {sum(each <= options.timeout for each in times)}")
    return 1 if wrong else 0
