"""Damages certificates and swaps their formulas. Brute force judges what the checker then says."""

import random
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from clustercount.errors import InputError
from clustercount.problem import Clauses
from tests import brute
from tests.checker.certifying import figures_in, mixed_settings, small_problem, verdict, written

NUMBER = re.compile(r"-?\d+")
LIST = re.compile(r"[-\d ]*;")
FIELD = re.compile(r"(?<=\|)[^|]*")
LINES_BEFORE_PROOF = 3


def substitute(rng, line, pattern, change):
    if not (matches := list(pattern.finditer(line))):
        return line
    found = rng.choice(matches)
    return f"{line[: found.start()]}{change(found[0])}{line[found.end() :]}"


def damage_line(rng, line, text):
    """Mostly keeps the line well formed, so that the damage gets past the reader."""

    def borrowed(pattern):
        return rng.choice(pattern.findall(text) or [""])

    def signed():
        return rng.choice(["", "-"]) + str(rng.randint(1, 12))

    def shuffled(numbers):
        words = numbers[:-1].split()
        return f" {' '.join(rng.sample(words, len(words)))};"

    pattern, change = rng.choice(
        [
            (NUMBER, lambda number: -int(number)),
            (NUMBER, lambda number: int(number) + rng.choice([-1, 1])),
            (NUMBER, lambda _: ""),
            (NUMBER, lambda _: signed()),
            (LIST, lambda numbers: f" {signed()} {numbers}"),
            (LIST, shuffled),
            (LIST, lambda _: ""),
            (LIST, lambda numbers: numbers + borrowed(LIST)),
            (LIST, lambda _: borrowed(LIST)),
            (FIELD, lambda _: " "),
            (FIELD, lambda _: borrowed(FIELD)),
            (re.compile(";"), lambda _: "; |"),
            (re.compile(r"\|"), lambda _: ""),
            (re.compile("."), lambda _: rng.choice(["", "0", "-", "|", "x", "é", "٣", "9" * 30])),
        ]
    )
    return substitute(rng, line, pattern, change)


def forged_step(rng, problem):
    """A step that would shorten the proof, if it held."""
    literals = [rng.choice([-v, v]) for v in range(1, 3 * problem.variables + 1)]
    rows = np.arange(1, problem.sizes.sum() + 1).reshape(problem.variables, -1)
    table = [f" {' '.join(map(str, row))};" for row in rng.sample(rows.tolist(), len(rows))]
    cut = sorted(rng.randint(1, len(table)) for _ in range(2))
    fields = (table[: cut[0]], table[cut[0] : cut[1]], table[cut[1] :])
    return rng.choice(
        [
            f"no_holes {' '.join(map(str, literals))};",
            "no_holes ;",
            f"pin{' |'.join(map(''.join, fields))}",
            f"eliminate {abs(literals[0])}; | {literals[0]};",
        ]
    )


def damage_text(rng, text, problem):
    lines = text.splitlines()
    at = rng.randrange(LINES_BEFORE_PROOF if rng.random() < 0.95 else 0, len(lines))
    other = rng.randrange(len(lines))
    match rng.choice(["edit"] * 12 + ["drop", "repeat", "swap", "forge", "forge", "cut"]):
        case "edit":
            lines[at] = damage_line(rng, lines[at], text)
        case "drop":
            del lines[at]
        case "repeat":
            lines.insert(at, lines[other])
        case "swap":
            lines[at], lines[other] = lines[other], lines[at]
        case "forge":
            lines.insert(rng.choice([at, LINES_BEFORE_PROOF]), forged_step(rng, problem))
        case "cut":
            return text[: rng.randrange(len(text))]
    return "\n".join(lines)


def neighbour(rng, problem):
    """A problem that differs by a clause, a literal or an edge, or else an unrelated one."""
    if rng.random() < 0.1:
        return small_problem(rng.random())
    if len(problem.edges):
        return replace(
            problem, edges=np.delete(problem.edges, rng.randrange(len(problem.edges)), 0)
        )
    if not problem.is_cnf_with_xors:
        return small_problem(rng.random())
    clauses = list(problem.clauses) or [[1]]
    clause = clauses.pop(rng.randrange(len(clauses)))
    extra = [rng.choice([-1, 1]) * rng.randint(1, problem.variables) for _ in range(3)]
    changes = [[], [clause[1:]], [clause + extra[:1]], [clause, extra], [clause, extra[:2]]]
    return replace(problem, clauses=Clauses.of(clauses + rng.choice(changes)))


def judge(problem, text, truth=None):
    """Whatever figures the checker gives must be right, whether or not they were claimed."""
    try:
        found = verdict(problem, text)
    except InputError:
        return "unreadable"
    figures = figures_in(found)
    if figures:
        truth = truth or brute.figures(problem)
        assert figures.items() <= truth.items(), f"{found} for {truth}, from\n{text}"
    assert not found.valid or {"clusters", "z_minus_one"} <= set(figures)
    return "accepted" if found.valid else "refused"


def trial(seed, damages, swaps):
    """How often each outcome came, for one problem's certificate."""
    rng, problem = random.Random(seed), small_problem(seed)
    text = written(problem, mixed_settings(seed), solutions=rng.random() < 0.2)
    truth, outcomes = brute.figures(problem), Counter()
    assert judge(problem, text, truth) == "accepted"
    for _ in range(damages):
        damaged = damage_text(rng, text, problem)
        while rng.random() < 0.3 and damaged.count("\n") > LINES_BEFORE_PROOF:
            damaged = damage_text(rng, damaged, problem)
        outcomes["damaged", judge(problem, damaged, truth)] += 1
    for _ in range(swaps):
        outcomes["swapped", judge(neighbour(rng, problem), text)] += 1
    return outcomes
