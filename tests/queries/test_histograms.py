import operator
import random
from collections import Counter
from math import comb

import pytest

from clustercount.queries.histograms import added, multiplied


@pytest.mark.parametrize(("combine", "join"), [(added, operator.add), (multiplied, operator.mul)])
def test_a_product_of_parts_equals_plain_convolution(combine, join):
    for seed in range(60):
        rng = random.Random(seed)
        values = rng.choice([[1, 2, 4, 8, 16], [4, 6, 9], [1, 2, 3, 5, 7]])
        kinds = [
            Counter({v: rng.randint(1, 4) for v in rng.sample(values, rng.randint(1, 3))})
            for _ in range(rng.randint(1, 3))
        ]
        parts = [kind for kind in kinds for _ in range(rng.choice([1, 2, 9]))]
        expected = parts[0]
        for part in parts[1:]:
            before, expected = expected, Counter()
            for first, many in before.items():
                for second, more in part.items():
                    expected[join(first, second)] += many * more
        assert combine(parts, len(expected)) == expected, seed
        assert combine(parts, len(expected) - 1) is None, seed


def test_thousands_of_parts():
    parts = [Counter({1: 1, 4: 1})] * 3000
    assert added(parts, 10_000)[3000 + 3 * 1500] == comb(3000, 1500)
    assert multiplied(parts, 10_000)[4**1000] == comb(3000, 1000)
