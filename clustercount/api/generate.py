"""Random instances, and the DIMACS text of a problem."""

from collections.abc import Iterator

from clustercount.errors import InputError
from clustercount.formats import cnf
from clustercount.formats.graphs import col
from clustercount.problem import Problem, generators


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
    """A random "ksat" or "xorsat" formula of width k, or a "graph" to colour with `colors`.

    It has n variables and m constraints. A planted instance is sure to have a solution.

    >>> generate("ksat", 90, 360, seed=1)
    <Problem: 90 variables, 360 constraints>
    """
    if family == "ksat":
        return generators.ksat(n, m, k, seed, planted)
    if family == "xorsat":
        return generators.xorsat(n, m, k, seed, planted)
    if family == "graph":
        return generators.graph(n, m, colors, seed, planted)
    raise InputError(f"unknown family {family!r}: expected ksat, xorsat or graph")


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
