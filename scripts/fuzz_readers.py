"""Feed each reader mutated copies of the example instances.

A reader must refuse a file with an InputError that names it, or give a well-formed problem. A
formula or a graph that it accepts must also be what a naive second reader finds in the text.

    python scripts/fuzz_readers.py --runs 20000 --seed 0
"""

import argparse
import io
import random
import re
import sys
from collections import Counter
from pathlib import Path

import clustercount as cc
from clustercount.formats.source import load
from clustercount.formats.table import format_by_name, format_of
from clustercount.problem import AllDifferent, Diagram, Factor, Problem, Sum, Table

ROOT = Path(__file__).parents[1]
SAMPLES = [ROOT / "instances", ROOT / "tests" / "formats" / "samples"]
WORDS = [
    *b'0 1 -1 2 7 - + . .. * x c p e % %0 %... ( ) [ ] [] , { } < > = " &'.split(),
    *b"; ~ h >= 1e9 nan 0x3 hall".split(),
    *(b"\n", b"\r", b" ", b"\t", b"\0", b"\xff", b"\xc2\xa0", b"\xd9\xa3", b"\xc2\xb2", b"9" * 12),
    b"9" * 5000,
]


def mutated(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice([1, 1, 2, 4])):
        pieces = re.findall(rng.choice([rb"(?s).", rb"\w+|\W", rb"\w+|\W", rb".*\n?"]), data)
        if not pieces:
            break
        at, other = rng.randrange(len(pieces)), rng.choice(pieces)
        word = rng.choice(WORDS)
        pieces[at] = rng.choice([b"", word, other, pieces[at] + word, pieces[at] + other])
        data = b"".join(pieces[:at] if rng.random() < 0.03 else pieces)
    return data


def check_shape(problem: Problem) -> None:
    sizes = problem.sizes.tolist()
    assert len(sizes) == problem.variables and min(sizes, default=1) >= 1
    assert all(each and sizes[abs(each) - 1] == 2 for each in problem.clauses.literals.tolist())
    assert all(u != v and sizes[u] == sizes[v] for u, v in problem.edges.tolist())
    for each in problem.constraints:
        shape = [sizes[v] for v in each.scope]
        assert len(set(each.scope)) == len(each.scope) and min(each.scope) >= 0
        if isinstance(each, Table):
            assert ((each.rows >= 0) & (each.rows < shape)).all()
        elif isinstance(each, AllDifferent):
            assert [*map(len, each.keys)] == shape
        elif isinstance(each, Sum):
            assert [*map(len, each.weights)] == shape and each.low <= each.high
        elif isinstance(each, Factor):
            assert [*each.weights.shape] == shape and (each.weights >= 0).all()
        elif isinstance(each, Diagram):
            widths = [*map(len, each.layers), 1]
            assert widths[0] == 1 and [layer.shape[1] for layer in each.layers] == shape
            assert all(layer.max() < n for layer, n in zip(each.layers, widths[1:], strict=True))


def check_content(problem: Problem, data: bytes, format: str) -> None:
    lines = re.split("[\r\n]", data.decode(errors="replace").lower())
    body = " ".join(re.split("[cpwv%]", line)[0] for line in lines)
    numbers = [int(word) for word in re.findall("-?[0-9]+", body)]
    if format in ("col", "gr"):
        edges = [line for line in lines if re.match(r"\s*[e0-9]", line)]
        pairs = {frozenset(map(int, re.findall("[0-9]+", line)[:2])) for line in edges}
        scopes = [*problem.edges.tolist(), *(each.scope for each in problem.constraints)]
        assert {frozenset(v + 1 for v in scope) for scope in scopes} == pairs
    elif "x" not in body:
        found = [each for clause in problem.clauses for each in [*clause, 0]]
        assert found[: len(numbers)] == numbers[: len(found)]
        assert not any(found[len(numbers) :] + numbers[len(found) :])


def fuzz(samples: list[Path], runs: int, seed: int) -> Counter[str]:
    """How many files each reader accepted and refused. A fault raises, with the file in a note."""
    tally: Counter[str] = Counter()
    for run in range(runs):
        rng, sample = random.Random(f"{seed} {run}"), samples[run % len(samples)]
        data, format = mutated(sample.read_bytes(), rng), format_of(load(sample)).name
        groups = format == "cnf" and rng.random() < 0.2
        options = {"lenient": rng.random() < 0.5, "groups": groups}
        options["format"] = format if rng.random() < 0.9 else None
        try:
            for problem in cc.read_all(io.BytesIO(data), **options):
                check_shape(problem)
                if options["format"] in ("cnf", "col", "gr") and not groups:
                    check_content(problem, data, format)
            tally[f"{format} read"] += 1
        except cc.InputError as error:
            assert error.file
            tally[f"{format} refused"] += 1
        except Exception as error:
            error.add_note(f"run {run} of seed {seed}, from {sample.name} with {options}: {data!r}")
            raise
    return tally


def samples_in(folders: list[Path]) -> list[Path]:
    paths = sorted(path for folder in folders for path in folder.iterdir())
    return [path for path in paths if format_by_name(path.name) or path.suffix == ".csv"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--samples", type=Path, nargs="+", default=SAMPLES, help="folders of plain files"
    )
    options = parser.parse_args()
    tally = fuzz(samples_in(options.samples), options.runs, options.seed)
    sys.stdout.writelines(f"{name}: {count}\n" for name, count in sorted(tally.items()))


if __name__ == "__main__":
    main()
