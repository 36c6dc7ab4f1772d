"""DIMACS CNF, with XOR lines, projection lines and variable labels."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from clustercount.errors import InputError
from clustercount.formats import dimacs
from clustercount.formats.source import Source, quoted
from clustercount.problem import Clauses, Problem, Xor, limits

# From the first character that belongs to no number: an x or a plus alone, else the whole line.
_SPECIAL = re.compile(r"[^0-9\s-](?:(?<=[xX+])|.*)")
_LISTED = re.compile(r"c\s*(?:(p\s+show)|ind)(?:\s+(.*))?", re.I)
_WEIGHT = re.compile(r"c\s*p\s+weight\b.*|w\s+-?[0-9]+(?:\s+[-+.,/0-9e]+)++\s*", re.I)
_LABEL = re.compile(r"c\s+([0-9]{1,9})\$?\s+(\S.*)", re.I)
_TRAILERS = ("%", "\x1a")  # SATLIB's and DOS's marks for the end of a file
_WRITTEN_AT_ONCE = 2**16


@dataclass
class _Remarks:
    """Collects all that is not a clause, as the scan comes across it."""

    source: Source
    headers: list[dimacs.Header] = field(default_factory=list)
    xor_lines: list[int] = field(default_factory=list)
    # Each listed variable with its line; None if the file has no such list.
    show: dict[int, int] | None = None
    support: dict[int, int] | None = None
    labels: dict[int, str] = field(default_factory=dict)
    weighted: bool = False
    trailer: int | None = None

    def take(self, match: re.Match[str], line: int) -> str:
        text, block, start = match[0].rstrip(), match.string, match.start()
        if text == "+" and re.fullmatch(r"\s?\+[0-9]", block[max(start - 1, 0) : start + 2]):
            return ""
        before = block[block.rfind("\n", 0, start) + 1 : start]
        letter = text[0].lower()
        if before.strip():
            ends_clause = before[-1].isspace() and before.rsplit(None, 1)[-1] == "0"
            if text != "\x1a" and not (ends_clause and text.split()[0].lower() == "c"):
                word = ("" if before[-1].isspace() else before.split()[-1]) + block[start:]
                cause = f"{quoted(word.split(None, 1)[0])} is not a literal"
                raise self.source.error(cause, line)
        elif _WEIGHT.fullmatch(text):
            self.weighted = True
        elif letter == "c":
            self._comment(text, line)
        elif letter == "p":
            self.headers.append(dimacs.parse_header(self.source, text, line, ("cnf",)))
        elif letter == "x":
            self.xor_lines.append(line)
        elif text in _TRAILERS:
            self.trailer = self.trailer or line
        else:
            cause = f"{quoted(text)} is not DIMACS CNF: expected a header, a clause or a comment"
            raise self.source.error(cause, line)
        return ""

    def _comment(self, text: str, line: int) -> None:
        if listed := _LISTED.fullmatch(text):
            words = (listed[2] or "").split()
            wrong = [word for word in words if not (word.isascii() and word.isdecimal())]
            if wrong and listed[1]:
                raise self.source.error(f"{quoted(wrong[0])} is not a variable to show", line)
            if wrong or not (words or listed[1]):
                return  # prose that happens to start with "ind"
            found = {number: line for number in map(dimacs.natural, words) if number}
            if listed[1]:
                self.show = self.show or {}
                self.show.update(found)
            else:
                self.support = self.support or {}
                self.support.update(found)
        elif label := _LABEL.fullmatch(text):
            words = "".join(c if c.isprintable() else " " for c in label[2]).split()
            self.labels[int(label[1]) - 1] = " ".join(words)


def read(source: Source, lenient: bool = False, project: bool | None = None) -> Problem:
    """`project`: None follows `c p show` lines, True also `c ind` lines, False neither."""
    remarks = _Remarks(source)
    numbers = dimacs.scan(source, _SPECIAL, remarks.take)
    header = dimacs.only_header(source, remarks.headers, numbers)
    rows, is_xor = _rows(numbers, remarks)
    listed, notes = _projection(remarks, project)
    if header is None:
        if not len(rows):
            raise source.error("there is no 'p cnf' header and no clause")
        notes.append(dimacs.doubt(source, lenient, "there is no 'p cnf' header"))
    variables, line = _largest_variable(numbers, listed or {})
    limits.VARIABLES.check(variables, source.name, line)
    if header is not None:
        if variables > header.variables:
            cause = f"variable {variables} is above the header's {header.variables}"
            notes.append(dimacs.doubt(source, lenient, cause, line))
        variables = max(variables, header.variables)
        notes += _compare_counts(source, header, rows, lenient)
    if remarks.weighted:
        notes.append("weights are ignored: they do not change the set of solutions")
    clauses, xors = _split_xors(rows, is_xor)
    problem = replace(
        Problem.from_cnf(clauses, variables),
        constraints=xors,
        labels=_labels(remarks.labels, variables),
        notes=tuple(notes),
    )
    return problem if listed is None else problem.projected(listed)


def _rows(numbers: dimacs.Numbers, remarks: _Remarks) -> tuple[Clauses, np.ndarray]:
    """The clauses and XORs as written, and which of them are XORs."""
    values, source = numbers.values, remarks.source
    if remarks.trailer is not None:
        end = numbers.before([remarks.trailer])[0]
        if values[end:].any():
            line = numbers.line_of(end + np.flatnonzero(values[end:])[0])
            raise source.error(f"a clause after the end mark on line {remarks.trailer}", line)
        values = values[:end]
    if len(values) and values[-1]:
        values = np.append(values, np.int32(0))
    bounds = np.concatenate([[0], np.flatnonzero(values == 0) + 1])
    xor_starts = numbers.before(remarks.xor_lines)
    xor_rows = np.searchsorted(bounds, xor_starts, side="right") - 1
    for wrong, cause in (
        (bounds[xor_rows] != xor_starts, "an XOR starts before the last clause has ended in 0"),
        (np.diff(xor_rows, append=len(bounds) - 1) == 0, "an x with no XOR after it"),
    ):
        if wrong.any():
            raise source.error(cause, remarks.xor_lines[wrong.argmax()])
    is_xor = np.zeros(len(bounds) - 1, bool)
    is_xor[xor_rows] = True
    return Clauses(values[values != 0], bounds - np.arange(len(bounds))), is_xor


def _projection(remarks: _Remarks, project: bool | None) -> tuple[dict[int, int] | None, list[str]]:
    if project is False:
        return None, []
    if remarks.show is not None:
        return remarks.show, []
    if project and remarks.support is None:
        return None, ["not projected: there is no 'c p show' or 'c ind' line"]
    if project or remarks.support is None:
        return remarks.support, []
    return None, ["not projected on the 'c ind' variables; --project does that"]


def _largest_variable(numbers: dimacs.Numbers, listed: dict[int, int]) -> tuple[int, int | None]:
    """The largest variable that the file names, and a line that names it."""
    found: list[tuple[int, int | None]] = [(0, None), *listed.items()]
    if len(numbers.values):
        position = np.abs(numbers.values).argmax()
        found.append((abs(int(numbers.values[position])), numbers.line_of(position)))
    return max(found, key=lambda pair: pair[0])


def _compare_counts(
    source: Source, header: dimacs.Header, rows: Clauses, lenient: bool
) -> Iterator[str]:
    counts = f"the header says {header.constraints:,} clauses but there are {len(rows):,}"
    if len(rows) < header.constraints:
        yield dimacs.doubt(source, lenient, f"{counts}, so the file may be cut short", header.line)
    elif len(rows) > header.constraints:
        yield f"{counts}; all were read"
        if not rows[-1]:
            yield "the last clause is a lone 0, which no assignment satisfies"


def _split_xors(rows: Clauses, is_xor: np.ndarray) -> tuple[Clauses, tuple[Xor, ...]]:
    if not is_xor.any():
        return rows, ()
    xors = []
    for row in rows.select(is_xor):
        scope = [abs(literal) - 1 for literal in row]
        if len(set(scope)) < len(scope):
            scope = [v for v, times in Counter(scope).items() if times % 2]
        xors.append(Xor(tuple(scope), (1 + sum(literal < 0 for literal in row)) % 2))
    false = Clauses.of([] for xor in xors if not xor.scope and xor.parity)
    return rows.select(~is_xor) + false, tuple(xor for xor in xors if xor.scope)


def _labels(found: dict[int, str], variables: int) -> dict[int, str]:
    """A few comments like "c 925 nodes created" are prose; a list of most variables is not."""
    labels = {v: label for v, label in found.items() if label and 0 <= v < variables}
    if 2 * len(labels) > variables:
        return labels
    return {v: label for v, label in labels.items() if " " not in label}


def write(problem: Problem) -> Iterator[str]:
    """The text of a formula of clauses and XORs, in pieces. Variables go by their position."""
    xors = [each for each in problem.constraints if isinstance(each, Xor)]
    if len(problem.edges) or len(xors) < len(problem.constraints) or (problem.sizes != 2).any():
        raise InputError("only clauses and XORs, or a graph, can be written as DIMACS")
    yield f"p cnf {problem.variables} {problem.constraint_count}\n"
    if problem.shown is not None:
        yield f"c p show {''.join(f'{v + 1} ' for v in problem.shown)}0\n"
    for first in range(0, len(problem.clauses), _WRITTEN_AT_ONCE):
        starts = problem.clauses.starts[first : first + _WRITTEN_AT_ONCE + 1]
        layout = "".join(["%d " * width + "0\n" for width in np.diff(starts).tolist()])
        yield layout % tuple(problem.clauses.literals[starts[0] : starts[-1]].tolist())
    for xor in xors:
        yield f"x{'' if xor.parity else '-'}{' '.join([str(v + 1) for v in xor.scope])} 0\n"
