"""A* over single solutions, from each end. It wins on long paths through few solutions."""

from clustercount._native.paths import BestFirst, Status
from clustercount.exact.compiled import Found, Point, Route, Step
from clustercount.problem.packing import Packing

HASTE = 4  # how much a step still to go outweighs a step gone, where any path will do
WORK_PER_TURN = 2_000  # microseconds


def searches(
    packing: Packing, start: Point, goal: Point, shortest: bool, memory: int
) -> list[Route[Found | None]]:
    haste, each = 1 if shortest else HASTE, memory // 4  # a vector that grows is held twice

    def backwards() -> Route[Found | None]:
        found = yield from _search(packing, goal, start, haste, each)
        return Found(_reversed(goal, found.steps)) if found and found.steps else found

    return [_search(packing, start, goal, haste, each), backwards()]


def _search(
    packing: Packing, start: Point, goal: Point, haste: int, memory: int
) -> Route[Found | None]:
    search = BestFirst(packing.rules, start, goal, haste)
    while (status := search.advance(1000 * WORK_PER_TURN)) is Status.SEARCHING:
        if search.bytes > memory:
            return None
        yield WORK_PER_TURN
    return Found(search.path() if status is Status.FOUND else None)


def _reversed(start: Point, steps: list[Step]) -> list[Step]:
    point, undoing = start.tolist(), []
    for variable, value in steps:
        undoing.append((variable, point[variable]))
        point[variable] = value
    return undoing[::-1]
