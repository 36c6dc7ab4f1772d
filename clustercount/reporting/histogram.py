"""The picture of a census's sizes."""

from importlib.util import find_spec
from math import ceil, floor, log10
from pathlib import Path

from clustercount.api.clusters import Census
from clustercount.api.output import PathName, check_output, writing
from clustercount.errors import InputError

ENDINGS = (".png", ".pdf", ".svg")
MOST_STEMS = 150  # more sizes than this are gathered in as many bins


def check_plot(path: PathName, source: PathName | None) -> None:
    """Refuse what `plot_sizes` would, before a census is taken."""
    if find_spec("matplotlib") is None:
        raise InputError('a plot needs matplotlib: run pip install ".[plot]" in the clone')
    if Path(path).suffix.lower() not in ENDINGS:
        raise InputError(f"a plot's name must end in {', '.join(ENDINGS)}", str(path))
    check_output(path, [source])


def plot_sizes(census: Census, path: PathName) -> None:
    """Draw the number of clusters of each size, on logarithmic axes, as PNG, PDF or SVG."""
    check_plot(path, census.file)
    from matplotlib.figure import Figure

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

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.vlines(list(stems), -0.08 * tallest, heights, linewidth=1.2)
    axes.plot(list(stems), heights, "o", markersize=4)
    margin = max(0.04 * (widest - narrowest), 1.05 - (widest - narrowest))
    axes.set_xlim(max(narrowest - margin, -0.04 * max(widest, 2)), widest + margin)
    axes.set_ylim(-0.08 * tallest, 1.08 * tallest)
    axes.set_xticks(*_ticks(*axes.get_xlim()))
    axes.set_yticks(*_ticks(*axes.get_ylim()))
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("solutions in the cluster" + " (in bins of equal ratio)" * bool(width))
    axes.set_ylabel("clusters")
    title = Path(census.file).name if census.file else "Cluster sizes"
    axes.set_title(title if stems else f"{title}: no solution", parse_math=False)
    with writing(path, [census.file]) as draft:
        figure.savefig(draft, format=Path(path).suffix[1:].lower(), dpi=150)


def _ticks(low: float, high: float) -> tuple[list[float], list[str]]:
    """Places and labels for an axis of logarithms. A short one has 2 and 5 between the powers."""
    factors = (1, 2, 5) if high - low < 2.5 else (1,)
    ticks = {}
    for power in range(max(floor(low), 0), ceil(high) + 1, ceil((high - low) / 8)):
        for factor in factors:
            front = rf"{factor}\times" * (factor > 1)
            label = f"{factor * 10**power:,}" if high < 5 else f"${front}10^{{{power}}}$"
            if low <= power + log10(factor) <= high:
                ticks[power + log10(factor)] = label
    return list(ticks), list(ticks.values())
