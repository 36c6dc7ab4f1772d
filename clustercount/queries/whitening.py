"""Whitening (Parisi, 2002), which depends on the clauses as written.

A variable is *supported* if its literal is true in a clause whose other literals are all false.
Whitening puts a star on one unsupported variable after another. What remains is the *core*, which
is the same from every solution of a cluster.
"""

import numpy as np
from numpy.typing import NDArray

from clustercount.exact.compiled import Point
from clustercount.problem import Problem


class Whitener:
    """For the clauses of a problem, less its tautologies and its repeated literals."""

    def __init__(self, problem: Problem) -> None:
        literals, self.clauses = problem.clauses.literals.astype(np.int64), len(problem.clauses)
        homes = np.repeat(np.arange(self.clauses), np.diff(problem.clauses.starts))
        # In the order of (variable, clause, sign), so that a variable's occurrences lie together.
        keys = np.unique((abs(literals) - 1) << 33 | homes << 1 | (literals > 0))
        homes = keys >> 1 & (1 << 32) - 1
        is_tautology = np.zeros(self.clauses, np.bool_)
        is_tautology[homes[1:][keys[1:] >> 1 == keys[:-1] >> 1]] = True
        kept = ~is_tautology[homes]
        self.homes, self.variables, self.signs = homes[kept], keys[kept] >> 33, keys[kept] & 1

    def core(self, solution: Point, frozen: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """The variables left without a star. Knowing the `frozen` ones, which hold them, helps."""
        is_true = solution[self.variables] == self.signs
        supports = np.bincount(self.homes[is_true], minlength=self.clauses) == 1
        if frozen is not None:
            supports[self.homes[~frozen[self.variables]]] = False
        in_support = supports[self.homes]
        supporting = in_support & is_true
        supported = np.full(self.clauses, -1)
        supported[self.homes[supporting]] = self.variables[supporting]
        counts = np.bincount(self.variables[supporting], minlength=len(solution))
        starts = np.searchsorted(self.variables[in_support], np.arange(len(solution) + 1))
        starred = np.flatnonzero((counts == 0) & (np.diff(starts) > 0)).tolist()
        if not starred:
            return counts > 0

        homes, first = self.homes[in_support].tolist(), starts.tolist()
        supported_by, supports_left = supported.tolist(), counts.tolist()
        for variable in starred:
            for clause in homes[first[variable] : first[variable + 1]]:
                if (other := supported_by[clause]) >= 0:
                    supported_by[clause] = -1
                    supports_left[other] -= 1
                    if not supports_left[other]:
                        starred.append(other)
        return np.array(supports_left) > 0
