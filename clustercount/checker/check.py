"""Follows a proof from the problem's formula down to searches, and multiplies their figures."""

from collections.abc import Iterable

from clustercount.checker import rules
from clustercount.checker.boxes import Formula, Refused
from clustercount.checker.encode import encode
from clustercount.checker.glue import Gluing
from clustercount.checker.search import Search, z_of
from clustercount.formats.certificate import Reader
from clustercount.problem import Problem
from clustercount.results.certificates import Verdict
from clustercount.results.events import Emit


def verdict_on(
    problem: Problem, lines: Iterable[tuple[int, str]], name: str, emit: Emit
) -> Verdict:
    """Check the numbered lines of a certificate. Raises `InputError` if they cannot be read."""
    reader = Reader(lines, name, emit)
    claimed = [reader.figure("clusters"), reader.figure("z_minus_one")]
    try:
        found = [*figures_of(encode(problem, solutions=False), reader)]
        if reader.word == "solutions":
            claimed.append(reader.figure("solutions"))
            found.append(figures_of(encode(problem, solutions=True), reader)[1])
    except Refused as refusal:
        return Verdict(False, f"line {reader.current}: {refusal}")
    reader.end()
    is_valid = claimed == found
    return Verdict(is_valid, None if is_valid else "it claims other figures", *found)


def figures_of(whole: Formula, reader: Reader) -> tuple[int, int]:
    """The clusters and Z of a formula.

    Throughout, the whole has these figures times those of the pending formulas. The factors of a
    formula without holes count their Z in place of their clusters.
    """
    clusters = z = 1
    pending = [(whole, False)]
    while pending:
        formula, has_no_holes = pending.pop()
        if reader.word in ("eliminate", "factors"):
            pending += [(each, has_no_holes) for each in reversed(rules.simplify(formula, reader))]
        elif reader.word == "no_holes":
            rules.confirm_no_holes(formula, reader)
            pending.append((formula, True))
        elif reader.word == "pin":
            pinned, copies = rules.pin(formula, reader)
            clusters, z = clusters * copies, z * copies
            pending.append((pinned, has_no_holes))
        else:
            search = Search(formula, reader)
            z *= z_of(search.root)
            clusters *= z_of(search.root) if has_no_holes else Gluing(search).clusters
    return clusters, z
