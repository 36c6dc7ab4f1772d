"""What a worker does for `verify`: judge cases, and shrink a counterexample."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clustercount.api.count import without_theorems
from clustercount.errors import InputError
from clustercount.exact.plan import Attempt, Engine, figure_of
from clustercount.problem import Problem
from clustercount.results.events import Activity, Emit, Event, Figure
from clustercount.studies.families import Drawn
from clustercount.studies.usercode import UserFunction
from clustercount.studies.verification import cases
from clustercount.studies.verification.condition import meets_colouring_condition
from clustercount.studies.verification.shrink import shrink, size

Case = Drawn | tuple[int, cases.Formula]


@dataclass(frozen=True)
class Shrunk(Event):
    problem: Problem


def sides(problem: Problem) -> dict[str, int]:
    """The clusters by one engine and Z(-1) by the other, neither leaning on a theorem."""
    engines = {Figure.CLUSTERS: Engine.BDD, Figure.Z_MINUS_ONE: Engine.SEARCH}
    return {
        figure.value: figure_of(problem, figure, Attempt(engine, theorems=False))
        for figure, engine in engines.items()
    }


@dataclass(frozen=True)
class Claim:
    """That Z(-1) is the number of clusters on "2sat", "3col" or "3sat"; or a user's claim."""

    name: str
    function: UserFunction | None = None
    seed: int = 0

    def problem(self, case: Case) -> Problem:
        if not isinstance(case, Drawn):
            n, rows = case
            return cases.colouring(n, rows) if self.name == "3col" else Problem.from_cnf(rows, n)
        if self.function or case.m is None or self.name == "3sat":
            return case.problem()
        draw = cases.random_two_sat if self.name == "2sat" else cases.random_graph_with_triangles
        return draw(case.n, case.m, case.seed)

    def judge(self, problem: Problem) -> str:
        """One of "fails", "holds", "vacuous" (it holds as 0 = 0) and "outside" the hypothesis."""
        if self.function:
            with without_theorems():
                verdict = self.function.call(self.seed, problem)
            if not isinstance(verdict, bool | np.bool_):
                raise InputError(f"{self.name} must return a bool, not {type(verdict).__name__}")
            return "holds" if verdict else "fails"
        if self.name == "3col" and not meets_colouring_condition(problem):
            return "outside"
        figures = sides(problem)
        if figures["clusters"] != figures["z_minus_one"]:
            return "fails"
        return "holds" if figures["clusters"] else "vacuous"


def list_job(emit: Emit, claim: Claim, n: int) -> list[cases.Formula]:
    emit(Activity("listing the cases"))
    found = cases.graphs(n) if claim.name == "3col" else cases.solution_sets(n, int(claim.name[0]))
    emit(Activity(""))
    return found


def judge_job(emit: Emit, claim: Claim, batch: list[Case]) -> tuple[Counter[str], Problem | None]:
    """How many cases got each verdict, and the smallest that fails."""
    judged = [(claim.judge(problem), problem) for problem in map(claim.problem, batch)]
    failing = (problem for verdict, problem in judged if verdict == "fails")
    return Counter(verdict for verdict, _ in judged), min(failing, key=size, default=None)


def shrink_job(emit: Emit, claim: Claim, problem: Problem) -> None:
    def refutes(candidate: Problem) -> bool:
        try:
            return claim.judge(candidate) == "fails"
        except Exception:  # a user's claim need not cope with what its family never draws
            if claim.function is None:
                raise
            return False

    emit(Activity("shrinking a counterexample"))
    for smaller in shrink(problem, refutes):
        emit(Shrunk(smaller))


def sides_job(emit: Emit, problem: Problem) -> dict[str, int]:
    return sides(problem)
