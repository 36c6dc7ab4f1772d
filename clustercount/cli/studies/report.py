"""`clustercount report`."""

import click

from clustercount.cli.output import tell
from clustercount.reporting.report import report as write_report


@click.command()
@click.argument("results", nargs=-1, required=True, type=click.Path(), metavar="RESULTS.jsonl...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(readable=False),
    metavar="OUT",
    help="The report: .html, .tex, .md, .csv, .png, .pdf, .svg, or a FOLDER/.",
)
@click.option("--per-instance", is_flag=True, help="Make the table one row for each instance.")
def report(results: tuple[str, ...], output: str, per_instance: bool) -> None:
    """Draw and tabulate the results files of count, compare or sweep.

    .html is one self-contained page; .png, .pdf and .svg hold its pictures, .tex and .md its
    tables, and .csv a row for each instance. A FOLDER/ gets each figure as PDF and SVG at a
    journal's column width with its data as CSV, the tables, and the page.
    """
    write_report(results, output, per_instance=per_instance)
    tell(f"wrote {output}")
