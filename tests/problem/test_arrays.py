import random
from itertools import product

from clustercount.problem.arrays import truth_table
from clustercount.problem.expressions import OPERATORS, Call, Variable, substitute

DOMAINS = [range(-3, 4), (0, 1), (1, 2, 2**30)]


def random_term(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice([*map(Variable, range(3)), 0, 1, -2])
    name = rng.choice(list(OPERATORS))
    if name in ("in", "notin"):
        return Call(name, (random_term(rng, depth - 1), rng.choice([range(2), frozenset([-1, 2])])))
    _, least, most = OPERATORS[name]
    count = rng.randint(max(least, 1), min(most, 3))
    return Call(name, tuple(random_term(rng, depth - 1) for _ in range(count)))


def test_a_table_agrees_with_evaluating_each_point():
    rng, compared = random.Random(0), 0
    for _ in range(1000):
        term = Call(rng.choice(["lt", "eq", "or"]), (random_term(rng, 3), random_term(rng, 1)))
        if (table := truth_table(term, DOMAINS)) is not None:
            compared += 1
            one_by_one = [substitute(term, dict(enumerate(point))) for point in product(*DOMAINS)]
            assert table.ravel().tolist() == one_by_one
    assert compared > 200
