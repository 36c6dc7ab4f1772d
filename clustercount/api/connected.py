"""Whether a problem has just one cluster."""

from clustercount.api.asking import Given, ask, problem_from
from clustercount.api.naming import named
from clustercount.exact.plan import Counting
from clustercount.queries.connected import FindTwoApart
from clustercount.results.paths import Connectivity
from clustercount.runs import Budget, Limits


def connected(
    problem: Given,
    *,
    engine: str = "auto",
    check: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    cores: int | None = None,
    seed: int = 0,
) -> Connectivity:
    """Can every solution reach every other by single changes? This stops as soon as it knows.

    >>> import clustercount as cc
    >>> cc.connected(cc.Problem.from_cnf([[1, 2]])).connected
    True
    >>> {1: 0, 2: 1} in cc.connected(cc.Problem.from_cnf([[1, 2], [-1, -2]])).witnesses
    True
    """
    counting = Counting(engine=engine, check=check, cores=cores, seed=seed)
    budget = Budget(Limits(timeout, memory))
    problem = problem_from(problem, budget)
    apart = ask(FindTwoApart(), problem, counting, budget)
    if not apart:
        return Connectivity(None if apart is None else True, None, budget.seconds)
    return Connectivity(False, tuple(named(problem, point) for point in apart), budget.seconds)
