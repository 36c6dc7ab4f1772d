"""What every question has: an answer from one engine, and a way for the other to confirm it."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from clustercount.exact.compiled import Compiler, Point
from clustercount.exact.plan import Need
from clustercount.problem import Problem
from clustercount.queries.paths.oracle import extends

Answer = TypeVar("Answer")


class Question(ABC, Generic[Answer]):
    @property
    def need(self) -> Need | None:
        return None

    @abstractmethod
    def answer(self, compiler: Compiler) -> Answer: ...

    def confirms(self, compiler: Compiler, answer: Answer) -> bool:
        """Does this engine bear out the other's answer? By default, there is only one right one."""
        return self.answer(compiler) == answer


def is_solution(compiler: Compiler, point: Point) -> bool:
    problem: Problem = compiler.problem
    if problem.shown is None:
        return problem.violation(point.tolist()) is None
    return extends(problem, point)
