"""Each engine as a `Compiler`, so that one suite of tests serves both."""

from itertools import count, repeat

import pytest

from clustercount.exact.bdd.compiler import BddCompiler
from clustercount.exact.search.compiler import SearchCompiler
from clustercount.results.events import ignore
from tests import bdd_routes
from tests.exact.search import mixes

ROUTES = ("bdd", "bdd cubes", "search", "search mixes")
every_route = pytest.mark.parametrize("compile_", ROUTES, indirect=True)


def search_compiler(problem, settings):
    if problem.shown is not None:
        pytest.skip("the search engine cannot project")
    return SearchCompiler(ignore, problem, settings)


def compilers(route, monkeypatch):
    """A function from a problem to its compiler."""
    if route.startswith("search"):
        mixed = map(mixes.random_settings, count())
        settings = mixed if route == "search mixes" else repeat(mixes.DEFAULT)
        return lambda problem: search_compiler(problem, next(settings))
    bdd_routes.force("cubes" if route == "bdd cubes" else "default", monkeypatch)
    return lambda problem: BddCompiler(ignore, problem, None, 0)
