"""Counts a formula: simplify it, split it into components, and run a portfolio on each."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from clustercount._native.search import Database, Formula
from clustercount.exact.search.portfolio.portfolio import Portfolio
from clustercount.exact.search.preprocess.simplify import simplify
from clustercount.exact.search.product import CLUSTERS, Found, Z, as_both, multiply
from clustercount.exact.search.settings import Settings

BUDGET_PER_LITERAL = 20


def never_cancel() -> None:
    pass


def count_formula(
    settings: Settings,
    formula: Formula,
    wanted: Collection[str],
    found: Found,
    patient: bool = True,
    on_rigid: Callable[[], None] | None = None,
) -> None:
    """`on_rigid` is called if it is proved that no variable can flip."""
    budget = settings.budget + BUDGET_PER_LITERAL * formula.literals
    database = Database(formula)
    if on_rigid and database.prove_rigid(budget, never_cancel):
        on_rigid()

    def skip_gluing_if_contractible(tightened: Database) -> None:
        nonlocal wanted, found
        needed = CLUSTERS in wanted and settings.techniques.theorems
        if needed and tightened.formula().is_contractible(budget, never_cancel):
            wanted, found = [Z], as_both(found)

    simplify(database, settings.techniques, budget, never_cancel, skip_gluing_if_contractible)
    multiply(database.components(), partial(count_component, settings), wanted, found, patient)


def count_component(
    settings: Settings, component: Formula, wanted: Collection[str], found: Found, patient: bool
) -> None:
    portfolio = Portfolio(settings, component, set(wanted), found, patient)
    portfolio.run()
    if portfolio.missing and portfolio.better:
        components, budget = portfolio.better
        wanted, found = (
            ([Z], as_both(found)) if portfolio.contractible else (portfolio.missing, found)
        )
        multiply(
            components,
            partial(count_component, replace(settings, budget=budget)),
            wanted,
            found,
            patient,
        )
