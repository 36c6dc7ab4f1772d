"""Hold the default answer to a floor, on seeded small CSPs with domains of 2 to 5,000 values.

It may take three times as long as plain listing or the better engine, plus a second. All times are
CPU seconds on one core. The others run only where the default takes over that second.
"""

import argparse
import math
import random
from collections import Counter
from functools import partial

import networkx as nx
import numpy as np
from limited import limited

import clustercount as cc
from clustercount._native.search import Meter
from clustercount.exact.search.encoding.encode import encoding_of
from clustercount.exact.search.methods.cores import as_dimacs, cadical

FACTOR, SLACK = 3, 1
MOST_VALUES, MOST_TUPLES = 5000, 100_000
KINDS = ("allow", "forbid", "require", "factor", "all_different", "equation", "inequality")


def draw(seed: int) -> cc.Problem:
    rng, model = random.Random(seed), cc.Model()
    widest = MOST_VALUES ** rng.random()
    sizes = [max(round(widest ** rng.uniform(0.4, 1)), 2) for _ in range(rng.randint(2, 7))]
    for name, size in enumerate(sizes):
        model.variable(name, range(size))
    for _ in range(rng.randint(1, len(sizes) + 2)):
        scope = rng.sample(range(len(sizes)), rng.randint(2, min(len(sizes), 3)))
        constrain(model, rng.choice(KINDS), {name: sizes[name] for name in scope}, rng)
    return model.problem()


def constrain(model: cc.Model, kind: str, sizes: dict[int, int], rng: random.Random) -> None:
    def row() -> list[int]:
        return [rng.randrange(size) for size in sizes.values()]

    tuples, modulus = math.prod(sizes.values()), rng.choice([2, 3, 7, 50])
    weights = {name: rng.choice([-3, -1, 1, 1, 2]) for name in sizes}
    total = sum(weight * value for weight, value in zip(weights.values(), row(), strict=True))
    if kind == "all_different":
        model.all_different(sizes)
    elif kind in ("equation", "inequality"):
        model.linear(weights, "==" if kind == "equation" else "<=", total)
    elif kind == "require" and tuples <= MOST_TUPLES:
        model.require(sizes, lambda a, b, c=1: (a * b + c) % modulus == 1)
    elif kind == "factor" and tuples <= MOST_TUPLES:
        model.factor(sizes, lambda a, b, c=0: (a + b * c) % modulus)
    else:
        rows = [row() for _ in range(rng.randint(1, min(tuples, 3000)))]
        (model.forbid if kind == "forbid" else model.allow)(sizes, rows)


def by_listing(problem: cc.Problem, _: object) -> int:
    """CaDiCaL lists the solutions, and those that agree but for one variable are united."""
    encoding, graph = encoding_of(problem.plain(), True), nx.Graph()
    booleans, rng = np.arange(encoding.formula.variables) + 1, np.random.default_rng(0)
    with cadical(map(as_dimacs, encoding.formula.literal_lists()), Meter()) as solver:
        while solver.solve():
            model = np.isin(booleans, solver.get_model())
            solver.add_clause(np.where(model, -booleans, booleans).tolist())
            point = tuple(encoding.up(model[None].astype(np.uint8), rng)[0].tolist())
            graph.add_edges_from(
                (point, (*point[:v], None, *point[v + 1 :])) for v in range(len(point))
            )
    return nx.number_connected_components(graph)


# Each gives a figure that must not depend on the engine.
QUESTIONS = {
    "count": lambda problem, **settings: cc.count(problem, **settings).clusters,
    "clusters": lambda problem, **settings: cc.clusters(problem, **settings).clusters,
    "marginals": lambda problem, **settings: cc.marginals(problem, **settings).marginals,
    "connected": lambda problem, **settings: cc.connected(problem, **settings).connected,
    "sample": lambda problem, **settings: len(cc.sample(problem, 10, **settings)),
}


def by_engine(engine: str, question: str, problem: cc.Problem, _: object) -> object:
    return QUESTIONS[question](problem, engine=engine, cores=1)


def verdict_on(question: str, problem: cc.Problem, limit: float) -> str:
    ours = limited(partial(by_engine, "auto", question, problem), limit)
    if ours.has_failed:
        return "FAILED"
    allowed = ((ours.seconds or limit) - SLACK) / FACTOR
    others = {name: partial(by_engine, name, question) for name in ("search", "bdd")}
    for name, answer in ({"listing": by_listing} | others).items() if allowed > 0 else ():
        other = limited(partial(answer, problem), allowed)
        if other.has_failed:
            return f"FAILED: {name}"
        if other.seconds is not None:
            is_comparable = ours.seconds is not None and (name in others or question == "count")
            return "WRONG" if is_comparable and ours.value != other.value else f"BROKEN by {name}"
    return "unfinished by all" if ours.seconds is None else "held"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=300)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds for the default")
    parser.add_argument("--question", choices=QUESTIONS, default="count")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    for seed in range(options.first, options.first + options.seeds):
        problem = draw(seed)
        verdicts[verdict := verdict_on(options.question, problem, options.limit)] += 1
        if verdict != "held":
            print(f"seed {seed}, domains {problem.sizes.tolist()}: {verdict}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return int(any(verdict.startswith(("WRONG", "BROKEN", "FAILED")) for verdict in verdicts))
