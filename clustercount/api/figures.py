"""One `Count`, put together from the events of all attempts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from clustercount.api.load import Packed
from clustercount.errors import Interrupted, LimitReached
from clustercount.exact.plan import Counting, Engine
from clustercount.results.count import Count
from clustercount.results.events import AtLeast, Figure, Note, Rigid, figures_in, last
from clustercount.results.statistics import Statistics
from clustercount.runs import Budget, Outcome

Attempts = Sequence[tuple[Engine, Outcome[None]]]
Claims = list[tuple[str, int]]  # each engine that finished a figure, with its value


def pool(base: Count, counting: Counting, attempts: Attempts) -> Count:
    """The status is "error" if a figure is missing and no limit explains it."""
    claims: dict[Figure, Claims] = {figure: [] for figure in counting.wanted}
    for engine, outcome in attempts:
        for figure, value in figures_in(outcome.events).items():
            claims[figure].append((engine.value, value))
    values = {figure: {value for _, value in claimed} for figure, claimed in claims.items()}
    agreed = {figure: min(distinct) for figure, distinct in values.items() if len(distinct) == 1}
    disputed = {figure.value: claims[figure] for figure in claims if len(values[figure]) > 1}

    claims_needed = len(attempts) if counting.check else 1
    if disputed:
        status = "mismatch"
    elif all(len(claimed) >= claims_needed for claimed in claims.values()):
        status = "ok"
    else:
        statuses = {outcome.status for _, outcome in attempts}
        status = next((limit for limit in ("timeout", "memory") if limit in statuses), "error")

    events = [event for _, outcome in attempts for event in outcome.events]
    notes = [*base.notes, *(event.text for event in events if isinstance(event, Note))]
    if counting.check and base.projected:
        notes.append("not checked: only the BDD engine can count a projected problem")
    if status != "error":
        notes += [
            f"the {name} engine failed: {each.error}" for name, each in attempts if each.error
        ]
    bounds = [event.clusters for event in events if isinstance(event, AtLeast)]
    claimants = {engine for claimed in claims.values() for engine, _ in claimed}
    return replace(
        base,
        status=status,
        clusters=agreed.get(Figure.CLUSTERS),
        z_minus_one=agreed.get(Figure.Z_MINUS_ONE),
        solutions=agreed.get(Figure.SOLUTIONS),
        engine="+".join(engine for engine in Engine if engine in claimants) or None,
        checked=counting.check and status == "ok" and len(claimants) > 1,
        clusters_at_least=None if claims[Figure.CLUSTERS] else max(bounds, default=None),
        rigid=Rigid() in events,
        disputed=disputed,
        statistics=(last(Statistics, events) or Statistics()) if counting.statistics else None,
        notes=tuple(dict.fromkeys(notes)),
    )


def describe(packed: Packed, file: str | None) -> Count:
    sizes = packed.variables, packed.constraints
    return Count(file, "ok", *sizes, packed.traits.projected, notes=packed.notes)


@contextmanager
def stopping_with(base: Count, budget: Budget) -> Iterator[None]:
    """Make `base` the partial result of a limit or an interrupt that comes before any figure."""
    try:
        yield
    except LimitReached as reached:
        partial = replace(base, status=reached.limit, seconds=budget.seconds)
        raise LimitReached(reached.limit, partial) from None
    except KeyboardInterrupt:
        raise Interrupted(replace(base, status="interrupted", seconds=budget.seconds)) from None
