"""Damage certificates of small seeded problems, and check them against other problems.

It stops with a traceback if the checker gives a figure that brute force does not, or crashes.

    python scripts/fuzz_certificates.py --seeds 2000
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from tests.checker.damage import trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--seeds", type=int, default=2000, help="how many problems")
    parser.add_argument("--damages", type=int, default=40, help="for each problem")
    parser.add_argument("--swaps", type=int, default=10, help="for each problem")
    options = parser.parse_args()
    outcomes: Counter[tuple[str, str]] = Counter()
    for seed in range(options.first, options.first + options.seeds):
        try:
            outcomes += trial(seed, options.damages, options.swaps)
        except Exception as failure:
            failure.add_note(f"seed {seed}")
            raise
    for (kind, outcome), times in sorted(outcomes.items()):
        print(f"{kind:8} {outcome:11} {times:9,}")


if __name__ == "__main__":
    main()
