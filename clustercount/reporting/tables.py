"""A report as CSV or LaTeX."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from clustercount.reporting import summary
from clustercount.studies.families import regenerating_command
from clustercount.studies.records import Record

TEXT_COLUMNS = ("file", "family", "status", "engine", "error")
NUMBER_COLUMNS = (
    *("n", "m", "density", "index", "seed", "variables", "constraints"),
    *("clusters", "z_minus_one", "solutions", "clusters_at_least"),
    *("seconds", "cpu_seconds", "peak_memory"),
)
CELL_COLUMNS = ("status", "log_estimate", "sign", "count", "marginal_error", "seconds")
LATEX = str.maketrans(
    {
        **{special: f"\\{special}" for special in "#$%&_{}"},
        **{bracket: f"{{{bracket}}}" for bracket in "[]*"},  # or they would be arguments of \\
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def inert(text: str | None) -> str | None:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text and text.lstrip()[:1] in ("=", "+", "-", "@") else text


def as_csv(records: Sequence[Record]) -> str:
    """A row for each instance. An unknown figure is an empty cell."""
    methods = summary.methods(records)
    text = io.StringIO()
    writer = csv.writer(text)
    per_method = [inert(f"{method} {column}") for method in methods for column in CELL_COLUMNS]
    writer.writerow([*TEXT_COLUMNS, *NUMBER_COLUMNS, *per_method, "command"])
    for record in records:
        line = record.as_json()
        row: list[Any] = [inert(line.get(name)) for name in TEXT_COLUMNS]
        row += [line.get(name) for name in NUMBER_COLUMNS]
        cells = summary.cells(record)
        for method in methods:
            cell = cells[method].as_json() if method in cells else {}
            row += [inert(cell.get("status")), *map(cell.get, CELL_COLUMNS[1:])]
        writer.writerow([*row, regenerating_command(record)])
    return text.getvalue()


def _latex(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text).translate(LATEX)


def as_latex(tables: Sequence[summary.Table]) -> str:
    """A tabular for each table, ready for \\input. It needs no package."""
    lines = []
    for table in tables:
        header, *rows = (
            " & ".join(map(_latex, row)) + r" \\" for row in (table.header, *table.rows)
        )
        columns = "".join("l" if name in ("family", "method") else "r" for name in table.header)
        lines += [f"% {table.title}. {table.caption}", rf"\begin{{tabular}}{{{columns}}}"]
        lines += [r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", ""]
    return "\n".join(lines)
