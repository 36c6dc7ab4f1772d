"""Counts a problem, and writes the certificate of its figures."""

from collections.abc import Collection

import numpy as np

from clustercount._native.search import Formula
from clustercount.exact.search.certificate.proof import Proof, prove
from clustercount.exact.search.certificate.ruled import ruled
from clustercount.exact.search.certificate.start import start_of
from clustercount.exact.search.settings import Settings
from clustercount.problem import Problem
from clustercount.results.digits import digits
from clustercount.results.events import Activity, Counted, Emit, Figure

HEADER = "clustercount certificate 1\n"


def certify(settings: Settings, emit: Emit, problem: Problem, wanted: Collection[Figure]) -> str:
    """Emit the figures, and return the certificate. It always has the clusters and Z(-1)."""
    proof = prove_problem(ruled(settings), problem, solutions=False)
    emit(Counted(Figure.CLUSTERS, proof.clusters))
    emit(Counted(Figure.Z_MINUS_ONE, proof.z))
    lines = [HEADER, f"clusters {digits(proof.clusters)}\nz_minus_one {digits(proof.z)}\n"]
    lines += proof.lines
    if Figure.SOLUTIONS in wanted:
        emit(Activity("counting solutions, for a certificate"))
        proof = prove_problem(ruled(settings), problem, solutions=True)
        emit(Counted(Figure.SOLUTIONS, proof.z))
        lines += [f"solutions {digits(proof.z)}\n", *proof.lines]
    return "".join([*lines, "end\n"])


def prove_problem(settings: Settings, problem: Problem, solutions: bool) -> Proof:
    start = start_of(settings, problem, solutions)
    formula = Formula(start.clauses.literals, start.clauses.starts, start.variables, solutions)
    names = np.arange(1, start.variables + 1, dtype=np.int32)
    return prove(settings, formula, names).after(start.pin, copies=start.copies)
