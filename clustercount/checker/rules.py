"""The rules that speak of a whole formula. Each reads its hints, and confirms what it needs."""

from itertools import combinations
from math import perm

from clustercount.checker.boxes import Boxes, Formula, bar, require, variables_of
from clustercount.formats.certificate import Reader


def simplify(formula: Formula, reader: Reader) -> list[Formula]:
    """Formulas whose figures multiply to this one's.

    Factors that share no variable multiply. To their union H, the eliminated variables are put
    back, the last first, each with its clauses. The result must have the boxes of the formula.

    Putting x back keeps the figures if x is not in H, and H implies every resolvent on x. A box of
    H then satisfies the rests of all the clauses with x, or of all those with -x. So it extends to
    one value of x, or to 0, 1 and *. In both cases the signs sum to 1 and the extensions are
    connected; and as every box extends, so does every join of two points.
    """
    eliminated = []
    while reader.word == "eliminate":
        [[x]], field = reader.fields("eliminate")
        eliminated.append((x, [frozenset(each) for each in field]))
    factors = [set(map(frozenset, field)) for field in reader.fields("factors")]
    scopes = [variables_of(factor) for factor in factors]
    present = set().union(*scopes)
    require(len(present) == sum(map(len, scopes)), "two factors share a variable")
    left = sorted((clause for factor in factors for clause in factor), key=len)

    rebuilt = Boxes(left)
    for x, clauses in reversed(eliminated):
        require(x not in present, f"the eliminated variable {x} comes back")
        require(all(len(each & bar(x)) == 1 for each in clauses), f"{x} needs one sign a clause")
        ups = [each - {x} for each in clauses if x in each]
        downs = [each - {-x} for each in clauses if -x in each]
        require(not (ups and downs) or rebuilt.imply_either(ups, downs), f"{x} loses a resolvent")
        rebuilt.add(clauses)
        present |= variables_of(clauses)
    rebuilt.confirm(formula, "a clause is lost")
    removed = [clause for _, clauses in eliminated for clause in clauses]
    Boxes(formula).confirm(removed + left, "a new clause does not follow")
    return factors


def confirm_no_holes(formula: Formula, reader: Reader) -> None:
    """Confirm that the clusters equal Z. The hint calls one literal of each variable *high*.

    Let D(p) be the variables that are high in the point p and can flip there. Suppose that starring
    all of D(p) always gives a box inside. Every box has one highest point, so Z counts the points
    whose D is empty. Any two flips down from a point meet again a step lower, so by Newman's lemma
    each cluster has exactly one such point.

    Otherwise take a least S in D(p) whose box falsifies a clause C. It has two or more variables,
    C has the high literal of each, and any variable with both literals in C is among them. For any
    two of these literals a and b, setting b gives a box inside that falsifies -a and the rest of C.
    So it is enough that, for each pair, one of the two such boxes is ruled out.

    If no clause has three unbarred literals, then within each cluster let high mean false in one of
    its points. Barred variables are constant there, so no clause can be such a C.
    """
    high = set(reader.fields("no_holes")[0][0])
    movable = {v for v in variables_of(formula) if bar(v) not in formula}
    if all(sum(abs(literal) in movable for literal in clause) <= 2 for clause in formula):
        return
    require(all((v in high) != (-v in high) for v in movable), "a variable has no one high literal")
    boxes = Boxes(formula)
    for clause in formula:
        highs = [literal for literal in clause & high if abs(literal) in movable]
        paired = [literal for literal in highs if -literal in clause][:2]
        for a, b in combinations(highs, 2):
            if {a, b}.issuperset(paired):
                faces = (clause - {b} | {-a}, clause - {a} | {-b})
                require(any(map(boxes.imply, faces)), f"{a} and {b} may block each other")


def pin(formula: Formula, reader: Reader) -> tuple[Formula, int]:
    """Fix the colours of some vertices of a clique. Returns the formula, and its number of copies.

    The hint is a table of literals, a row for each vertex and a column for each colour. Every
    permutation of the columns must map the formula to itself. In any box the clique's rows have
    true literals in distinct columns, and a permutation takes those to the diagonal. With the
    diagonal true, every other literal of a pinned row must have a true negation. So in every box
    each pinned row has one colour and no star. That splits the boxes into isomorphic sets, one for
    each way to colour the pinned rows, which no flip connects.
    """
    pinned, unpinned, others = reader.fields("pin")
    clique, table, q = pinned + unpinned, pinned + unpinned + others, len(pinned[0])
    require(all(len(row) == q for row in table), "the rows differ in length")
    require(len(variables_of(table)) == q * len(table), "a variable is in the table twice")
    for width in (2, q):  # rotating the first two columns, and all, generates every permutation
        moves = {a: b for row in table for a, b in zip(row, row[1:width] + row[:1], strict=False)}
        moves |= {-a: -b for a, b in moves.items()}
        image = {frozenset(moves.get(each, each) for each in clause) for clause in formula}
        require(image == formula, "the colours are not symmetric")
    boxes = Boxes(formula)
    boxes.confirm(map(frozenset, clique), "a vertex of the clique needs no colour")
    rivals = ((-a, -b) for u, v in combinations(clique, 2) for a, b in zip(u, v, strict=True))
    boxes.confirm(map(frozenset, rivals), "two vertices of the clique may share a colour")
    if len(clique) > q:
        return {frozenset()}, 1
    diagonal = [frozenset([row[at]]) for at, row in enumerate(clique)]
    boxes.add(diagonal)
    absent = (-each for at, row in enumerate(pinned) for each in row if each != row[at])
    boxes.confirm((frozenset([each]) for each in absent), "a pinned vertex may change its colour")
    return formula.union(diagonal[: len(pinned)]), perm(q, len(pinned))
