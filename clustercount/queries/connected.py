"""Is there just one cluster?"""

from collections.abc import Sequence

from clustercount.exact.compiled import Compiler, Point
from clustercount.queries.question import Question, is_solution


class FindTwoApart(Question[Sequence[Point] | None]):
    """The answer is that of `Compiler.two_apart`."""

    def answer(self, compiler: Compiler) -> Sequence[Point] | None:
        return compiler.two_apart()

    def confirms(self, compiler: Compiler, answer: Sequence[Point] | None) -> bool:
        clusters = compiler.clusters()
        if clusters is None or answer is None:
            return clusters is None and answer is None
        if not answer:
            return clusters.count == 1
        solutions = all(is_solution(compiler, point) for point in answer)
        return solutions and clusters.locate(answer[0]) != clusters.locate(answer[1])
