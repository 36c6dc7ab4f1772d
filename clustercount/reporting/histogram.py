"""The picture of a census's sizes."""

from math import log10
from pathlib import Path

from clustercount.api.output import PathName
from clustercount.api.questions.clusters import Census
from clustercount.errors import InputError
from clustercount.reporting.pictures import check_plot, decades, drawing, save, style
from clustercount.reporting.text import shortened

MOST_STEMS = 150  # more sizes than this are gathered in as many bins


def plot_sizes(census: Census, path: PathName) -> None:
    """Draw the number of clusters of each size, on logarithmic axes, as PNG, PDF or SVG."""
    check_plot(path, census.file)
    if census.sizes is None:
        raise InputError("there is no plot without the whole histogram of sizes", str(path))
    # Logarithms are plotted, since the numbers themselves may be beyond a float.
    widest = log10(max(census.sizes, default=1))
    narrowest = log10(min(census.sizes, default=1))
    width = (widest - narrowest) / MOST_STEMS if len(census.sizes) > MOST_STEMS else 0
    stems: dict[float, int] = {}
    for size, count in census.sizes.items():
        place = round(log10(size) / width) * width if width else log10(size)
        stems[place] = stems.get(place, 0) + count
    heights = list(map(log10, stems.values()))
    tallest = max([1, *heights])

    with drawing(5, 3) as figure:
        axes = figure.subplots()
        axes.vlines(list(stems), -0.08 * tallest, heights, color=style(0)["color"])
        axes.plot(list(stems), heights, linestyle="none", **style(0))
        margin = max(0.04 * (widest - narrowest), 1.05 - (widest - narrowest))
        axes.set_xlim(max(narrowest - margin, -0.04 * max(widest, 2)), widest + margin)
        axes.set_ylim(-0.08 * tallest, 1.08 * tallest)
        for axis in (axes.xaxis, axes.yaxis):
            low, high = axis.get_view_interval()
            ticks = decades(max(low, 0), high)
            axis.set_ticks(list(ticks), list(ticks.values()))
        axes.set_xlabel("solutions in the cluster" + " (in bins of equal ratio)" * bool(width))
        axes.set_ylabel("clusters")
        title = shortened(Path(census.file).name, 60) if census.file else "Cluster sizes"
        axes.set_title(title if stems else f"{title}: no solution")
        save(figure, path, census.file)
