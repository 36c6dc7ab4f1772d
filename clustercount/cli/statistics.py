"""What `count --statistics` prints."""

from collections.abc import Iterator

from clustercount.cli.text import number, plural, table
from clustercount.results.statistics import Effort, Statistics


def achievements(effort: Effort) -> Iterator[str]:
    if effort.successes:
        yield f"{number(effort.successes)} succeeded"
    for change, noun in (
        (effort.variables_removed, "variable"),
        (effort.clauses_removed, "clause"),
    ):
        if change:
            yield f"{plural(abs(change), noun)} {'removed' if change > 0 else 'added'}"
    if effort.variables_barred:
        yield f"{number(effort.variables_barred)} barred"
    work = {"node": effort.nodes, "conflict": effort.conflicts, "cache hit": effort.cache_hits}
    yield from (plural(count, noun) for noun, count in work.items() if count)


def statistics_lines(statistics: Statistics) -> list[str]:
    if not statistics.efforts:
        return ["  There are no statistics. Only the search engine gives them."]
    rows = [
        (
            each.technique,
            f"{each.cpu_seconds:.3f}",
            number(each.runs),
            ", ".join(achievements(each)),
        )
        for each in statistics.efforts
    ]
    return table([("technique", "CPU s", "runs", "what it did"), *rows])
