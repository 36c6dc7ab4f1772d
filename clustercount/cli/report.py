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
    help="The report: .html, .png, .pdf, .csv or .tex.",
)
def report(results: tuple[str, ...], output: str) -> None:
    """Draw and tabulate the results files of count, compare or sweep.

    .html is one self-contained page; .png and .pdf hold its pictures, .tex its tables, and .csv a
    row for each instance.
    """
    write_report(results, output)
    tell(f"wrote {output}")
