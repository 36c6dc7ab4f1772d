import operator
import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import clustercount as cc
from clustercount.problem.diagrams import diagram_of
from tests.formats.texts import values

RELATIONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}


def post_random_constraint(rng, model, names):
    """Post a constraint whose scope may repeat a name, and return its scope and its meaning."""
    scope = rng.choices(names, k=rng.randint(1, 4))
    kind = rng.choice(["allow", "forbid", "require", "all_different", "linear"])
    if kind == "require":
        model.require(scope, lambda *row: hash(row) % 5)
        return scope, lambda row: hash(row) % 5
    if kind == "all_different":
        free = rng.sample(range(3), rng.randint(0, 2))
        model.all_different(scope, excepted=free)
        return scope, lambda row: all(a != b or a in free for a, b in combinations(row, 2))
    if kind == "linear":
        weights = {name: Fraction(rng.randint(-4, 4), 2) for name in scope}
        relation, bound = rng.choice(list(RELATIONS)), rng.randint(-2, 4)
        model.linear(weights, relation, bound)
        compare = getattr(operator, RELATIONS[relation])
        return weights, lambda row: compare(sum(map(operator.mul, row, weights.values())), bound)
    rows = [rng.choices([0, 1, 2, 3, ..., ...], k=len(scope)) for _ in range(rng.randint(0, 6))]
    getattr(model, kind)(scope, rows)

    def listed(row):
        return any(all(a in (b, ...) for a, b in zip(each, row, strict=True)) for each in rows)

    return scope, lambda row: listed(row) == (kind == "allow")


def test_random_models_against_their_meaning():
    for seed in range(400):
        rng, model = random.Random(seed), cc.Model()
        domains = {name: rng.sample(range(4), rng.randint(1, 4)) for name in "abcd"}
        names = [model.variable(name, domain) for name, domain in domains.items()]
        posted = [post_random_constraint(rng, model, names) for _ in range(rng.randint(1, 2))]
        assert values(model.problem()) == {
            point
            for point in product(*domains.values())
            if all(holds(tuple(point[names.index(n)] for n in scope)) for scope, holds in posted)
        }, seed


def test_any_hashable_names_and_values():
    model = cc.Model()
    cells = model.variables([(0, 0), None], [None, ("a", 1), frozenset(), None])
    model.all_different(cells)
    model.forbid(cells, [(None, ...)])
    model.require(cells, lambda a, b: not isinstance(b, tuple))
    assert values(model.problem()) == {
        (("a", 1), None),
        (("a", 1), frozenset()),
        (frozenset(), None),
    }


def test_a_set_of_values_has_a_fixed_order():
    model = cc.Model()
    model.variable("x", {"b", 10, "a", 9})
    assert model.problem().domains == ((9, 10, "a", "b"),)


def test_decimals_add_exactly():
    model = cc.Model()
    model.linear(dict(zip(model.variables("xy", np.arange(2)), [0.1, 0.2], strict=True)), "==", 0.3)
    assert values(model.problem()) == {(1, 1)}


def test_a_wide_sum_is_a_narrow_diagram():
    model = cc.Model()
    model.linear(model.variables(range(500), [False, True]), "<=", 2)
    (total,) = model.problem().constraints
    assert (total.weights, total.low, total.high) == (((0, 1),) * 500, 0, 2)
    diagram = diagram_of(total, [2] * 500)
    assert max(map(len, diagram.layers)) == 3
    assert [diagram.allows([1] * k + [0] * (500 - k)) for k in (2, 3)] == [True, False]


def test_factors():
    model = cc.Model()
    model.factor(model.variables("st", [-1, 1]), lambda s, t: 2.0 ** (s * t))
    assert model.problem().constraints[0].weights.tolist() == [[2, 0.5], [0.5, 2]]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda model: model.variable(0, [1]),
        lambda model: model.variable("y", []),
        lambda model: model.variable("y", [[1]]),
        lambda model: model.variable("y", range(10**30)),
        lambda model: model.variable("y", iter(range(10**30))),
        lambda model: model.allow(["y"], [[1]]),
        lambda model: model.allow([0, 1], [[1]]),
        lambda model: model.allow([0], [1]),
        lambda model: model.require(range(40), max),
        lambda model: model.factor([0], lambda value: -1),
        lambda model: model.linear([0], "=<", 1),
        lambda model: model.linear({0: float("nan")}, "<", 1),
        lambda model: model.linear([0], "==", "1"),
    ],
)
def test_mistakes_are_input_errors(mistake):
    model = cc.Model()
    model.variables(range(40), [0, 1])
    with pytest.raises(cc.InputError):
        mistake(model)
