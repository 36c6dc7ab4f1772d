"""Where a solver or a sampler lands."""

from dataclasses import replace

from clustercount.api.questions.asking import Given, answer_here, ask, problem_from
from clustercount.api.questions.solution import Solutions, solutions_from
from clustercount.exact.plan import Counting
from clustercount.problem import Problem
from clustercount.queries.locate import Locate
from clustercount.results.events import Emit, ignore
from clustercount.results.visits import Visits
from clustercount.runs import Budget, Limits


def locate(
    problem: Given,
    solutions: Solutions,
    *,
    engine: str = "auto",
    check: bool = False,
    timeout: float | None = None,
    memory: int | str | None = None,
    cores: int | None = None,
    seed: int = 0,
) -> Visits:
    """Each cluster's hits beside its size, and a test of them against uniform sampling.

    `solutions` is a file, or a list of {name: value} or of lists of literals. One that is no
    solution is an `InputError`. `seed` seeds the simulations from which the p-value is estimated.

    >>> import clustercount as cc
    >>> problem = cc.Problem.from_cnf([[1, 2], [-1, -2], [1, 3]])
    >>> found = cc.locate(problem, [[1, -2, 3], *[{1: 0, 2: 1, 3: 1}] * 19])
    >>> found.visits, found.p_value
    ((Visit(rank=1, size=2, hits=1), Visit(rank=2, size=1, hits=19)), 0.0001)
    """
    counting = Counting(engine=engine, check=check, cores=cores, seed=seed)
    budget = Budget(Limits(timeout, memory))
    problem = problem_from(problem, budget, counting)
    question = Locate(solutions_from(problem, solutions, budget), seed)
    return replace(ask(question, problem, counting, budget), file=problem.source)


def locate_here(
    problem: Problem, solutions: Solutions, counting: Counting, emit: Emit = ignore
) -> Visits:
    """`locate` in this process, on one core and under no limit: for a job that is in a worker.

    A problem with an objective must be given as its level set. Of `counting`, the engine and the
    seed apply. It raises `InputError` if there is no solution in `solutions`, or one is none.
    """
    question = Locate(solutions_from(problem, solutions, None), counting.seed)
    return answer_here(question, problem, counting, emit)
