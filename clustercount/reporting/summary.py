"""The tables that sum up a study. Every instance is counted somewhere, finished or not."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from clustercount.api.digits import digits
from clustercount.studies.families import regenerating_command
from clustercount.studies.records import Cell, Record

Key = TypeVar("Key", bound=Hashable)

TITLES = {"z": "Z(-1)", "covers": "covers", "bp-1": "BP(-1)", "sp": "SP"}
ROUNDING = 1e-9  # in ln(estimate): a float this close to the truth counts as exact
MOST_WORST = 5
NOTHING = "-"


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: Sequence[str]
    rows: list[list[str]]


def title(method: str) -> str:
    return TITLES.get(method, method)


def grouped(records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    groups: dict[Key, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups


def ensemble(record: Record) -> str:
    """A name for the family with its parameters; "files" if there is none."""
    options = record.run.get("options", {})
    family = options.get("family", "files")
    names = {"ksat": "{k}-SAT", "xorsat": "{k}-XORSAT", "graph": "{colors}-colouring"}
    name = names[family].format(**options) if family in names else family
    return f"planted {name}" if options.get("planted") else str(name)


def point(record: Record) -> tuple[str, int, float]:
    return ensemble(record), record.origin.get("n", 0), record.origin.get("density", 0)


def cells(record: Record) -> dict[str, Cell]:
    """The record's estimates. A plain count has one too: its Z(-1)."""
    if record.estimates is None and record.z_minus_one is not None:
        return {"z": Cell.exact(record.z_minus_one, 0)}
    return record.estimates or {}


def methods(records: Iterable[Record]) -> list[str]:
    found = dict.fromkeys(method for record in records for method in cells(record))
    return [*(name for name in TITLES if name in found), *(n for n in found if n not in TITLES)]


def judged(records: Iterable[Record], method: str) -> list[tuple[Record, Cell]]:
    """The satisfiable instances with known truth on which the method was tried."""
    return [
        (each, cells(each)[method]) for each in records if each.clusters and method in cells(each)
    ]


def is_exact(record: Record, cell: Cell) -> bool:
    if cell.count is not None:
        return cell.count == record.clusters
    ratio = cell.log_ratio(record.clusters)
    return ratio is not None and abs(ratio) < ROUNDING


def magnitude(log: float) -> str:
    """exp(log) to three digits, however large or small."""
    if abs(log) < math.log(1000):
        return f"{math.exp(log):.3g}".replace("1e+03", "1000")
    exponent, fraction = divmod(log / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.2e}".split("e")
    return f"{mantissa}e{int(exponent) + int(carry)}"


def short(count: int) -> str:
    return (
        digits(count)
        if abs(count) < 10**12
        else "-" * (count < 0) + magnitude(math.log(abs(count)))
    )


def value(cell: Cell) -> str:
    """A cell's number, or why it has none."""
    if cell.count is not None:
        return short(cell.count)
    if cell.log_estimate is None:
        return "0" if cell.answered else cell.status
    return "-" * (cell.sign == -1) + magnitude(cell.log_estimate)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({100 * part // whole}%)" if whole else NOTHING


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
    for (name, n, density), group in sorted(grouped(records, point).items()):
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
    header = "family", "n", "density", "instances", "satisfiable", "unsatisfiable"
    caption = (
        "The last two columns are over the satisfiable instances that finished. Where many "
        "reached a limit, those that finished are a biased sample."
    )
    more = "timeout", "memory", "failed", "median clusters", "Z(-1) exact"
    return Table("Instances", caption, (*header, *more), rows)


def methods_table(records: Sequence[Record]) -> Table:
    rows = []
    for name, group in sorted(grouped(records, ensemble).items()):
        for method in methods(group):
            pairs = judged(group, method)
            ratios = log_ratios(pairs)
            answered = sum(cell.answered for _, cell in pairs)
            errors = [cell.marginal_error for _, cell in pairs if cell.marginal_error is not None]
            rows.append(
                [
                    name,
                    title(method),
                    share(sum(is_exact(*pair) for pair in pairs), len(pairs)),
                    str(len(pairs) - answered),
                    str(answered - len(ratios)),
                    *(quantile(ratios, level) for level in (0.1, 0.5, 0.9)),
                    f"{statistics.fmean(errors):.3f}" if errors else NOTHING,
                ]
            )
    header = "family", "method", "exact", "no answer", "not positive", "ratio 10%", "median", "90%"
    caption = (
        "Over the satisfiable instances whose clusters are known. Ratios are estimate / clusters, "
        "where the estimate is positive. The marginal error is the mean absolute error in the "
        "share of clusters where a variable can take a value."
    )
    return Table("Methods", caption, (*header, "marginal error"), rows)


def badness(pair: tuple[Record, Cell]) -> float:
    ratio = pair[1].log_ratio(pair[0].clusters)
    return math.inf if ratio is None else abs(ratio)


def worst_table(records: Sequence[Record]) -> Table:
    rows = []
    for method in methods(records):
        wrong = [
            pair for pair in judged(records, method) if pair[1].answered and not is_exact(*pair)
        ]
        wrong.sort(key=lambda pair: (-badness(pair), str(pair[0].file)))
        for record, cell in wrong[:MOST_WORST]:
            ratio = cell.log_ratio(record.clusters)
            figures = (
                short(record.clusters or 0),
                value(cell),
                NOTHING if ratio is None else magnitude(ratio),
            )
            rows.append([title(method), str(record.file), *figures, regenerating_command(record)])
    caption = "For each method, the satisfiable instances where its answer is furthest off."
    header = "method", "instance", "clusters", "estimate", "ratio", "command"
    return Table("Worst instances", caption, header, rows)
