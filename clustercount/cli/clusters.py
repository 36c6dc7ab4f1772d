"""`clustercount clusters`."""

from collections.abc import Mapping
from typing import Any

import click

from clustercount.api.cluster import Cluster
from clustercount.api.clusters import Census
from clustercount.api.clusters import clusters as take_census
from clustercount.cli.instance import Instance, file_argument, one_instance, opened
from clustercount.cli.output import say, say_paragraph
from clustercount.cli.text import number, plural, table
from clustercount.errors import Interrupted, LimitReached
from clustercount.reporting.histogram import plot_sizes
from clustercount.reporting.pictures import check_plot

FIELDS = ["clusters", "z_minus_one", "solutions", "sizes", "parts", "frozen_counts", "largest"]
MOST_ROWS = 20
MOST_CHARACTERS = 64


def histogram(title: str, counts: Mapping[int, int]) -> list[str]:
    rows = [(number(value), number(count)) for value, count in counts.items()]
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS // 2 : -MOST_ROWS // 2] = [("...", f"({len(rows) - MOST_ROWS:,} more rows)")]
    return ["", *table([(title, "clusters"), *rows])]


def shortened(words: list[str]) -> str:
    length = 0
    for count, word in enumerate(words):
        length += len(word) + 1
        if length > MOST_CHARACTERS and count:
            return f"{' '.join(words[:count])} ... ({len(words):,} in all)"
    return " ".join(words) or "none"


def describe(instance: Instance, rank: int, cluster: Cluster) -> list[str]:
    rows = [("frozen", cluster.frozen), ("core", cluster.core), ("least", cluster.representative)]
    spelled = [(title, shortened(instance.spelled(own))) for title, own in rows if own is not None]
    z = cluster.z_minus_one
    holes = ", so it has holes" * (z != 1)
    title = f"  cluster {rank}: {plural(cluster.size, 'solution')}, Z(-1) = {number(z)}{holes}"
    return ["", title, *table(spelled, indent="    ")]


def show(instance: Instance, census: Census) -> None:
    figures = {"clusters": census.clusters, "Z(-1)": census.z_minus_one}
    figures["solutions"] = census.solutions
    say(instance.heading, *table((title, number(value)) for title, value in figures.items()))
    if census.clusters == 0:
        say_paragraph("There is no solution.")
    if census.sizes:
        say(*histogram("size", census.sizes))
    if census.parts:
        say_paragraph(
            "There are too many distinct sizes to list. A cluster is one cluster from each "
            "independent part, and its size is the product of theirs. --json gives each part's."
        )
    if census.frozen_counts:
        say(*histogram("frozen variables", census.frozen_counts))
    for rank, cluster in enumerate(census.largest or (), 1):
        say(*describe(instance, rank, cluster))
    if census.rigid and census.clusters != 1:
        say_paragraph(
            "No variable can flip on its own, so every solution is a cluster by itself. If an "
            "encoding causes this, project on the variables that matter, or try --groups."
        )


@click.command()
@file_argument
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=10,
    metavar="K",
    help="Describe the K largest clusters (default 10).",
)
@click.option("--plot", metavar="FILE", help="Draw the histogram of sizes: .png, .pdf or .svg.")
@one_instance
def clusters(limit: int, plot: str | None, seed: int, **given: Any) -> None:
    """Take a census of the clusters of FILE: their sizes, and the variables that they freeze.

    Long tables and assignments are shortened; --json gives them whole.
    """
    if plot is not None:
        check_plot(plot, given["file"])
    with opened(FIELDS, **given) as instance:
        try:
            census = take_census(instance.problem, limit, **instance.limits)
        except (LimitReached, Interrupted) as stopped:
            if not instance.as_json and isinstance(stopped.partial, Census):
                show(instance, stopped.partial)
            raise
    if instance.as_json:
        instance.print_json(**census.as_json())
    else:
        show(instance, census)
    if plot is not None:
        plot_sizes(census, plot)
