"""Random instances, and the text of a problem."""

from collections.abc import Iterator

from clustercount.errors import InputError
from clustercount.formats import cnf, opb
from clustercount.formats.graphs import col
from clustercount.problem import Problem, generators

_FORMULAS = {
    "ksat": generators.ksat,
    "xorsat": generators.xorsat,
    "naesat": generators.naesat,
    "one-in-k": generators.one_in_k,
}
_GRAPHS = {"graph": generators.graph, "regular": generators.regular}


def generate(
    family: str,
    n: int,
    m: int,
    *,
    k: int = 3,
    colors: int = 3,
    seed: int = 0,
    planted: bool = False,
) -> Problem:
    """A random instance of a family.

    "ksat", "xorsat", "naesat" and "one-in-k" are formulas of width k. "graph" and "regular" are
    graphs to colour with `colors`. A "perceptron" has a sum for each of its m patterns.

    It has n variables and m constraints. A planted instance is sure to have a solution.

    >>> generate("ksat", 90, 360, seed=1)
    <Problem: 90 variables, 360 constraints>
    """
    if family in _FORMULAS:
        return _FORMULAS[family](n, m, k, seed, planted)
    if family in _GRAPHS:
        return _GRAPHS[family](n, m, colors, seed, planted)
    if family == "perceptron":
        return generators.perceptron(n, m, seed, planted)
    known = ", ".join([*_FORMULAS, *_GRAPHS, "perceptron"])
    raise InputError(f"unknown family {family!r}: expected one of {known}")


def to_opb(problem: Problem) -> str:
    """Clauses and sums on Booleans as OPB text, the variables numbered by position."""
    return "".join(opb.write(problem))


def to_dimacs(problem: Problem) -> str:
    """A formula or a graph as DIMACS text, its variables numbered by position.

    A graph's text does not hold the number of colours.
    """
    return "".join(dimacs_pieces(problem))


def dimacs_pieces(problem: Problem) -> Iterator[str]:
    is_formula = problem.is_cnf and 0 in next(iter(problem.domains), (0,))
    if problem.is_graph and problem.shown is None and not is_formula:
        return col.write(problem)
    return cnf.write(problem)
