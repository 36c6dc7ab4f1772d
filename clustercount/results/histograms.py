"""How many clusters have each size, or freeze each number of variables."""

from collections.abc import Mapping
from typing import Any

from clustercount.results.digits import digits, from_digits

Histogram = dict[int, int]  # a number of clusters for each value, the largest value first


def descending(histogram: Mapping[int, int] | None) -> Histogram | None:
    return None if histogram is None else dict(sorted(histogram.items(), reverse=True))


def sizes_json(sizes: Histogram | None) -> list[dict[str, Any]] | None:
    if sizes is None:
        return None
    return [{"size": digits(size), "clusters": digits(count)} for size, count in sizes.items()]


def frozen_counts_json(counts: Histogram | None) -> list[dict[str, Any]] | None:
    if counts is None:
        return None
    return [{"frozen": frozen, "clusters": digits(count)} for frozen, count in counts.items()]


def from_json(bars: list[dict[str, Any]] | None) -> Histogram | None:
    """The inverse of both functions above, whatever the order of the bars."""
    if bars is None:
        return None
    values = (from_digits(bar["size"]) if "size" in bar else bar["frozen"] for bar in bars)
    counts = (from_digits(bar["clusters"]) for bar in bars)
    return descending(dict(zip(values, counts, strict=True)))
