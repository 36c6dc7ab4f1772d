import csv
import math
import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

import clustercount as cc
from clustercount.reporting import panels, summary
from clustercount.studies.records import Cell, Record

Figure = pytest.importorskip("matplotlib.figure").Figure
SAMPLE = Path(__file__).parents[1] / "studies" / "schema-1.jsonl"
NASTY = r"=1+1 <script>$\bad{$ & 50%_"


def record(clusters, cell, status="ok", name="mine"):
    run = {"command": "compare", "options": {}}
    return Record(
        name, status, clusters=clusters, estimates={name: cell}, origin={"key": name}, run=run
    )


MIXED = [
    record(10, Cell("converged", math.log(10), 1)),
    record(10**400, Cell("converged", math.log(4 * 10**400), 1)),
    record(10, Cell("converged", 1.0, -1)),
    record(10, Cell("converged", None, 0)),
    record(10, Cell("not-converged")),
    record(0, Cell("converged", 0.0, 1)),
    record(None, Cell("converged", 0.0, 1), "timeout"),
]


def test_the_tables_drop_no_instance():
    (row,) = summary.instances_table(MIXED).rows
    assert row[3:9] == ["7", "5", "1", "1", "0", "0"]
    (row,) = summary.methods_table(MIXED).rows
    assert (row[2:5], row[6]) == (["1/5 (20%)", "1", "2"], "2")
    assert [row[3] for row in summary.worst_table(MIXED).rows] == ["-2.72", "0", "4.00e400"]


def test_zero_negative_and_missing_answers_are_drawn():
    axes = Figure().add_subplot()
    panels.against_truth(MIXED, "mine", axes)
    (points,) = (each.get_offsets() for each in axes.collections)
    assert len(points) == 6
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    assert all(left < x < right and bottom < y < top for x, y in points)
    assert {"0", "< 0", "none"} <= {label.get_text() for label in axes.get_yticklabels()}


def test_error_bars_are_standard_errors():
    origin = {"family": "ksat", "n": 1, "density": 4}
    records = [
        replace(MIXED[0], clusters=clusters, origin=origin) for clusters in (1, 100, 0, None)
    ]
    axes = Figure().add_subplot()
    panels.curve(axes, records, panels.complexity)
    ((low, high),) = axes.collections[0].get_segments()
    assert (low[1], high[1]) == pytest.approx((0, math.log(100)))


def test_names_stay_text(folder):
    records = [record(2, Cell("converged", 3.0, 1), name=NASTY)]
    for ending in ("html", "csv", "tex"):
        cc.report(records, f"out.{ending}")
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed((folder / "out.html").read_text())
    assert "script" not in tags
    assert NASTY in texts
    header, row = csv.reader((folder / "out.csv").read_text().splitlines())
    assert row[0] == f"'{NASTY}"
    assert not any(cell.startswith("=") for cell in header)
    escaped = r"=1+1 \textless{}script\textgreater{}\$\textbackslash{}bad\{\$ \& 50\%\_"
    assert escaped in (folder / "out.tex").read_text()


def test_the_stored_sample_gives_a_whole_self_contained_page(folder):
    cc.report(SAMPLE, "out.html")
    page = (folder / "out.html").read_text()
    assert set(re.findall(r'(?:src|href)="(.{10})', page)) == {"data:image"}
    for words in ("mine:guess against", "Cluster sizes", "Unfrozen", "Marginal errors", "generate"):
        assert words in page


@pytest.mark.parametrize(("ending", "magic"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_pictures(folder, ending, magic):
    cc.report(MIXED, f"out.{ending}")
    assert (folder / f"out.{ending}").read_bytes().startswith(magic)


def test_refusals(folder):
    (folder / "r.csv").write_bytes(SAMPLE.read_bytes())
    for results, output in (
        ("r.csv", "r.csv"),
        ("r.csv", "r.doc"),
        ("absent", "a.csv"),
        ([], "a.csv"),
    ):
        with pytest.raises(cc.InputError):
            cc.report(results, output)
    assert (folder / "r.csv").read_bytes() == SAMPLE.read_bytes()


def test_an_instance_of_several_studies_counts_once(folder):
    def sweep(output, **options):
        cc.sweep("ksat", 6, 2, 3, methods="none", estimators="mine:noisy", output=output, **options)

    sweep("a.jsonl")
    sweep("other-seed.jsonl", seed=1)
    (folder / "mine.py").write_text("def noisy(problem): return 5")
    sweep("edited.jsonl")
    cc.report(["a.jsonl", "a.jsonl", "edited.jsonl", "other-seed.jsonl"], "out.csv")
    header, *rows = csv.reader((folder / "out.csv").read_text().splitlines())
    assert len(rows) == 6
    assert sum(name.endswith("log_estimate") for name in header) == 2
