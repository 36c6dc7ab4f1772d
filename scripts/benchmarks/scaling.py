"""CPU time and peak memory of reading and counting easy inputs, at a size and at ten times that."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import networkx as nx

import clustercount as cc

FAMILIES: dict[str, Callable[[int], cc.Problem]] = {
    "Chain of implications": lambda n: cc.Problem.from_cnf([-v, v + 1] for v in range(1, n)),
    "Chain of equalities": lambda n: cc.Problem.from_cnf(
        [sign * v, -sign * (v + 1)] for v in range(1, n) for sign in (1, -1)
    ),
    "Independent pairs, two clusters each": lambda n: cc.Problem.from_cnf(
        [sign * v, sign * (v + 1)] for v in range(1, n, 2) for sign in (1, -1)
    ),
    "Independent triples, not all equal": lambda n: cc.Problem.from_cnf(
        [sign * v, sign * (v + 1), sign * (v + 2)] for v in range(1, n - 1, 3) for sign in (1, -1)
    ),
    "One wide clause": lambda n: cc.Problem.from_cnf([range(1, n + 1)]),
    "All variables not all equal": lambda n: cc.Problem.from_cnf([range(1, n + 1), range(-n, 0)]),
    "Path, 3 colours": lambda n: cc.Problem.from_graph(nx.path_graph(n)),
}


def measure(problem: cc.Problem, options: list[str]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        instance, results = Path(folder, "instance"), Path(folder, "results.jsonl")
        instance.write_text(cc.to_dimacs(problem))
        command = [sys.executable, "-m", "clustercount", "count", instance, "-o", results]
        subprocess.run([*command, *options], capture_output=True)
        return json.loads(results.read_text())


def cell(record: dict) -> str:
    if record["status"] != "ok":
        return record["status"]
    return f"{record['cpu_seconds']:.2f} s, {record['peak_memory'] >> 20} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variables", type=int, default=1_000_000)
    parser.add_argument("--limit", default="120", help="wall seconds for each instance")
    parser.add_argument("--solutions", action="store_true", help="count the solutions too")
    options = parser.parse_args()
    sizes = options.variables // 10, options.variables
    asked = ["--timeout", options.limit, *(["--solutions"] if options.solutions else [])]
    print(f"| Input | {sizes[0]:,} variables | {sizes[1]:,} variables |\n|---|---|---|")
    for name, make in FAMILIES.items():
        cells = [cell(measure(make(n), asked)) for n in sizes]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
