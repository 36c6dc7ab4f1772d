"""The portfolio is decided by counted steps, so the number of cores changes nothing."""

import random
import time

import pytest

from clustercount._native.search import Database, Meter, search
from clustercount.exact.search.encoding.encode import encode
from clustercount.exact.search.portfolio.scheduler import Scheduler
from clustercount.exact.search.portfolio.strategies import ACTIVITY, STRATEGIES
from clustercount.exact.search.statistics import Recorder
from clustercount.problem.generators import xorsat

(FORMULA,) = Database(encode(xorsat(24, 16, seed=1, planted=True), exact=True)).components()[-1:]


def work(meter):
    search(FORMULA, ACTIVITY, False, 1 << 28, meter)


def order_of_events(cores, jitter):
    """Three tasks note each piece of work that they finish. One adds a fourth, and sets an end."""
    scheduler, events, once = Scheduler(cores, 100, Recorder()), [], Meter()
    work(once)

    def add(name, pieces_per_turn, first_round=0):
        def run(task):
            for piece in range(12):
                time.sleep(jitter.random() / 500)
                work(task)
                task.synchronize()
                events.append(name)
                if (name, piece) == ("b", 3):
                    add("d", 3, task.round)
                    scheduler.stop(after_round=task.round + 2)

        scheduler.add(run, lambda _: pieces_per_turn * once.steps / 1e7, first_round)

    for name, pieces_per_turn in zip("abc", (1, 2, 0.5), strict=True):
        add(name, pieces_per_turn)
    list(scheduler.run())
    return "".join(events)


def test_tasks_meet_in_the_same_order_on_any_number_of_cores():
    orders = {order_of_events(cores, random.Random(cores)) for cores in (1, 2, 3, 8)}
    assert len(orders) == 1
    (order,) = orders
    assert 12 > order.count("b") > order.count("a") > order.count("c") > 0
    assert "d" in order


def test_a_failure_in_a_task_ends_the_others():
    def forever(task):
        while True:
            work(task)
            task.synchronize()

    scheduler = Scheduler(2, 100, Recorder())
    scheduler.add(forever, lambda _: 1)
    scheduler.add(lambda _: 1 / 0, lambda _: 1)
    with pytest.raises(ZeroDivisionError):
        list(scheduler.run())


@pytest.mark.parametrize("strategy", STRATEGIES, ids=lambda each: each.name)
def test_a_search_takes_the_same_steps_each_time(strategy):
    meters = Meter(), Meter()
    for meter in meters:
        search(FORMULA, strategy, True, 1 << 28, meter)
    assert meters[0].steps == meters[1].steps > 0
