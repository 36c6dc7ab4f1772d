"""The picture of how clusters merge as moves get wider."""

from collections.abc import Sequence
from math import log10
from pathlib import Path
from typing import Any

from clustercount.api.output import PathName
from clustercount.api.questions.clusters import Census
from clustercount.errors import InputError
from clustercount.reporting.pictures import GREY, check_plot, decades, drawing, save, style
from clustercount.reporting.text import shortened
from clustercount.results.digits import digits
from clustercount.results.distances import Matrix, Merge

MOST_LEAVES = 60
INCHES_PER_LEAF = 0.16


def plot_merges(census: Census, path: PathName) -> None:
    """Draw the tree in which the largest clusters merge, under the count at each distance.

    The census must have been taken with `distances`. The file is a PNG, PDF or SVG.
    """
    check_plot(path, census.file)
    if census.merges is None or census.joins is None or census.largest is None:
        raise InputError("there is no tree without the distances", str(path))
    sizes = [each.size for each in census.largest[:MOST_LEAVES]]
    right = max(1.06 * census.merges[-1].distance, 2.3)
    heights = [1.3, 0.3 + INCHES_PER_LEAF * max(len(sizes), 3)]
    with drawing(5, sum(heights) + 0.7) as figure:
        counts, tree = figure.subplots(2, sharex=True, height_ratios=heights)
        _draw_counts(counts, census.merges, right)
        _draw_tree(tree, census.joins, sizes, right)
        tree.set_xlim(1 - 0.03 * right, right)
        tree.xaxis.get_major_locator().set_params(integer=True)
        tree.set_xlabel("variables that may change at once")
        title = shortened(Path(census.file).name, 60) if census.file else "Merging clusters"
        counts.set_title(title if census.clusters else f"{title}: no solution")
        save(figure, path, census.file)


def _draw_counts(axes: Any, merges: Sequence[Merge], right: float) -> None:
    distances = [each.distance for each in merges if each.clusters]
    heights = [log10(each.clusters) for each in merges if each.clusters]
    if heights:
        axes.step([*distances, right], [*heights, 0], where="post", color=style(0)["color"])
        axes.plot(distances, heights, linestyle="none", **style(0))
    tallest = max([1, *heights])
    axes.set_ylim(-0.08 * tallest, 1.08 * tallest)
    ticks = decades(0, 1.08 * tallest)
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_ylabel("all clusters")


def _draw_tree(axes: Any, joins: Matrix, sizes: Sequence[int], right: float) -> None:
    leaves: list[int] = []
    colour = style(0)["color"]

    def draw(members: list[int], until: float) -> float:
        """A subtree, with its stem. Returns the stem's height."""
        distance = max(joins[members[0]][each] for each in members)
        if len(members) == 1:
            leaves.append(members[0])
            height = float(len(leaves))
        else:
            branches: dict[int, list[int]] = {}
            for each in members:
                first = next(other for other in members if joins[each][other] < distance)
                branches.setdefault(first, []).append(each)
            stems = [draw(branch, distance) for branch in branches.values()]
            axes.plot([distance] * 2, [stems[0], stems[-1]], color=colour)
            height = (stems[0] + stems[-1]) / 2
        axes.plot([max(distance, 1), until], [height] * 2, color=colour)
        return height

    if sizes:
        draw(list(range(len(sizes))), right)
    labels = [f"{leaf + 1} ({_in_brief(sizes[leaf])})" for leaf in leaves]
    axes.set_yticks(range(1, len(leaves) + 1), labels)
    axes.set_ylim(len(leaves) + 0.7, 0.3)
    axes.set_ylabel("rank (size)")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color=GREY, alpha=0.2)


def _in_brief(size: int) -> str:
    text = digits(size)
    return f"{size:,}" if len(text) < 10 else f"{text[0]}.{text[1]}e{len(text) - 1}"
