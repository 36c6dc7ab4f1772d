"""The formula that a certificate starts from. The checker makes it from the problem itself."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from clustercount.checker.boxes import Formula, bar, require
from clustercount.problem import Problem, Xor


def encode(problem: Problem, solutions: bool) -> Formula:
    """A formula with the problem's clusters and Z(-1) or, on request, one whose Z is its solutions.

    For the latter every variable is barred, so that the boxes inside are the points inside.
    """
    require(problem.shown is None, "no certificate covers a projection")
    is_cnf = problem.is_cnf_with_xors
    require(is_cnf or problem.is_list_colouring, "a certificate covers only a CNF or a graph")
    clauses, variables = from_cnf(problem) if is_cnf else from_graph(problem, solutions)
    # A tautology of the input forbids nothing. Were it kept, it would forbid a flip.
    formula = {each for each in map(frozenset, clauses) if not any(-lit in each for lit in each)}
    return formula | {bar(v) for v in range(1, variables + 1)} if solutions else formula


def from_cnf(problem: Problem) -> tuple[list[list[int]], int]:
    """A long XOR is cut: a new variable stands for the sum of its last three.

    No variable of an XOR can flip, and the new one is a function of such variables. So points and
    their flips correspond one to one.
    """
    clauses, variables = list(problem.clauses), problem.variables
    for xor in problem.constraints:
        assert isinstance(xor, Xor)
        scope = sorted(v + 1 for v in xor.scope)
        while len(scope) > 4:
            variables += 1
            clauses += parity_clauses([*scope[-3:], variables], 0)
            scope[-3:] = [variables]
        clauses += parity_clauses(scope, xor.parity)
    return clauses, variables


def parity_clauses(scope: Sequence[int], parity: int) -> Iterator[list[int]]:
    for values in product((0, 1), repeat=len(scope)):
        if sum(values) % 2 != parity:
            yield [-v if value else v for v, value in zip(scope, values, strict=True)]


def from_graph(problem: Problem, solutions: bool) -> tuple[list[list[int]], int]:
    """A variable says that a vertex *may* take a colour, so a point is a set of colourings.

    Those colourings lie in one cluster, a flip keeps one of them, and recolouring a vertex is two
    flips: the clusters correspond. For a vertex, the boxes whose 1s and stars make up a set B of
    colours have signs that sum to (-1)^(|B| - 1), which is the sign that Z(-1) gives to B.
    """
    q = len(problem.domains[0])
    may = [[q * vertex + c + 1 for c in range(q)] for vertex in range(problem.variables)]
    clauses = list(may)
    clauses += [[-may[u][c], -may[v][c]] for u, v in problem.edges.tolist() for c in range(q)]
    for unary in problem.constraints:
        clauses += [[-may[unary.scope[0]][c]] for c in range(q) if not unary.allows([c])]
    if solutions:
        clauses += [[-a, -b] for colours in may for a, b in combinations(colours, 2)]
    return clauses, q * problem.variables
