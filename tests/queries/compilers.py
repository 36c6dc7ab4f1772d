"""Each engine as a `Compiler`, so that one suite of tests serves both."""

from itertools import count, repeat
from math import inf

import pytest

from clustercount.exact.bdd.compiler import BddCompiler
from clustercount.exact.search.projection.compiler import search_compiler
from clustercount.exact.search.shapes import part, recount, tracing
from clustercount.results.events import ignore
from tests import bdd_routes
from tests.exact.search import mixes

ROUTES = ("bdd", "bdd cubes", "search", "search mixes", "search recounts")
every_route = pytest.mark.parametrize("compile_", ROUTES, indirect=True)


def force_recounts(monkeypatch):
    """Give up on every trace that a recount can stand in for; list some pieces, and not others."""
    real = tracing.traced
    monkeypatch.setattr(recount, "NEARLY_ALL", 0)

    def overtaken(settings, piece, *arguments):
        monkeypatch.setattr(recount, "WORK_TO_LIST", 10**9 if piece.formula.clauses % 2 else 3)
        if settings.pace:
            settings.pace(inf)
        return real(settings, piece, *arguments)

    monkeypatch.setattr(tracing, "traced", overtaken)
    monkeypatch.setattr(part, "traced", overtaken)


def compilers(route, monkeypatch):
    """A function from a problem to its compiler."""
    if route == "search recounts":
        force_recounts(monkeypatch)
    if route.startswith("search"):
        mixed = map(mixes.random_settings, count())
        settings = mixed if route == "search mixes" else repeat(mixes.DEFAULT)
        return lambda problem: search_compiler(ignore, problem, next(settings))
    bdd_routes.force("cubes" if route == "bdd cubes" else "default", monkeypatch)
    return lambda problem: BddCompiler(ignore, problem, None, 0)
