"""Variables with finite domains, and the constraints on them."""

from clustercount.problem.clauses import Clauses
from clustercount.problem.constraints import (
    AllDifferent,
    Constraint,
    Diagram,
    Factor,
    Sum,
    Table,
    Xor,
)
from clustercount.problem.model import Problem

__all__ = [
    "AllDifferent",
    "Clauses",
    "Constraint",
    "Diagram",
    "Factor",
    "Problem",
    "Sum",
    "Table",
    "Xor",
]
