"""A path of single changes between two solutions."""

from dataclasses import dataclass

from clustercount.exact.compiled import Compiler, Point, Step
from clustercount.exact.plan import Engine
from clustercount.queries.question import Question, is_solution


@dataclass(frozen=True)
class FindPath(Question[list[Step] | None]):
    start: Point
    goal: Point
    shortest: bool
    only_engine = Engine.BDD

    def answer(self, compiler: Compiler) -> list[Step] | None:
        return compiler.path(self.start, self.goal, self.shortest)

    def confirms(self, compiler: Compiler, answer: list[Step] | None) -> bool:
        own = self.answer(compiler)
        if own is None or answer is None:
            return own is None and answer is None
        return len(own) == len(answer) or not self.shortest


@dataclass(frozen=True)
class IsSolution(Question[bool]):
    point: Point

    def answer(self, compiler: Compiler) -> bool:
        return is_solution(compiler, self.point)
