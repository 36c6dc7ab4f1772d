"""One record for each instance, however many studies measured it.

Counting an instance twice would shrink the error bars without any new evidence.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from clustercount.reporting import summary
from clustercount.studies.files import DEFAULT_READING
from clustercount.studies.records import Record

# The options that decide which problem a file or a seed gives.
DEFINING = (*DEFAULT_READING, "k", "planted", "family_sha256")


def _identity(record: Record) -> Hashable:
    if not record.origin:
        return id(record)
    options = record.run["options"]
    origin = [record.origin.get(name) for name in ("key", "sha256", "seed")]
    return repr([*origin, *map(options.get, DEFINING)])


def _versions(record: Record) -> dict[str, str | None]:
    return dict(record.run.get("options", {}).get("estimators", {}))


def _told_apart(records: Sequence[Record]) -> list[Record]:
    """Two versions of one estimator are two methods."""
    versions = {pair for record in records for pair in _versions(record).items()}
    names = [name for name, _ in versions]
    titles = {
        (name, sha): f"{name} ({sha!s:.7})" for name, sha in versions if names.count(name) > 1
    }

    def renamed(record: Record) -> Record:
        own, cells = _versions(record), summary.cells(record).items()
        return replace(record, estimates={titles.get((m, own.get(m)), m): c for m, c in cells})

    return list(map(renamed, records))


def _combined(group: list[Record]) -> Record:
    """Of each part, the best that any record of the group has."""
    best = max(group, key=lambda record: (record.status == "ok", record.clusters is not None))
    cells = [pair for record in group for pair in summary.cells(record).items()]
    ranked = sorted(cells, key=lambda pair: (pair[1].answered, pair[1].marginal_error is not None))
    taken = [record.census for record in group if record.census]
    census = max(taken, key=lambda each: each.status == "ok", default=None)
    return replace(best, estimates=dict(cells) | dict(ranked), census=census)


def merged(records: Sequence[Record]) -> list[Record]:
    return list(map(_combined, summary.grouped(_told_apart(records), _identity).values()))
