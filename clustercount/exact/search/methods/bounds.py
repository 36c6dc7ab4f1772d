"""Proved bounds on the clusters of a component, which improve while they are given time."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from clustercount._native.cubes import Lister, order_of, relaxed, restricted, support_of, undefined
from clustercount._native.search import Formula, Meter
from clustercount.exact.compiled import product
from clustercount.exact.search import tuning
from clustercount.exact.search.goal import FIGURES, Goal
from clustercount.exact.search.method import NO_NEWS, NO_SOLUTION, Findings, Method, Solved
from clustercount.exact.search.methods.cores import cadical
from clustercount.exact.search.methods.search import ACTIVITY, SATURATE, likeliest, run, simplest_of
from clustercount.exact.search.reduce.simplifier import without_pure_literals
from clustercount.exact.search.subproblems import Component, Csp
from clustercount.exact.search.task import Task


def count_briefly(formula: Formula, steps: float, task: Task) -> Solved:
    """By one search. If the gluing runs out of steps there are bounds, and else nothing."""
    component = Component(formula, budget=0)
    is_small = formula.variables <= tuning.MOST_VARIABLES_WITHOUT_ORDER
    strategy = ACTIVITY if is_small else likeliest(component)
    goal = Goal.Z if component.all_barred else FIGURES
    task.spend(tuning.STEPS_IN_PYTHON)
    with task.limited(steps) as brief:
        brief.memory = task.settings.memory // tuning.MEMORY_PER_BOUNDS
        with suppress(MemoryError):
            for news in run(strategy, component, goal, brief):
                component.learn(news)
                if not component.missing(FIGURES):
                    break
    return component.known


def first_steps(formula: Formula) -> int:
    return tuning.FIRST_STEPS_FOR_A_BOUND + tuning.STEPS_TO_SET_UP_A_LITERAL * formula.literals


def by_relaxing(component: Component, goal: Goal, task: Task) -> Findings:
    """Shrinks a support, and counts relaxations with ever larger blocks (`cpp/bounds/`)."""
    yield Solved(at_most=1 << component.variables)
    formula = simplest_of(component).formula
    steps, size = tuning.FIRST_STEPS_FOR_A_BOUND, tuning.FIRST_BLOCK
    for support in ever_smaller_supports(formula, task):
        yield Solved(at_most=1 << len(support))
        at_most, _ = most_in_blocks(formula, support, size, steps, task)
        yield Solved(at_most=at_most)
    while size < len(support):
        at_most, is_counted = most_in_blocks(formula, support, size, steps, task)
        yield Solved(at_most=at_most)
        if is_counted:
            size = int(size * tuning.BLOCK_GROWTH)
        else:
            steps *= 2


def ever_smaller_supports(formula: Formula, task: Task) -> Iterator[list[int]]:
    needed: list[int] = []
    untested = support_of(formula, task)
    yield untested
    batch, room = tuning.DEFINABILITY_TESTS, task.settings.memory // tuning.MEMORY_PER_BOUNDS
    while untested and tuning.BYTES_TO_TEST_A_LITERAL * formula.literals < room:
        tested, untested = untested[:batch], untested[batch:]
        needed += undefined(formula, tested, needed + untested, task)
        yield needed + untested


def most_in_blocks(
    formula: Formula, support: list[int], size: int, steps: int, task: Task
) -> tuple[int, bool]:
    """The bound, and whether each block was counted within the steps."""
    task.spend(tuning.STEPS_TO_SET_UP_A_LITERAL * formula.literals)
    blocks = without_pure_literals(relaxed(formula, support, size, task)).components()
    is_in_support = np.isin(np.arange(formula.variables), support)
    factors, is_counted = [], True
    for block in blocks:
        settings = 1 << int(is_in_support[block.origins()].sum())
        high = count_briefly(block, steps + first_steps(block), task).high
        factors.append(settings if high is None else min(settings, high))
        is_counted &= high is not None
    return product(factors), is_counted


def by_listing_clusters(component: Component, goal: Goal, task: Task) -> Findings:
    """Each solution lies outside the cores of the earlier ones (see cpp/bounds/lister.hpp)."""
    lister = Lister(component.formula, task)
    while not lister.exhausted and lister.clusters < tuning.MOST_LISTED_CLUSTERS:
        before = lister.clusters
        lister.advance(tuning.LISTING_STEPS)
        has_news = lister.clusters > before
        yield Solved(at_least=lister.clusters, witness=lister.witness()) if has_news else NO_NEWS
        known = component.known
        if not lister.clusters and known.witness is not None:
            lister.steer(known.witness.tolist())
        elif known.low > tuning.MOST_LISTED_CLUSTERS:
            return
    if not lister.clusters:
        yield NO_SOLUTION


def around_a_solution(component: Component, goal: Goal, task: Task) -> Findings:
    """Fixes ever fewer barred variables as in the solution, and counts what is left.

    No cluster crosses a barred variable, so the clusters of such a cube are the formula's own.
    """
    yield NO_NEWS
    formula, solution = component.formula, component.known.witness
    assert solution is not None
    order = np.array(order_of(formula, SATURATE, task), np.int64)
    barred = order[formula.bars()[order] == 1]
    literals = (2 * barred + 1 - solution[barred]).tolist()
    steps, fixed, stride = first_steps(formula), len(literals), max(len(literals) // 4, 1)
    while fixed:
        cube = literals[: max(fixed - stride, 0)]
        task.spend(tuning.STEPS_TO_SET_UP_A_LITERAL * formula.literals)
        rest = without_pure_literals(restricted(formula, cube)).components()
        counts = [count_briefly(each, steps, task) for each in rest]
        yield Solved(at_least=product(max(each.low, 1) for each in counts))
        if all(each.z is not None for each in counts):
            fixed = len(cube)
            stride = max(min(2 * stride, fixed // 2), 1)
        else:
            steps += steps // (1 if stride == 1 else 4)
            stride = max(stride // 2, 1)


def by_first_solution(csp: Csp, goal: Goal, task: Task) -> Findings:
    """A count that is about to stop with no solution gives its last seconds to CaDiCaL.

    Pauses and even the order of literals sway a solver. So it gets the clauses as written, in one
    call, and finds what it would find alone.
    """
    while not csp.known.low and task.root.seconds_to_last_call() >= 0:
        if not task.is_racing():
            return
        task.stand_back(tuning.TURN)
    if not csp.known.low:
        with cadical(csp.problem.clauses, Meter()) as solver:
            solver.conf_budget(tuning.CONFLICTS_AT_THE_LAST_CALL)
            verdict = solver.solve_limited()
        yield {None: NO_NEWS, True: Solved(at_least=1), False: NO_SOLUTION}[verdict]


def is_worth_a_race(csp: Csp, missing: Goal, task: Task) -> bool:
    problem = csp.problem
    is_large = problem.variables + len(problem.clauses.literals) > tuning.MOST_LITERALS_FOR_CADICAL
    return problem.is_cnf and problem.variables >= task.settings.least_to_race and not is_large


FIRST_SOLUTION = Method(
    "bounds: solving", Csp, Goal.LOWER_BOUND, by_first_solution, is_worth_a_race
)
BOUNDING = (
    Method("bounds: relaxing", Component, Goal.UPPER_BOUND, by_relaxing),
    Method("bounds: listing", Component, Goal.LOWER_BOUND, by_listing_clusters),
    Method(
        "bounds: cubes",
        Component,
        Goal.LOWER_BOUND,
        around_a_solution,
        lambda component, *_: component.known.witness is not None and component.barred > 0,
    ),
)
