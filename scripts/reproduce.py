"""Reproduce the published experiments: print their tables and draw their pictures.

    python scripts/reproduce.py --corpus FOLDER --output FOLDER

The corpus holds maris05/driverlog1_ks99i.cnf, maris05/rovers1_v01a.cnf and sudoku/sudoku17.txt;
without it those experiments are left out. Sweeps resume from their results files in the output.
"""

import argparse
import io
import math
import random
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import clustercount as cc
from clustercount.reporting import panels, summary
from clustercount.reporting.pictures import picture

# Solutions, clusters and Z(-1), as Kroc, Sabharwal and Selman give them.
PUBLISHED = {
    "driverlog1_ks99i": (856_152, 338_100, 338_100),
    "rovers1_v01a": (83_200_608, 46, 46),
}
DEGREES = (1.5, 2, 2.5, 3, 3.5, 4, 4.4, 4.5, 4.6, 4.69, 4.8)
# A method with its options, and the share that Bauke reports for it.
SUDOKU: list[tuple[str, dict[str, Any], str]] = [
    ("max-product", {}, "71%"),
    ("sum-product", {"schedule": "flooding"}, "55%"),
    ("sum-product", {"schedule": "random"}, "63%"),
    ("combined", {}, "-"),
]


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def competition(corpus: Path) -> None:
    rows = []
    for name, theirs in PUBLISHED.items():
        result = cc.count(corpus / "maris05" / f"{name}.cnf", solutions=True, check=True)
        ours = result.solutions, result.clusters, result.z_minus_one
        verdict = "the same" if ours == theirs and result.checked else f"DIFFERENT: {theirs}"
        rows.append([name, *(f"{figure:,}" for figure in ours), verdict])
    rows.append(["circuit-4-2-8-16-renum", "-", "-", "-", "not in the corpus"])
    show("Competition instances", ["instance", "solutions", "clusters", "Z(-1)", "published"], rows)


def ensemble(title: str, output: Path, *arguments: Any, **options: Any) -> list[cc.Record]:
    """A sweep, with its tables printed and its report written beside its results file."""
    records = cc.sweep(*arguments, timeout=120, output=output, **options)
    for table in (summary.instances_table(records), summary.methods_table(records)):
        show(f"{title}: {table.title.lower()}", table.header, table.rows)
    cc.report(records, output.with_suffix(".html"))
    return records


def large_colourings(vertices: int) -> dict[str, dict[float, float | None]]:
    """ln(estimate) per vertex, by method and mean degree."""
    curves: dict[str, dict[float, float | None]] = {"bp-1": {}, "sp": {}}
    rows = [[summary.title(method)] for method in curves]
    for degree in DEGREES:
        graph = cc.generate("graph", vertices, round(degree * vertices / 2))
        for row, (method, curve) in zip(rows, curves.items(), strict=True):
            estimate = cc.estimate(graph, method, tolerance=1e-4)
            log = estimate.log_estimate
            curve[degree] = None if log is None else log / vertices
            row.append(estimate.status if log is None else f"{log / vertices:.4f}")
    show(f"3-colouring at {vertices:,} vertices", ["mean degree", *map(str, DEGREES)], rows)
    return curves


def sudoku(corpus: Path, sample: int) -> None:
    lines = (corpus / "sudoku" / "sudoku17.txt").read_text().split()
    puzzles = "\n".join(
        random.Random(0).sample([each for each in lines if len(each) == 81], sample)
    )
    rows = []
    for method, options, theirs in SUDOKU:
        solved = sum(each.solved for each in cc.sudoku_all(io.StringIO(puzzles), method, **options))
        rows.append([" ".join([method, *options.values()]), f"{solved / sample:.1%}", theirs])
    show(f"Sudoku: {sample:,} of Royle's puzzles", ["method", "solved", "Bauke"], rows)


def fragmentation() -> None:
    def clusters(clauses: list[list[int]]) -> int | None:
        return cc.count(cc.Problem.from_cnf(clauses)).clusters

    whole = cc.count(cc.Problem.from_cnf([[1, 2, 3], [-1, -2, -3]]))
    terms = clusters([[2, 3]]), clusters([[-2, -3]]), clusters([[2, 3], [-2, -3]])
    header = ["x = 0", "x = 1", "x free", "Z(-1)", "clusters"]
    show(
        "Fragmentation: x, y, z not all equal",
        header,
        [[*terms, whole.z_minus_one, whole.clusters]],
    )


def simultaneous_valuation() -> None:
    def clusters(colours: Sequence[int]) -> int:
        """Of the colourings of v that suit all these colours of u at once."""
        star = f"p edge {len(colours) + 1} {len(colours)}\n"
        star += "".join(f"e 1 {leaf}\n" for leaf in range(2, len(colours) + 2))
        return cc.count(cc.read(io.StringIO(star), assume=dict(enumerate(colours, 2)))).clusters

    whole = cc.count(io.StringIO("p edge 2 1\ne 1 2\n"))
    terms = [sum(map(clusters, combinations((1, 2, 3), size))) for size in (1, 2, 3)]
    header = ["u has 1 colour", "2 colours", "3 colours", "Z(-1)", "clusters"]
    show(
        "Simultaneous valuation: an edge u-v", header, [[*terms, whole.z_minus_one, whole.clusters]]
    )


def draw_colouring(
    curves: dict[str, dict[float, float | None]], small: list[cc.Record], axes: Any
) -> None:
    for position, (method, curve) in enumerate(curves.items()):
        heights = [math.nan if height is None else height for height in curve.values()]
        axes.plot(
            list(curve),
            heights,
            label=summary.title(method),
            markersize=4,
            **panels.style(position),
        )
    label = "exact, 50 vertices, if colourable"
    panels.curve(axes, small, panels.complexity, label=label, linestyle="none", **panels.style(2))
    axes.hlines(0, 4.2, 4.9, color=panels.GREY, linewidth=1, zorder=1)
    axes.set_ylabel("ln(clusters) / n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--output", type=Path, default=Path("build/reproduced"))
    parser.add_argument("--quick", action="store_true", help="a tenth of each experiment")
    parser.add_argument("--jobs", type=int, help="instances at once")
    options = parser.parse_args()
    scale = 1 if options.quick else 10
    options.output.mkdir(parents=True, exist_ok=True)

    if options.corpus:
        competition(options.corpus)
        sudoku(options.corpus, 100 * scale)
    fragmentation()
    simultaneous_valuation()

    def sweep(name: str, *arguments: Any, **more: Any) -> list[cc.Record]:
        output = options.output / f"{name}.jsonl"
        return ensemble(name, output, *arguments, jobs=options.jobs, **more)

    formulas = sweep("3sat", "ksat", 90, 4, 20 * scale)
    everything = {"methods": "z,covers,bp-1,sp", "marginals": True}
    covers = sweep("3sat-covers", "ksat", 90, 4, 5 * scale, **everything)
    graphs = sweep("3col", "graph", 50, "2:4.5:0.5", 2 * scale)
    sweep("3col-marginals", "graph", 30, 3.5, 5 * scale, marginals=True)
    curves = large_colourings(10_000 * scale)

    drawings = {
        "Z(-1) against the truth": partial(panels.against_truth, formulas, "z"),
        "Covers against the truth": partial(panels.against_truth, covers, "covers"),
        f"3-colouring at {10_000 * scale:,} vertices": partial(draw_colouring, curves, graphs),
    }
    sheet = [panels.Panel(title, "", draw) for title, draw in drawings.items()]
    (options.output / "published-results.png").write_bytes(picture(sheet, "png"))
    print(f"\nThe picture and the full reports are in {options.output}.")


if __name__ == "__main__":
    main()
