"""Each engine as a `Compiler`, so that one suite of tests serves both."""

import pytest

from clustercount.exact.bdd.compiler import BddCompiler
from clustercount.results.events import ignore
from tests import bdd_routes

ROUTES = ("bdd", "bdd cubes")
every_route = pytest.mark.parametrize("compile_", ROUTES, indirect=True)


def compilers(route, monkeypatch):
    """A function from a problem to its compiler."""
    bdd_routes.force("cubes" if route == "bdd cubes" else "default", monkeypatch)
    return lambda problem: BddCompiler(ignore, problem, None, 0)
