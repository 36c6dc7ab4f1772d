"""Checks the record of a three-way search, and finds Z.

A node stands for a *component*: some variables, and some clauses cut down to those variables. The
certificate names neither; both are worked out here, as bit masks. A split on x divides the boxes
into those with x = 0, 1 and *, so Z = Z0 + Z1 - Z*. Each of these branches is empty, or sets some
literals and leaves factors that share no variable and no clause.

The SAT solver holds the whole formula, yet is asked about one component, under the splits on some
path to it. That is sound because every node has a branch that is not empty, whose literals and
factors account for all its clauses. So every node has a point, whatever the solver says, and a box
of the component extends, by points of the factors beside that path, to a box of the formula.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from math import prod
from operator import or_

from clustercount.checker.boxes import Boxes, Formula, Refused, bar, require, variables_of
from clustercount.formats.certificate import Field, Reader

Path = tuple[int, ...]  # the literals that some splits make false


@dataclass(slots=True)
class Branch:
    literals: list[int]
    factors: list["Node"]


@dataclass(slots=True, eq=False)
class Node:
    """A split on `x`, or else the component of a `twin` under other names."""

    line: int
    variables: int
    z: int
    near: int  # the clauses of the whole formula that hold one of its variables
    x: int = 0
    branches: tuple[Branch | None, ...] = ()  # for x = 0, 1 and *; None is an empty one
    twin: tuple["Node", dict[int, int]] | None = None  # and its literal for each of this node's
    clauses: int | None = None  # known, like `path`, once a branch has led here
    path: Path = ()


def z_of(branch: Branch | None) -> int:
    return prod([factor.z for factor in branch.factors]) if branch else 0


class Search:
    def __init__(self, formula: Formula, reader: Reader) -> None:
        self.formula, self.reader, self.boxes = formula, reader, Boxes(formula)
        self.bit: defaultdict[int, int] = defaultdict(lambda: 1 << len(self.bit))  # by variable
        self.holding: defaultdict[int, int] = defaultdict(int)  # the clauses of each literal
        for position, clause in enumerate(formula):
            for literal in clause:
                self.holding[literal] |= 1 << position

        self.nodes: list[Node] = []
        while reader.word in ("split", "rename"):
            self.nodes.append(self.read_split() if reader.word == "split" else self.read_rename())
        self.root = self.read_branch(*reader.fields("root"))
        self.check_all()

    # From the leaves up: the variables of each node, and its Z.

    def read_branch(self, field: Field) -> Branch | None:
        return Branch(field[0], self.earlier(field[1])) if field else None

    def earlier(self, numbers: list[int]) -> list[Node]:
        require(all(0 < each <= len(self.nodes) for each in numbers), "no such node comes earlier")
        return [self.nodes[number - 1] for number in numbers]

    def span(self, literals: list[int], factors: list[Node]) -> int:
        """The variables of the literals and the factors, which must be distinct."""
        parts = [self.bit[abs(each)] for each in literals] + [each.variables for each in factors]
        variables = reduce(or_, parts, 0)
        require(variables == sum(parts), "a variable gets two values")
        return variables

    def near(self, literals: list[int], factors: list[Node]) -> list[int]:
        """The clauses that mention the factors, then also the last literal, the last two, ..."""
        masks = [self.holding[each] | self.holding[-each] for each in reversed(literals)]
        return list(accumulate(masks, or_, initial=reduce(or_, [f.near for f in factors], 0)))

    def read_split(self) -> Node:
        [[x]], *fields = self.reader.fields("split")
        zero, one, star = branches = tuple(map(self.read_branch, fields))
        if not (some := zero or one):
            raise Refused("a split has no value for its variable")
        spans = {self.span([x, *each.literals], each.factors) for each in branches if each}
        require(len(spans) == 1, "the branches differ in their variables")
        near = self.near([x, *some.literals], some.factors)[-1]
        z = z_of(zero) + z_of(one) - z_of(star)
        return Node(self.reader.current, spans.pop(), z, near, x, branches)

    def read_rename(self) -> Node:
        (theirs, numbers), [literals] = self.reader.fields("rename")
        [twin] = self.earlier(numbers)
        require(self.span(theirs, []) == twin.variables, "these are not the twin's variables")
        names = dict(zip(literals, theirs, strict=True))
        names |= {-a: -b for a, b in names.items()}
        variables, near = self.span(literals, []), self.near(literals, [])[-1]
        return Node(self.reader.current, variables, twin.z, near, twin=(twin, names))

    # From the root down: the clauses of each node, and that each branch does what it says.

    def check_all(self) -> None:
        if self.root:
            unset = self.span(list(variables_of(self.formula)), [])
            unset &= ~self.span(self.root.literals, self.root.factors)
            require(not unset, "a variable gets no value")
        self.check_branch(self.root, (1 << len(self.formula)) - 1, ())
        for node in reversed(self.nodes):
            self.reader.turn_to(node.line)
            if node.clauses is None:
                raise Refused("no branch leads to this node")
            if not node.twin:
                self.check_split(node, node.clauses)
        for node in self.nodes:
            if node.twin:
                self.reader.turn_to(node.line)
                twin, names = node.twin
                own, theirs = (self.component(each, each.clauses or 0) for each in (node, twin))
                renamed = {frozenset(map(names.get, clause)) for clause in own}
                require(renamed == theirs, "the twin has other clauses")

    def check_split(self, node: Node, clauses: int) -> None:
        x, (zero, one, star) = node.x, node.branches
        self.check_branch(zero, clauses ^ (clauses & self.holding[-x]), (*node.path, x))
        self.check_branch(one, clauses ^ (clauses & self.holding[x]), (*node.path, -x))
        if star or (zero and one and bar(x) not in self.formula):  # else * is plainly empty
            self.check_branch(star, clauses, (*node.path, x, -x))
        node.path = ()  # to free its memory

    def check_branch(self, branch: Branch | None, left: int, path: Path) -> None:
        """`left` holds the clauses that are not yet true.

        A literal may be set if it is implied: by a clause whose other literals are false, or as
        the solver finds. It may also be *pure*, with its negation in no clause that is left. Then
        setting it is eliminating its variable, with no resolvent.
        """
        if not branch:
            return require(self.boxes.imply(path), "a branch is not empty")
        near = self.near(branch.literals, branch.factors)
        for literal, near_later in zip(branch.literals, reversed(near[:-1]), strict=True):
            satisfied, opposed = left & self.holding[literal], left & self.holding[-literal]
            if opposed and satisfied & (near_later | opposed) == satisfied:  # not pure, no unit
                require(self.boxes.imply((*path, literal)), f"{literal} is not implied")
            left ^= satisfied
        unclaimed = left
        for factor in branch.factors:
            clauses = left & factor.near
            require(clauses & unclaimed == clauses, "two factors share a clause")
            unclaimed ^= clauses
            if factor.clauses is None:
                factor.clauses, factor.path = clauses, path
            elif factor.clauses != clauses:  # other clauses can be cut down to the same
                is_same = self.component(factor, factor.clauses) == self.component(factor, clauses)
                require(is_same, "a node is used again, for other clauses")
        require(not unclaimed, "a branch falsifies a clause")

    def component(self, node: Node, clauses: int) -> Formula:
        bits = zip(self.formula, reversed(f"{clauses:b}"), strict=False)
        chosen = (clause for clause, bit in bits if bit == "1")
        return {frozenset(x for x in each if self.bit[abs(x)] & node.variables) for each in chosen}
