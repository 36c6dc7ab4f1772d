"""The tables that sum up a study. Every instance is counted somewhere, finished or not."""

import heapq
import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from clustercount.reporting import measures
from clustercount.reporting.measures import Mean, cells, grouped, is_exact, methods, title
from clustercount.reporting.tables import Table
from clustercount.reporting.text import NOTHING, magnitude, share, short
from clustercount.studies.command import regenerating_command
from clustercount.studies.records import Cell, Record

MOST_WORST = 5
OUTCOMES = {
    "timeout": "out of time",
    "memory": "out of memory",
    "error": "failed",
    "mismatch": "in dispute",
}


def overview(records: Sequence[Record]) -> str:
    """One sentence, such as "3 instances: 2 satisfiable, 1 out of time." """

    def outcome(record: Record) -> str:
        if record.clusters is None:
            return OUTCOMES.get(record.status, record.status)
        return "satisfiable" if record.clusters else "unsatisfiable"

    kinds = Counter(map(outcome, records))
    parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())
    return f"{len(records):,} instance{'s' * (len(records) != 1)}: {parts}."


def closing_words(records: Sequence[Record], check: bool) -> str:
    """What a count of several instances comes to."""
    sentences = [overview(records)]
    if known := [each for each in records if each.clusters and each.z_minus_one is not None]:
        exact = sum(each.clusters == each.z_minus_one for each in known)
        sentences.append(f"Z(-1) is the number of clusters on {exact:,} of {len(known):,}.")
    if check:
        checked = sum(each.checked for each in records)
        sentences.append(f"{checked:,} checked, {len(records) - checked:,} not checked.")
    slowest = max(records, key=lambda record: record.seconds)
    seconds = sum(record.seconds for record in records)
    sentences.append(f"They took {seconds:.2f} s, and the slowest {slowest.seconds:.2f} s.")
    return " ".join(sentences)


def judged(records: Iterable[Record], method: str) -> list[tuple[Record, Cell]]:
    """The satisfiable instances with known truth on which the method was tried."""
    return [(each, cell) for each in records if each.clusters and (cell := cells(each).get(method))]


def value(cell: Cell) -> str:
    """A cell's number, or why it has none."""
    if cell.count is not None:
        return short(cell.count)
    if cell.log_estimate is None:
        return "0" if cell.answered else cell.status
    return "-" * (cell.sign == -1) + magnitude(cell.log_estimate)


def log_ratios(pairs: list[tuple[Record, Cell]]) -> list[float]:
    ratios = (cell.log_ratio(record.clusters) for record, cell in pairs)
    return sorted(ratio for ratio in ratios if ratio is not None)


def quantile(ordered: list[float], level: float) -> str:
    """Of ratios, interpolated between their logarithms."""
    if not ordered:
        return NOTHING
    position = level * (len(ordered) - 1)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    return magnitude(low + (high - low) * (position % 1))


def instances_table(records: Sequence[Record]) -> Table:
    rows = []
    for (name, n, density), group in sorted(grouped(records, measures.point).items()):
        found = [each.clusters for each in group if each.clusters]
        median = short(statistics.median_low(found)) if found else NOTHING
        unknown = Counter(each.status for each in group if each.clusters is None)
        unsatisfiable = sum(each.clusters == 0 for each in group)
        limited = unknown["timeout"], unknown["memory"]
        counts = len(group), len(found), unsatisfiable, *limited, unknown.total() - sum(limited)
        exact = sum(each.clusters == each.z_minus_one for each in group if each.clusters)
        known = sum(each.z_minus_one is not None for each in group if each.clusters)
        where = [str(n), f"{density:g}"] if n else [NOTHING] * 2
        rows.append([name, *where, *map(str, counts), median, share(exact, known)])
        is_asked = any(each.census or each.run.get("options", {}).get("census") for each in group)
        no_census = Mean.of(map(measures.largest_share, group)).lacking if is_asked else NOTHING
        rows[-1].append(str(no_census))
    header = ["family", "n", "density", "instances", "satisfiable", "unsatisfiable"]
    header += ["timeout", "memory", "failed", "median clusters", "Z(-1) exact", "no census"]
    caption = (
        "The median and the share are over the satisfiable instances that finished. Where many "
        "reached a limit, those that finished are a biased sample."
    )
    return Table("Instances", caption, header, rows)


def _method_row(records: Sequence[Record], method: str) -> list[str]:
    tried = judged(records, method)
    pairs = [pair for pair in tried if not pair[1].reached_limit]
    lacking = len(tried) - len(pairs) + sum(record.clusters is None for record in records)
    ratios = log_ratios(pairs)
    answered = sum(cell.answered for _, cell in pairs)
    error = Mean.of(map(partial(measures.marginal_error, method), records))
    return [
        share(sum(is_exact(*pair) for pair in pairs), len(pairs)),
        str(len(pairs) - answered),
        str(answered - len(ratios)),
        *(quantile(ratios, level) for level in (0.1, 0.5, 0.9)),
        str(lacking),
        f"{error.mean:.3f}" if error.instances else NOTHING,
        str(error.lacking) if error.instances or error.lacking else NOTHING,
    ]


def methods_table(records: Sequence[Record]) -> Table:
    rows = [
        [name, title(method), *_method_row(group, method)]
        for name, group in sorted(grouped(records, measures.ensemble).items())
        for method in methods(group)
    ]
    header = ["family", "method", "exact", "no answer", "not positive"]
    header += ["ratio 10%", "median", "90%", "lacking", "marginal error", "marginals lacking"]
    caption = (
        "Over the satisfiable instances. Ratios are estimate / clusters, where the estimate is "
        "positive. An instance is lacking if its count or the method did not finish."
    )
    if any(row[-1] != NOTHING for row in rows):
        caption += (
            " The marginal error is the mean absolute error in the share of clusters where a "
            "variable can take a value."
        )
    return Table("Methods", caption, header, rows, text_columns=(0, 1))


def _furthest_first(pair: tuple[Record, Cell]) -> tuple[float, str]:
    record, cell = pair
    ratio = cell.log_ratio(record.clusters)
    return -math.inf if ratio is None else -abs(ratio), str(record.file)


def worst_table(records: Sequence[Record]) -> Table:
    rows = []
    for method in methods(records):
        answered = (pair for pair in judged(records, method) if pair[1].answered)
        wrong = (pair for pair in answered if not is_exact(*pair))
        for record, cell in heapq.nsmallest(MOST_WORST, wrong, key=_furthest_first):
            ratio = cell.log_ratio(record.clusters)
            figures = (
                short(record.clusters or 0),
                value(cell),
                NOTHING if ratio is None else magnitude(ratio),
            )
            rows.append([title(method), str(record.file), *figures, regenerating_command(record)])
    caption = "For each method, the satisfiable instances where its answer is furthest off."
    header = "method", "instance", "clusters", "estimate", "ratio", "command"
    return Table("Worst instances", caption, header, rows, text_columns=(0, 1, 5))
