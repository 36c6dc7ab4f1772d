"""The schedule of the simplifications. Each keeps clusters and Z(-1); its C++ file says why."""

from collections.abc import Callable

from clustercount._native.search import Database
from clustercount.exact.search.portfolio.scheduler import Poll
from clustercount.exact.search.techniques import Techniques

MOST_NEW_EDGES = 4


def tighten(database: Database, techniques: Techniques, budget: int, poll: Poll) -> bool:
    """The steps that add no tautology. False if the budget left the backbone or bars unsettled."""
    if techniques.pure_literals:
        database.set_pure_literals()
    if techniques.twins:
        database.thin_twins()
    if techniques.gauss:
        database.eliminate_from_xors(budget, poll)
    if techniques.subsume:
        database.subsume(budget, poll)
    settled = not techniques.probe or database.probe(budget, poll)
    if techniques.vivify:
        database.vivify(budget, poll)
    if techniques.pure_literals:
        database.set_pure_literals()
    return settled


def shrink(database: Database, techniques: Techniques, budget: int, poll: Poll) -> None:
    if techniques.equate:
        database.add_equivalences(budget, poll)
    if techniques.eliminate:
        database.eliminate(MOST_NEW_EDGES, budget, poll)
    if techniques.pure_literals:
        database.set_pure_literals()


def simplify(
    database: Database,
    techniques: Techniques,
    budget: int,
    poll: Poll,
    inspect: Callable[[Database], None],
) -> bool:
    """Rounds of all steps, while they pay. True if a larger budget would find nothing more.

    `inspect` sees the formula once before any elimination, which can hide its structure.
    """
    before = database.open_variables
    settled = tighten(database, techniques, budget, poll)
    inspect(database)
    shrink(database, techniques, budget, poll)
    while 0 < database.open_variables < 0.9 * before:
        before = database.open_variables
        settled = tighten(database, techniques, budget, poll)
        shrink(database, techniques, budget, poll)
    return settled
