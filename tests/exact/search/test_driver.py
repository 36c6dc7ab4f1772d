"""What the one driver promises: a method serves all that it declares, and limits always hold."""

import ast
import random
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import clustercount as cc
from clustercount.exact.compiled import Stopped
from clustercount.exact.levels import find
from clustercount.exact.search import tuning
from clustercount.exact.search.answers.compiler import SearchCompiler
from clustercount.exact.search.goal import Goal
from clustercount.exact.search.method import Method, Role, Solved
from clustercount.exact.search.subproblems import Component
from clustercount.exact.search.table import METHODS
from clustercount.exact.search.task import Task
from clustercount.queries.marginals import FindMarginals
from clustercount.results.events import ignore
from tests import brute, samples
from tests.exact.search import mixes, numbering
from tests.processes import ROOT


def test_the_manuals_new_method_serves_every_question_that_it_declares():
    """It is the only method for components here, so all these answers are its own."""
    page, names = (ROOT / "docs/development.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"## A new method.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    new = replace(names["EVERY_POINT"], applies=lambda each, *_: each.all_barred)
    methods = [each for each in METHODS if each.takes is not Component]
    settings = replace(mixes.DEFAULT, methods=[*methods, new], off=mixes.only())
    for problem in map(samples.random_cnf, range(40)):
        solutions, compiler = brute.solutions(problem), mixes.compiler(problem, settings)
        assert mixes.figures(problem, settings, ["solutions"]) == {"solutions": len(solutions)}
        numbering.check_partition(compiler.solutions(), [{s} for s in solutions], random.Random(0))
        question = FindMarginals("solutions")
        assert question.answer(compiler) == question.answer(mixes.compiler(problem))


@pytest.mark.parametrize(
    "question",
    [
        *("clusters", "solutions", "circuit", "flat", "retracts"),
        *("solution_tallies", "z_tallies", "cluster_tallies"),
        ("shapes", True),
        ("two_apart", ignore),
    ],
    ids=lambda each: each if isinstance(each, str) else each[0],
)
def test_every_question_ends_at_the_limit(question):
    name, *arguments = [question] if isinstance(question, str) else question
    task = Task(mixes.DEFAULT, limit=100_000_000)
    with pytest.raises(Stopped):
        getattr(SearchCompiler(cc.generate("ksat", 200, 700).plain(), task), name)(*arguments)
    assert task.steps < task.limit + tuning.MOST_SHARE * tuning.TURN


def test_one_slow_figure_of_a_factor_does_not_hold_back_the_other():
    def z_and_then_nothing(component, goal, task):
        yield Solved(z=component.variables)
        while True:
            task.spend(tuning.TURN)

    def stop_at_z(event):
        if getattr(event, "figure", None) == "z_minus_one":
            raise Stopped(event.value)

    stalling = Method("stalling", Component, Goal.CLUSTERS | Goal.Z, z_and_then_nothing)
    methods = [each for each in METHODS if each.takes is not Component] + [stalling]
    rings = [[s * v for v in scope] for scope in ([1, 2, 3], [4, 5, 6, 7]) for s in (1, -1)]
    settings = replace(mixes.DEFAULT, methods=methods, off=mixes.only(), emit=stop_at_z)
    with pytest.raises(Stopped) as stopped:
        mixes.count(settings, cc.Problem.from_cnf(rings), [mixes.Figure(f) for f in mixes.FIGURES])
    assert stopped.value.by == 3 * 4


@pytest.mark.parametrize(
    "problem",
    [
        cc.generate("ksat", 90, 350, seed=3),
        cc.Problem.from_graph(nx.gnm_random_graph(100, 200, seed=1)),
        cc.generate("ksat", 50, 190, seed=0, planted=True).hiding("1-12"),
    ],
    ids=["formula", "graph", "projection"],
)
def test_one_seed_gives_the_same_samples_and_steps_on_any_number_of_cores(problem):
    found = set()
    for cores in (1, 2, 5):
        compiler = mixes.compiler(problem.plain(), replace(mixes.DEFAULT, cores=cores))
        drawn = [
            each.sample(20, random.Random(1))
            for each in (compiler.solutions(), compiler.clusters())
        ]
        found.add((np.array(drawn).tobytes(), compiler.task.steps))
    [(_, steps)] = found
    assert steps > tuning.TURN, "a race must have had something to decide"


def test_every_tunable_stands_in_the_table_and_is_used():
    facts = {"NO_LIMIT", "NO_PLACE", "TRUE", "VERSION", "WIDEST_XOR", "WORD_BITS", "FEWEST_PIECES"}
    facts |= {"BITS_OF_A_STATE"}
    table = Path(tuning.__file__)
    paths = [*table.parent.rglob("*.py"), *Path(find.__file__).parent.glob("*.py")]
    sources = [path.read_text() for path in paths if path != table]
    numbers = {
        target.id
        for source in sources
        for node in ast.parse(source).body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant | ast.BinOp)
        if isinstance(getattr(node.value, "left", node.value), ast.Constant)
        if not isinstance(getattr(node.value, "value", 0), str)
        for target in node.targets
    }
    assert numbers <= facts
    names = [name for name in vars(tuning) if name.isupper()]
    assert [name for name in names if not any(f"tuning.{name}" in each for each in sources)] == []
    racers = {each.name for each in (*METHODS, *find.METHODS) if each.role is not Role.QUICK}
    assert tuning.SHARES.keys() - racers == {"favourite", "cubes", "bounds: later factors"}
