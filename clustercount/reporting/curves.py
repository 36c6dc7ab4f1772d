"""Figures of a sweep: means against the density, and the spread of the clusters' sizes."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clustercount.reporting import measures
from clustercount.reporting.measures import Mean, Measure, grouped
from clustercount.reporting.pictures import Panel, lacking_remark, style
from clustercount.reporting.tables import Value
from clustercount.reporting.text import shortened
from clustercount.studies.records import Record

ByDensity = Mapping[float, Sequence[Record]]  # ascending
Curve = Mapping[float, Mean]

MOST_DENSITIES = 6
MOST_UPRIGHT_COUNTS = 14
ENTROPY_BINS = 16


def by_density(records: Sequence[Record]) -> ByDensity:
    return dict(sorted(grouped(records, lambda record: record.origin["density"]).items()))


def curve(groups: ByDensity, measure: Measure) -> Curve:
    return {density: Mean.of(map(measure, group)) for density, group in groups.items()}


def has_points(points: Curve) -> bool:
    return any(mean.instances for mean in points.values())


def _draw_lacking(curves: Mapping[str, Curve], axes: Any) -> None:
    """Above the axes, a row for each curve says how many instances each of its points lacks."""
    above = {"xycoords": axes.get_xaxis_transform(), "textcoords": "offset points", "size": 6}
    height = 2
    for position, points in enumerate(curves.values()):
        lacking = {density: mean.lacking for density, mean in points.items() if mean.lacking}
        if not lacking:
            continue
        look = above | {"color": style(position)["color"], "va": "bottom", "ha": "center"}
        is_crowded = len(points) * len(str(max(lacking.values()))) > 2 * MOST_UPRIGHT_COUNTS
        for density, count in lacking.items():
            axes.annotate(count, (density, 1), (0, height), rotation=90 * is_crowded, **look)
        look |= {"xycoords": "axes fraction", "ha": "right"}
        axes.annotate("lacking", (0, 1), (-2, height), **look)
        height += 3 + 4 * len(str(max(lacking.values()))) if is_crowded else 7


def curves_panel(
    name: str, title: str, caption: str, curves: Mapping[str, Curve], labels: tuple[str, str]
) -> Panel:
    """`labels` are those of the two axes."""

    def draw(axes: Any) -> None:
        for position, (label, points) in enumerate(curves.items()):
            means = points.values()
            bars = [[m.mean - m.low for m in means], [m.high - m.mean for m in means]]
            look = style(position) | {"capsize": 1.5, "elinewidth": 0.7, "capthick": 0.7}
            look |= {"fillstyle": "none", "markersize": 4}  # so that one curve cannot hide another
            heights = [each.mean for each in means]
            axes.errorbar(list(points), heights, bars, label=f" {shortened(label, 44)}", **look)
        densities = sorted({density for points in curves.values() for density in points})
        margin = (densities[-1] - densities[0]) / 20 or 0.5
        axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.set_xlim(densities[0] - margin, densities[-1] + margin)
        axes.locator_params(nbins=6)
        if len(densities) == 1:
            axes.set_xticks(densities)
        if labels[1].startswith("share"):
            axes.set_ylim(-0.04, 1.04)
        _draw_lacking(curves, axes)

    def data() -> Iterator[Sequence[Value]]:
        yield "curve", labels[0], "mean", "low", "high", "instances", "lacking"
        for label, points in curves.items():
            for density, each in points.items():
                yield label, density, each.mean, each.low, each.high, each.instances, each.lacking

    means = [mean for points in curves.values() for mean in points.values()]
    shown, lacking = sum(each.instances for each in means), sum(each.lacking for each in means)
    if all(label.startswith("n = ") for label in curves):
        remark = lacking_remark(shown, lacking)
    else:  # the curves share their instances, so a sum would count them several times
        remark = "Lacking instances are counted on top" if lacking else "No instance is lacking"
    return Panel(name, title, caption, draw, data, remark)


def _binned(sizes: Mapping[int, int], doublings: int) -> Counter[int]:
    bins: Counter[int] = Counter()
    for size, clusters in sizes.items():
        bins[(size.bit_length() - 1) // doublings] += clusters
    return bins


def sizes_panel(n: int, groups: ByDensity) -> Panel:
    """Complexity against entropy, for records of one n of which some have a census."""
    densities = sorted(groups)[:: math.ceil(len(groups) / MOST_DENSITIES)]
    histograms = {
        density: [
            each.census.sizes for each in groups[density] if each.census and each.census.sizes
        ]
        for density in densities
    }
    lacking = {d: Mean.of(map(measures.largest_share, groups[d])).lacking for d in densities}
    largest = max((max(sizes) for group in histograms.values() for sizes in group), default=1)
    # Whole doublings, so that no bin falls between two small sizes.
    doublings = math.ceil(largest.bit_length() / ENTROPY_BINS)

    def points(density: float) -> list[tuple[float, float]]:
        bins: Counter[int] = Counter()
        for sizes in histograms[density]:
            bins.update(_binned(sizes, doublings))
        instances = len(histograms[density])
        return [
            ((k + 0.5) * doublings * math.log(2) / n, (math.log(bins[k]) - math.log(instances)) / n)
            for k in sorted(bins)
        ]

    def draw(axes: Any) -> None:
        for position, density in enumerate(densities):
            label = f"density {density:g}" + f" ({lacking[density]} lacking)" * bool(
                lacking[density]
            )
            found = points(density)
            axes.plot([x for x, _ in found], [y for _, y in found], label=label, **style(position))
        axes.set(xlabel="entropy: ln(size) / n", ylabel="ln(clusters of that size) / n")
        axes.locator_params(nbins=6)

    def data() -> Iterator[Sequence[Value]]:
        yield "n", "density", "entropy", "complexity", "instances", "lacking"
        for density in densities:
            counts = len(histograms[density]), lacking[density]
            yield from ((n, density, *point, *counts) for point in points(density))

    caption = (
        f"The mean number of clusters in each bin of sizes, per satisfiable instance, at n = {n}. "
        f"From one bin to the next, the size grows by a factor of 2^{doublings}."
    )
    remark = lacking_remark(sum(map(len, histograms.values())), sum(lacking.values()))
    return Panel("sizes", "Cluster sizes", caption, draw, data, f"n = {n}: {remark}")
