"""The pictures of a report. Each is a panel that draws itself on matplotlib axes.

Counts can be far beyond a float, so log axes are linear axes that hold base-10 logarithms.
"""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from clustercount.reporting import summary
from clustercount.studies.records import Cell, Record

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255")
MARKERS = "osD^vP"
GREY = "#777777"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LN_10 = math.log(10)
MOST_CURVES = 6
ENTROPY_BINS = 16

Measure = Callable[[Record], float | None]


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    draw: Callable[[Any], None]


def style(position: int) -> dict[str, Any]:
    return {"color": COLOURS[position % len(COLOURS)], "marker": MARKERS[position % len(MARKERS)]}


def decades(low: float, high: float) -> dict[float, str]:
    """Ticks for a log axis, which holds 1: whole powers of ten, with threes between a few."""
    from matplotlib.ticker import MaxNLocator

    if high - low < 2.5:
        values = (lead * 10.0**k for k in range(-3, 3) for lead in (1, 3))
        return {math.log10(each): f"{each:g}" for each in values if low <= math.log10(each) <= high}
    ticks = MaxNLocator(6, integer=True, min_n_ticks=1).tick_values(low, high)
    powers = [round(tick) for tick in ticks if low <= tick <= high]
    return {
        k: f"{10**k:g}" if -2 <= k <= 3 else f"10{str(k).translate(SUPERSCRIPTS)}" for k in powers
    }


def band_of(cell: Cell) -> str | None:
    """The strip below the log axis for what it cannot hold."""
    if not cell.answered:
        return "none"
    return {0: "0", -1: "< 0"}.get(cell.sign or 0)


def against_truth(records: Sequence[Record], method: str, axes: Any) -> None:
    known = [
        each for each in records if each.clusters is not None and method in summary.cells(each)
    ]
    answers = [summary.cells(each)[method] for each in known]
    logs = [math.log10(each.clusters) for each in known if each.clusters]
    logs += [(cell.log_estimate or 0) / LN_10 for cell in answers if band_of(cell) is None]
    low, high = min([0, *logs]), max([1, *logs])
    step = (high - low) / 11
    used = [name for name in ("0", "< 0", "none") if name in map(band_of, answers)]
    rows = {name: low - step * (k + 1) for k, name in enumerate(used)}
    columns = {"0": low - step} if any(each.clusters == 0 for each in known) else {}

    def position(record: Record) -> tuple[float, float]:
        cell = summary.cells(record)[method]
        band = band_of(cell)
        x = math.log10(record.clusters) if record.clusters else columns["0"]
        return x, rows[band] if band else (cell.log_estimate or 0) / LN_10

    axes.plot([low, high], [low, high], color=GREY, linewidth=1, zorder=1)
    groups = summary.grouped(known, lambda record: summary.point(record)[:2])
    for k, ((name, n), group) in enumerate(sorted(groups.items())):
        repeats = Counter(map(position, group))
        areas = [16 * times**0.5 for times in repeats.values()]
        label = f" {name}, n = {n}" if n else f" {name}"
        axes.scatter(
            *zip(*repeats, strict=True), areas, alpha=0.6, linewidths=0, label=label, **style(k)
        )
    for axis, bands, shade in (
        (axes.xaxis, columns, axes.axvspan),
        (axes.yaxis, rows, axes.axhspan),
    ):
        ticks = decades(low, high) | {place: name for name, place in bands.items()}
        axis.set_ticks(list(ticks), list(ticks.values()))
        if bands:
            shade(min(bands.values()) - step / 2, low - step / 2, color="#eeeeee", zorder=0)
    axes.set_xlim(low - step * (len(columns) + 0.5), high + step / 2)
    axes.set_ylim(low - step * (len(rows) + 0.5), high + step / 2)
    axes.set(
        xlabel="clusters",
        ylabel="estimate" if method not in summary.TITLES else summary.title(method),
    )


def curve(axes: Any, records: Sequence[Record], measure: Measure, **look: Any) -> None:
    """The mean of a measure at each density, with its standard error."""
    points = []
    for density, group in sorted(
        summary.grouped(records, lambda each: each.origin["density"]).items()
    ):
        if values := [value for value in map(measure, group) if value is not None]:
            error = statistics.stdev(values) / len(values) ** 0.5 if len(values) > 1 else math.nan
            points.append((density, statistics.fmean(values), error))
    if points:
        axes.errorbar(*zip(*points, strict=True), capsize=2, markersize=4, linewidth=1.2, **look)
    axes.set_xlabel("mean degree" if records[0].origin["family"] == "graph" else "density")


def by_size(records: Sequence[Record], measure: Measure, label: str, axes: Any) -> None:
    for k, (n, group) in enumerate(
        sorted(summary.grouped(records, lambda r: r.origin["n"]).items())
    ):
        curve(axes, group, measure, label=f"n = {n}", **style(k))
    axes.set_ylabel(label)
    if label.startswith("share"):
        axes.set_ylim(-0.04, 1.04)


def complexity(record: Record) -> float | None:
    return math.log(record.clusters) / record.origin["n"] if record.clusters else None


def satisfiable(record: Record) -> float | None:
    return None if record.clusters is None else record.clusters > 0


def exactness(method: str, record: Record) -> float | None:
    cell = summary.cells(record).get(method)
    return summary.is_exact(record, cell) if cell and record.clusters else None


def share_exact(records: Sequence[Record], axes: Any) -> None:
    for k, method in enumerate(summary.methods(records)):
        curve(
            axes, records, partial(exactness, method), label=f" {summary.title(method)}", **style(k)
        )
    axes.set(ylabel="share exact", ylim=(-0.04, 1.04))


def largest_share(record: Record) -> float | None:
    sizes = record.census and record.census.sizes
    return max(sizes) / sum(size * k for size, k in sizes.items()) if sizes else None


def has_unfrozen(record: Record) -> float | None:
    frozen = record.census and record.census.frozen_counts
    return 0 in frozen if frozen else None


def complexity_against_entropy(records: Sequence[Record], axes: Any) -> None:
    n = max(record.origin["n"] for record in records)
    histograms: dict[float, list[dict[int, int]]] = {}
    for record in records:
        if record.origin["n"] == n and record.census and record.census.sizes:
            histograms.setdefault(record.origin["density"], []).append(record.census.sizes)
    largest = max(size for group in histograms.values() for sizes in group for size in sizes)
    # Whole doublings, so that no bin falls between two small sizes.
    doublings = math.ceil(largest.bit_length() / ENTROPY_BINS)
    densities = sorted(histograms)[:: math.ceil(len(histograms) / MOST_CURVES)]
    for k, density in enumerate(densities):
        bins: Counter[int] = Counter()
        for sizes in histograms[density]:
            for size, clusters in sizes.items():
                bins[(size.bit_length() - 1) // doublings] += clusters
        entropies = [(b + 0.5) * doublings * math.log(2) / n for b in sorted(bins)]
        logs = [(math.log(bins[b]) - math.log(len(histograms[density]))) / n for b in sorted(bins)]
        label = f"n = {n}, density {density:g}"
        axes.plot(entropies, logs, label=label, markersize=3, linewidth=1.2, **style(k))
    axes.set(xlabel="entropy: ln(size) / n", ylabel="complexity: ln(clusters of that size) / n")


def marginal_errors(errors: dict[str, list[float]], axes: Any) -> None:
    places = range(len(errors), 0, -1)
    for k, (place, values) in enumerate(zip(places, errors.values(), strict=True)):
        spread = [place + (i * 0.618 % 1 - 0.5) / 2 for i in range(len(values))]
        axes.scatter(values, spread, 10, alpha=0.5, linewidths=0, color=style(k)["color"])
        axes.vlines(statistics.fmean(values), place - 0.35, place + 0.35, color="black")
    axes.set_yticks(list(places), [summary.title(method)[-24:] for method in errors])
    axes.set_xlabel("mean absolute error of the marginals")


def _ensemble_panels(name: str, records: Sequence[Record]) -> Iterator[Panel]:
    over = "Mean and standard error over the satisfiable instances that finished."

    def panel(title: str, caption: str, measure: Measure, label: str) -> Iterator[Panel]:
        if any(measure(record) is not None for record in records):
            yield Panel(f"{title} ({name})", caption, partial(by_size, records, measure, label))

    yield from panel("Clusters against density", over, complexity, "ln(clusters) / n")
    finished = "Of the instances that finished."
    yield from panel("Satisfiable instances", finished, satisfiable, "share satisfiable")
    if any(record.clusters for record in records):
        yield Panel(f"Exact answers ({name})", f"{over} All sizes.", partial(share_exact, records))
    if counted := [record for record in records if largest_share(record) is not None]:
        caption = (
            "The mean number of clusters in each bin of sizes, per satisfiable instance, at the "
            f"largest n and up to {MOST_CURVES} densities."
        )
        yield Panel(
            f"Cluster sizes ({name})", caption, partial(complexity_against_entropy, counted)
        )
    yield from panel("The largest cluster", over, largest_share, "share of the solutions")
    caption = f"Instances with a cluster that freezes no variable. {over}"
    yield from panel("Unfrozen clusters", caption, has_unfrozen, "share of the instances")


def panels(records: Sequence[Record]) -> Iterator[Panel]:
    errors = {}
    for method in summary.methods(records):
        caption = (
            "Points on the diagonal are exact; larger ones stand for several instances. The grey "
            "strips hold zero, negative and missing answers."
        )
        title = f"{summary.title(method)} against the truth"
        yield Panel(title, caption, partial(against_truth, records, method))
        found = (cell.marginal_error for _, cell in summary.judged(records, method))
        if values := [value for value in found if value is not None]:
            errors[method] = values
    drawn = [record for record in records if "family" in record.origin]
    for name, group in sorted(summary.grouped(drawn, summary.ensemble).items()):
        yield from _ensemble_panels(name, group)
    if errors:
        caption = (
            "A dot for each instance, against the true cluster marginals; the bar is the mean."
        )
        yield Panel("Marginal errors", caption, partial(marginal_errors, errors))
