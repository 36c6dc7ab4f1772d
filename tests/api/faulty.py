"""A question that the search engine answers wrongly."""

from dataclasses import dataclass

from clustercount.problem import Problem
from clustercount.queries.question import Question


@dataclass(frozen=True)
class Faulty(Question):
    question: Question

    def answer(self, compiler):
        problem = compiler.problem
        looser = Problem.from_cnf(list(problem.clauses)[1:], problem.variables)
        return self.question.answer(compiler.on(looser))

    def confirms(self, compiler, answer):
        return self.question.confirms(compiler, answer)
