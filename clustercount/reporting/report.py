"""A report on one or more results files."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from clustercount.api.output import PathName, check_output, writing
from clustercount.errors import InputError
from clustercount.reporting import summary
from clustercount.reporting.merge import merged
from clustercount.reporting.page import page
from clustercount.reporting.panels import panels
from clustercount.reporting.pictures import picture
from clustercount.reporting.tables import as_csv, as_latex
from clustercount.studies.records import Record
from clustercount.studies.results import read_results

KINDS = ("html", "png", "pdf", "csv", "tex")


def overview(records: Sequence[Record]) -> str:
    kinds = Counter(
        record.status if record.clusters is None else "un" * (not record.clusters) + "satisfiable"
        for record in records
    )
    parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())
    return f"{len(records):,} instance{'s' * (len(records) != 1)}: {parts}."


def _content(records: Sequence[Record], kind: str) -> str | bytes:
    if kind == "csv":
        return as_csv(records)
    instances, methods = summary.instances_table(records), summary.methods_table(records)
    if kind == "tex":
        return as_latex([instances, methods])
    drawn = list(panels(records))
    if kind == "html":
        return page(overview(records), methods, drawn, [instances, summary.worst_table(records)])
    return picture(drawn, kind, overview(records))


def report(results: PathName | Iterable[PathName | Record], output: PathName) -> None:
    """Write a report on results files, or on records, in the form that `output`'s ending names.

    .html is one self-contained page; .png and .pdf hold its pictures, .tex its tables, and .csv a
    row for each instance.
    """
    given = [results] if isinstance(results, str | os.PathLike) else list(results)
    paths = [each for each in given if not isinstance(each, Record)]
    check_output(output, paths)
    kind = os.path.splitext(output)[1].lower().removeprefix(".")
    if kind not in KINDS:
        endings = ", ".join(f".{each}" for each in KINDS)
        raise InputError(f"a report's name must end in one of {endings}", os.fspath(output))
    stored = [record for path in paths for record in read_results(path)]
    records = merged(stored + [each for each in given if isinstance(each, Record)])
    if not records:
        raise InputError("there are no results to report on")
    content = _content(records, kind)
    with writing(output, paths) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
