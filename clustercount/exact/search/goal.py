"""What can be asked of a subproblem. Each method declares which of these it serves."""

from enum import Flag, auto


class Goal(Flag):
    """There is no flag for the solutions: with every variable barred, they are the clusters."""

    CLUSTERS = auto()  # their number
    Z = auto()  # Z(-1)
    POINTS = auto()  # a solution in each cluster, and the cluster of each solution

    # These are asked alone, and answered by a part for each independent factor.
    WEIGHTS = auto()  # the solutions with each value of each variable, all of which are barred
    BOX_WEIGHTS = auto()  # Z(-1) by each variable's set of values
    SHAPES = auto()  # each cluster's size and frozen variables
    TALLIES = auto()  # beside SHAPES: the clusters by each variable's set of values will do
    CIRCUIT = auto()  # a decision-DNNF
    HOLES = auto()  # diagrams with the same holes
    PROOF = auto()  # the lines of a certificate
    TRACE = auto()  # the record of a search, which cubes join and glue
    DIAGRAM = auto()  # an ordered diagram on the shown variables

    # Wishes: these are worked on until the clusters are known, and nothing waits for them.
    LOWER_BOUND = auto()
    UPPER_BOUND = auto()
    RIGIDITY = auto()  # a proof that no variable can flip


NOTHING = Goal(0)
FIGURES = Goal.CLUSTERS | Goal.Z
COUNTING = FIGURES | Goal.POINTS
BOUNDS = Goal.LOWER_BOUND | Goal.UPPER_BOUND
WISHES = BOUNDS | Goal.RIGIDITY
EVERY_SOLUTION = Goal.WEIGHTS | Goal.BOX_WEIGHTS | Goal.SHAPES | Goal.CIRCUIT
PARTS = EVERY_SOLUTION | Goal.TALLIES | Goal.HOLES | Goal.PROOF | Goal.TRACE | Goal.DIAGRAM

# What a reduction serves, by how much it keeps.
SAME_CLUSTERS = Goal.CLUSTERS | Goal.POINTS | BOUNDS
SAME_FIGURES = SAME_CLUSTERS | Goal.Z | Goal.RIGIDITY
SAME_HOLES = SAME_FIGURES | Goal.HOLES
SAME_SOLUTIONS = SAME_HOLES | EVERY_SOLUTION | Goal.TALLIES
