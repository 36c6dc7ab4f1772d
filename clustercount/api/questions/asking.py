"""Putting a question to the engines: in a worker, under limits, and on request with a check."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any, TypeVar

from clustercount.api.count import equipped, packed_level_set
from clustercount.api.load import Packed, load_one
from clustercount.errors import Mismatch
from clustercount.exact import engines, plan
from clustercount.exact.plan import Attempt, Counting, Traits
from clustercount.problem import Problem
from clustercount.problem.model import LevelSet
from clustercount.queries.question import Question
from clustercount.results.events import Activity, Emit, ignore
from clustercount.runs import Budget, Job, Limits, finished
from clustercount.runs.machine import usable_cores

Given = Problem | str | os.PathLike[str] | IO[Any]
Answer = TypeVar("Answer")


def as_given(given: Given, budget: Budget) -> Problem:
    return given if isinstance(given, Problem) else load_one(given, {}, budget).unpack()


def problem_from(given: Given, budget: Budget, counting: Counting | None = None) -> Problem:
    """The problem or, if it has an objective, its level set."""
    problem = as_given(given, budget)
    if problem.objective is None:
        return problem
    plain = packed_level_set(Packed.of(problem.plain()), counting or Counting(), budget).unpack()
    names = {
        name: getattr(problem, name) for name in ("names", "domains", "labels", "value_labels")
    }
    return replace(plain, **names, level_set=LevelSet(problem, plain.optimum))


def level_set(
    problem: Given,
    within: Any = None,
    *,
    timeout: float | None = None,
    memory: int | str | None = None,
    cores: int | None = None,
) -> Problem:
    """The best solutions of a problem with an objective, as a problem that knows its `optimum`.

    Every function does this by itself. For several questions, it saves time to do it once.

    >>> import clustercount as cc
    >>> model = cc.Model()
    >>> model.minimize(model.variables("xy", [1, 2, 3]))
    >>> near = cc.level_set(model.problem(), within=1)
    >>> int(near.optimum), cc.count(near, solutions=True).solutions
    (2, 3)
    """
    budget = Budget(Limits(timeout, memory))
    given = as_given(problem, budget)
    widened = given.within(given.margin or 0 if within is None else within)
    return problem_from(widened, budget, Counting(cores=cores))


def attempts_for(
    question: Question[Any], problem: Problem, counting: Counting, budget: Budget
) -> list[Attempt]:
    cores = counting.cores or usable_cores()
    planned = plan.attempts_to_answer(Traits.of(problem), counting, cores, question.need)
    return [equipped(attempt, counting, budget.left().memory) for attempt in planned]


def answer_job(
    emit: Emit, attempts: Sequence[Attempt], problem: Problem, question: Question[Answer]
) -> tuple[Attempt, Answer]:
    return engines.compile_with(emit, attempts, problem, question.answer)


def answer_here(
    question: Question[Answer],
    problem: Problem,
    counting: Counting,
    emit: Emit = ignore,
    memory: int | None = None,
) -> Answer:
    """In this process, on one core and under no time limit: for work that is in a worker."""
    planned = plan.attempts_to_answer(Traits.of(problem), counting, 1, question.need)
    attempts = [replace(attempt, seed=counting.seed, memory=memory) for attempt in planned]
    return answer_job(emit, attempts, problem.plain(), question)[1]


def confirm_job(
    emit: Emit, attempt: Attempt, problem: Problem, question: Question[Answer], answer: Answer
) -> bool:
    emit(Activity(f"checking with the {attempt.engine} engine"))
    _, confirmed = engines.compile_with(
        emit, [attempt], problem, lambda compiler: question.confirms(compiler, answer)
    )
    return confirmed


def check(
    question: Question[Answer], answer: Answer, by: Attempt, problem: Problem, budget: Budget
) -> None:
    """Have the other engine confirm an answer, or raise."""
    other = plan.second_opinion(by, problem.moves is not None)
    job = Job.of(confirm_job, other, problem.plain(), question, answer)
    if not finished(job, budget.left()):
        raise Mismatch


def ask(question: Question[Answer], problem: Problem, counting: Counting, budget: Budget) -> Answer:
    attempts = attempts_for(question, problem, counting, budget)
    by, answer = finished(Job.of(answer_job, attempts, problem.plain(), question), budget.left())
    if counting.check:
        check(question, answer, by, problem, budget)
    return answer
