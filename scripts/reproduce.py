"""Reproduce published experiments with the public commands, each of which is printed as it runs.

    python scripts/reproduce.py kss --corpus FOLDER      Kroc, Sabharwal and Selman (2008)
    python scripts/reproduce.py freezing                 Ardelius and Zdeborova (2008)
    python scripts/reproduce.py sudoku --corpus FOLDER   Bauke's rates of solved puzzles

The corpus holds maris05/driverlog1_ks99i.cnf, maris05/rovers1_v01a.cnf and sudoku/sudoku17.txt.
Without it, what needs those is left out. A run that is cut short resumes from its results files.
"""

import argparse
import csv
import json
import math
import random
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

# Solutions, clusters and Z(-1), as Kroc, Sabharwal and Selman give them.
PUBLISHED = {
    "driverlog1_ks99i": ["856152", "338100", "338100"],
    "rovers1_v01a": ["83200608", "46", "46"],
}
DEGREES = (1.5, 2, 2.5, 3, 3.5, 4, 4.4, 4.5, 4.6, 4.69, 4.8)
FREEZING_POINT = 4.254
# The number of formulas is the product of these two. Small ones are cheap. So are dense ones, and
# few of those are satisfiable.
SIZES = {25: 30, 50: 30, 100: 25, 150: 18, 200: 9}
DENSITIES = {4: 2, 4.1: 3, 4.2: 6, 4.3: 10, 4.4: 16, 4.5: 24}
SURVEYED = (4, 4.1, 4.2, 4.3)  # further up, SP does not converge
# A method with its options, and the share that Bauke reports for it.
SUDOKU = {
    "max-product": "71%",
    "sum-product --schedule flooding": "55%",
    "sum-product --schedule random": "63%",
    "combined": "-",
}

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"]  # as in a report

Row = dict[str, str]
Line = dict[float, float]  # NaN where there is no number


@dataclass(frozen=True)
class Setting:
    output: Path
    corpus: Path | None
    scale: float
    jobs: int | None

    def scaled(self, instances: int) -> int:
        return math.ceil(instances * self.scale)

    def run(self, words: str, *more: object, given: str | None = None, quiet: bool = False) -> str:
        """Run a command in the output folder. Status 3, for no answer, is not a failure."""
        arguments = [*words.split(), *map(str, more)]
        print(f"$ clustercount {shlex.join(arguments)}", file=sys.stderr, flush=True)
        done = subprocess.run(
            [sys.executable, "-m", "clustercount", *arguments],
            cwd=self.output,
            input=given,
            stdout=subprocess.PIPE if quiet else None,
            text=True,
        )
        if done.returncode not in (0, 3):
            sys.exit(done.returncode)
        return done.stdout

    def sweep(self, name: str, words: str, instances: int, quiet: bool = False) -> None:
        jobs = ["--jobs", self.jobs, "--cores", 1] if self.jobs else []
        more = "--instances", self.scaled(instances), "-o", f"{name}.jsonl", *jobs
        self.run(f"sweep {words}", *more, quiet=quiet)

    def rows(self, name: str) -> list[Row]:
        with open(self.output / name, newline="") as file:
            return list(csv.DictReader(file))

    def estimates(self, family: str, n: int, m: int, *methods: str) -> list[float]:
        """ln(estimate) / n by each method, on one instance that is too large to count."""
        text = self.run(f"generate {family} -n {n} -m {m}", quiet=True)
        commands = (f"estimate - --method {method} --tolerance 1e-4 --json" for method in methods)
        answers = [json.loads(self.run(each, given=text, quiet=True)) for each in commands]
        return [each["log_estimate"] / n if each["sign"] == 1 else math.nan for each in answers]


def show(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def curves_of(rows: list[Row]) -> dict[str, list[Row]]:
    """The rows of a figure's CSV, by curve."""
    return {row["curve"]: [each for each in rows if each["curve"] == row["curve"]] for row in rows}


def figure_with_limits(path: Path, measured: list[Row], lines: dict[str, Line]) -> None:
    """A report's curves of complexity, with message passing on large instances as lines."""
    axis = list(measured[0])[1]
    with matplotlib.rc_context({"font.size": 8, "pdf.fonttype": 42, "svg.hashsalt": ""}):
        figure = Figure((3.4, 3.1), layout="constrained")
        axes = figure.subplots()
        axes.set_prop_cycle(color=COLOURS)
        for marker, (label, rows) in zip("osD^vP", curves_of(measured).items(), strict=False):
            x, mean, low, high = (
                np.array([float(row[name] or "nan") for row in rows])
                for name in (axis, "mean", "low", "high")
            )
            look: dict[str, Any] = {"markersize": 4, "fillstyle": "none", "linewidth": 0.8}
            axes.errorbar(x, mean, [mean - low, high - mean], marker=marker, label=label, **look)
        for dashes, (label, line) in zip(("-", "--"), lines.items(), strict=False):
            axes.plot(list(line), list(line.values()), dashes, color="black", label=label)
        axes.axhline(0, color="#cccccc", linewidth=0.7, zorder=0)
        axes.set(xlabel=axis, ylabel="ln(clusters) / n")
        axes.spines[["top", "right"]].set_visible(False)
        lacking = sum(int(row["lacking"]) for row in measured)
        remark = f"Instances lacking: {lacking}"
        place: dict[str, Any] = {"loc": "outside lower center", "ncols": 2, "frameon": False}
        figure.legend(title=remark, fontsize=7, title_fontsize=7, **place)
        for ending in (".pdf", ".svg"):
            figure.savefig(path.with_suffix(ending))
    with open(path.with_suffix(".csv"), "w", newline="") as file:
        writer = csv.DictWriter(file, list(measured[0]))
        writer.writeheader()
        writer.writerows(measured)
        for label, line in lines.items():
            known = ((x, y) for x, y in line.items() if not math.isnan(y))
            writer.writerows({"curve": label, axis: x, "mean": y} for x, y in known)


def competition_table(setting: Setting, corpus: Path) -> None:
    files = [corpus.resolve() / "maris05" / f"{name}.cnf" for name in PUBLISHED]
    setting.run("compare --solutions --check --methods z,bp-1 -o table.jsonl", *files)
    for ending in ("tex", "md", "html", "csv"):
        setting.run(f"report table.jsonl --per-instance -o table.{ending}")
    print((setting.output / "table.md").read_text())
    for row in setting.rows("table.csv"):
        theirs = PUBLISHED[Path(row["file"]).stem]
        if [row[name] for name in ("solutions", "clusters", "z_minus_one")] != theirs:
            sys.exit(f"{row['file']} differs from the published {theirs}")
    print("These are the published figures.")


def kss(setting: Setting) -> None:
    if setting.corpus:
        competition_table(setting, setting.corpus)
    limit = "--timeout 120"
    setting.sweep("3sat", f"ksat -n 90 --density 4 {limit}", 200)
    everything = f"--methods z,covers,bp-1,sp --marginals {limit}"
    setting.sweep("3sat-covers", f"ksat -n 90 --density 4 {everything}", 25)
    setting.sweep("3col", f"graph -n 50 --density 2:4.5:0.5 {limit}", 20)
    setting.sweep("3col-marginals", f"graph -n 30 --density 3.5 --marginals {limit}", 50)
    setting.run("report 3sat.jsonl 3sat-covers.jsonl -o 3sat/")
    setting.run("report 3col.jsonl -o 3col/")
    setting.run("report 3col-marginals.jsonl -o 3col-marginals/")

    n = setting.scaled(100_000)
    found = {d: setting.estimates("graph", n, round(d * n / 2), "bp-1", "sp") for d in DEGREES}
    lines = {
        f"{method}, n = {n:,}": {degree: both[k] for degree, both in found.items()}
        for k, method in enumerate(("BP(-1)", "SP"))
    }
    table = ([label, *(f"{y:.4f}" for y in line.values())] for label, line in lines.items())
    show("3-colouring: ln(estimate) / n", ["mean degree", *DEGREES], table)
    measured = setting.rows("3col/3-colouring-complexity.csv")
    figure_with_limits(setting.output / "3col" / "large-graphs", measured, lines)


def crossing(rows: list[Row]) -> tuple[float, float, float]:
    """The density at which the share does not depend on n, with a 68% bootstrap interval.

    It is from a least-squares fit of share = a + b density + (c + d density) ln n.
    """
    rows = [row for row in rows if row["mean"]]
    density, share, count = (
        np.array([float(row[name]) for row in rows]) for name in ("density", "mean", "instances")
    )
    size = np.log([int(row["curve"].removeprefix("n = ")) for row in rows])
    terms = np.column_stack([np.ones(len(rows)), density, size, density * size])
    drawn = np.random.default_rng(0).binomial(count.astype(int), share, (2000, len(rows))) / count
    weights = np.sqrt(count)[:, None]
    _, _, c, d = np.linalg.lstsq(terms * weights, np.vstack([share, drawn]).T * weights)[0]
    low, high = np.quantile(-c[1:] / d[1:], [0.16, 0.84])
    return -c[0] / d[0], low, high


def freezing(setting: Setting) -> None:
    for n, density in product(SIZES, DENSITIES):  # with no timeout, so that none is left out
        words = f"ksat -n {n} --density {density} --methods z --census"
        setting.sweep("freezing", words, SIZES[n] * DENSITIES[density], quiet=True)
    setting.run("report freezing.jsonl -o freezing/")
    complexity = setting.rows("freezing/3-sat-complexity.csv")
    frozen = setting.rows("freezing/3-sat-whitening-cores.csv")
    n = setting.scaled(100_000)
    surveys = {d: setting.estimates("ksat", n, round(d * n), "sp")[0] for d in SURVEYED}
    lines = {f"SP, n = {n:,}": surveys}
    figure_with_limits(setting.output / "freezing" / "against-sp", complexity, lines)

    def table(rows: list[Row], places: int) -> list[list[str]]:
        def cell(row: Row) -> str:
            mean, low, high = (float(row[name] or "nan") for name in ("mean", "low", "high"))
            return f"{mean:.{places}f} ± {(high - low) / 2:.{places}f} ({row['instances']})"

        return [[label, *map(cell, own)] for label, own in curves_of(rows).items()]

    header = ["density", *DENSITIES]
    predicted = [*lines, *(f"{y:.4f}" for y in surveys.values())]
    predicted += ["-"] * (len(header) - len(predicted))
    show("ln(clusters) / n (satisfiable formulas)", header, [*table(complexity, 4), predicted])
    show("The share with a core in every cluster (satisfiable formulas)", header, table(frozen, 2))
    print(f"\n{sum(int(row['lacking']) for row in frozen)} formulas are left out.")
    estimate, low, high = crossing(frozen)
    print(f"The curves cross at {estimate:.2f} ({low:.2f} to {high:.2f}).", end=" ")
    print(f"The published freezing point is {FREEZING_POINT}.")


def sudoku(setting: Setting) -> None:
    if setting.corpus is None:
        return
    lines = (setting.corpus / "sudoku" / "sudoku17.txt").read_text().split()
    sample = random.Random(0).sample([x for x in lines if len(x) == 81], setting.scaled(1000))
    (setting.output / "sample.sudoku").write_text("\n".join(sample))
    rows = []
    for method, theirs in SUDOKU.items():
        answers = setting.run(f"sudoku sample.sudoku --json --method {method}", quiet=True)
        solved = sum(json.loads(line)["solved"] for line in answers.splitlines())
        rows.append([method, f"{solved / len(sample):.1%}", theirs])
    show(f"Sudoku: {len(sample):,} of Royle's puzzles", ["method", "solved", "Bauke"], rows)


EXPERIMENTS: dict[str, Callable[[Setting], None]] = {
    "kss": kss,
    "freezing": freezing,
    "sudoku": sudoku,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("experiment", nargs="?", choices=EXPERIMENTS, help="by default, all")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--output", type=Path, default=Path("build/reproduced"))
    parser.add_argument("--scale", type=float, default=1, help="times as many instances")
    parser.add_argument("--quick", dest="scale", action="store_const", const=0.1, help="a tenth")
    parser.add_argument("--jobs", type=int, help="instances at once, with one core each")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    setting = Setting(options.output, options.corpus, options.scale, options.jobs)
    for name in [options.experiment] if options.experiment else EXPERIMENTS:
        EXPERIMENTS[name](setting)
    print(f"\nThe tables and figures are in {options.output}.")


if __name__ == "__main__":
    main()
