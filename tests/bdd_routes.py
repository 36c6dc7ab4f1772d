"""Ways to make the BDD engine take one route or backend on inputs too small to need it."""

import random
from dataclasses import replace

import networkx as nx

from clustercount.exact.bdd import build, cubes, manager, parts, translate
from clustercount.problem import Problem
from tests import samples

ROUTES = ("default", "top-down", "listing", "cubes", "autoref")


def force(route, monkeypatch):
    def late(compile_):
        def delayed(*arguments):
            yield 1e18
            return (yield from compile_(*arguments))

        return delayed

    if route == "autoref":
        monkeypatch.setattr(manager, "BACKEND", "autoref")
    elif route != "default":
        monkeypatch.setattr(parts, "FEW_BITS", 0)
        monkeypatch.setattr(translate, "WIDEST_RULE_AS_CLAUSES", 1)
        monkeypatch.setattr(translate, "MOST_RIVALS_IN_PAIRS", 2)
    if route == "top-down":
        monkeypatch.setattr(build, "FIRST_PIECE_NODES", 2)
        monkeypatch.setattr(build, "PIECE_GROWTH", 0)
        monkeypatch.setattr(build, "bottom_up", build.top_down)
    elif route == "listing":
        monkeypatch.setattr(build, "bottom_up", build.by_listing)
    elif route == "cubes":
        monkeypatch.setattr(parts, "one_diagram", late(parts.one_diagram))
        monkeypatch.setattr(cubes, "CUBE_NODES", 5)
        monkeypatch.setattr(cubes, "CUBE_NODES_PER_VARIABLE", 0)


def random_colouring(seed):
    """2 to 5 colours, on graphs dense enough for the boxes to be few."""
    rng = random.Random(seed)
    colors = rng.randint(2, 5)
    n = rng.randint(2, {2: 8, 3: 7, 4: 5, 5: 3}[colors])
    density = rng.uniform(0.1 * colors + 0.1, 0.2 * colors)
    return Problem.from_graph(nx.gnp_random_graph(n, density, seed=seed), colors)


def random_projection(seed):
    rng = random.Random(seed)
    problem = rng.choice([samples.random_cnf, samples.random_csp, random_colouring])(seed)
    return replace(problem, shown=tuple(v for v in range(problem.variables) if rng.random() < 0.7))


def random_with_holes(seed):
    """Loose not-all-equal constraints, whose clusters often have holes."""
    rng = random.Random(seed)
    n = rng.randint(4, 7)
    scopes = [rng.sample(range(1, n + 1), rng.randint(3, 4)) for _ in range(rng.randint(1, n))]
    clauses = [[rng.choice([-1, 1]) * v for v in scope] for scope in scopes]
    return Problem.from_cnf(clauses + [[-lit for lit in clause] for clause in clauses], n)


FAMILIES = {
    "holes": random_with_holes,
    "cnf": samples.random_cnf,
    "colouring": random_colouring,
    "csp": samples.random_csp,
    "projected": random_projection,
}
