"""DIMACS graphs, to be coloured."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from clustercount.formats import dimacs
from clustercount.formats.source import Source, quoted
from clustercount.problem import Problem, limits

_KINDS = ("edge", "edges", "col")
_NOT_A_PLAIN_EDGE = re.compile(r"^(?!e [0-9]+ [0-9]+$).+", re.M)
_EDGE = re.compile(r"e\s*([0-9]+\s+[0-9]+)(?:\s+c\b.*)?", re.I)
_VERTEX_WEIGHT = re.compile(r"n\s+[0-9]+(?:\s+\S+)?", re.I)
_WRITTEN_AT_ONCE = 2**16


@dataclass
class _Remarks:
    """Collects all that is not an edge, as the scan comes across it."""

    source: Source
    headers: list[dimacs.Header] = field(default_factory=list)
    weighted: bool = False

    def take(self, match: re.Match[str], line: int) -> str:
        text = match[0].rstrip("\x1a").strip()  # DOS's mark for the end of a file
        letter = text[:1].lower()
        if edge := _EDGE.fullmatch(text):
            return edge[1]
        if letter == "p":
            self.headers.append(dimacs.parse_header(self.source, text, line, _KINDS))
        elif _VERTEX_WEIGHT.fullmatch(text):
            self.weighted = True
        elif letter not in ("c", ""):
            cause = f"{quoted(text)} is not a header, a comment or an edge like 'e 1 2'"
            raise self.source.error(cause, line)
        return ""


def read(source: Source, colors: int = 3, lenient: bool = False) -> Problem:
    remarks = _Remarks(source)
    numbers = dimacs.scan(source, _NOT_A_PLAIN_EDGE, remarks.take, noise="e")
    header = dimacs.only_header(source, remarks.headers, numbers)
    ends, notes = numbers.values, []
    if header is None:
        if not len(ends):
            raise source.error("there is no 'p edge' header and no edge")
        notes.append(dimacs.doubt(source, lenient, "there is no 'p edge' header"))
    if not ends.all():
        raise source.error("vertex 0: vertices are numbered from 1", numbers.line_of(ends.argmin()))
    vertices = header.variables if header else 0
    if (largest := int(ends.max(initial=0))) > vertices:
        line = numbers.line_of(ends.argmax())
        limits.VARIABLES.check(largest, source.name, line)
        if header:
            cause = f"vertex {largest} is above the header's {vertices}"
            notes.append(dimacs.doubt(source, lenient, cause, line))
        vertices = largest
    pairs = ends.reshape(-1, 2) - 1
    problem = Problem.from_edges(range(1, vertices + 1), pairs, colors)
    # A header may count an edge that is listed in both directions once or twice.
    if header and header.constraints not in (len(pairs), problem.constraint_count):
        counts = (
            f"the header says {header.constraints:,} edges "
            f"but there are {problem.constraint_count:,} different ones"
        )
        if header.constraints > problem.constraint_count:
            cause = f"{counts}, so the file may be cut short"
            notes.append(dimacs.doubt(source, lenient, cause, header.line))
        else:
            notes.append(f"{counts}; all were read")
    if len(loops := np.flatnonzero(pairs[:, 0] == pairs[:, 1])):
        line, vertex = numbers.line_of(2 * loops[0]), ends[2 * loops[0]]
        notes.append(f"line {line}: vertex {vertex} has a self-loop, so there is no colouring")
    if remarks.weighted:
        notes.append("'n' lines are ignored: vertex weights do not change the colourings")
    return problem.noting(*notes)


def write(problem: Problem) -> Iterator[str]:
    """The text of a problem's edges, in pieces. Vertices go by their position."""
    yield f"p edge {problem.variables} {len(problem.edges)}\n"
    for first in range(0, len(problem.edges), _WRITTEN_AT_ONCE):
        edges = problem.edges[first : first + _WRITTEN_AT_ONCE] + 1
        yield "e %d %d\n" * len(edges) % tuple(edges.ravel().tolist())
