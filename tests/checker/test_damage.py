from collections import Counter

from tests.checker.damage import trial


def test_damage_and_swaps_never_give_a_wrong_figure():
    outcomes = sum((trial(seed, damages=20, swaps=4) for seed in range(80)), Counter())
    for kind in ("damaged", "swapped"):
        assert outcomes[kind, "refused"] > 100
        assert outcomes[kind, "accepted"] > 10
    assert outcomes["damaged", "unreadable"] > 100
