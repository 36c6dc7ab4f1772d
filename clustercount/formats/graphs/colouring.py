"""From the vertices and edges that a reader has found to a problem."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from clustercount.formats.source import Options, printable
from clustercount.problem import Problem


def colouring(names: Sequence[Hashable], ends: ArrayLike, options: Options) -> Problem:
    """`ends` has two positions in `names` for each edge."""
    problem = Problem.from_edges(names, np.asarray(ends, np.int32).reshape(-1, 2), options.colors)
    if not problem.constraints:
        return problem
    looped = names[problem.constraints[0].scope[0]]
    return problem.noting(f"vertex {looped} has a self-loop, so there is no colouring")


def best_names(ids: Sequence[Hashable], labels: Sequence[object]) -> list[Hashable]:
    """The labels, if each vertex has one of its own, and else the ids."""
    for candidates in (labels, ids):
        names = [printable(str(each)) for each in candidates if each is not None]
        if len(set(names) - {""}) == len(ids):
            return list(names)
    return [repr(each) for each in ids]
