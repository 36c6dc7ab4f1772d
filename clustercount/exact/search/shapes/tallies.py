"""Marginals over solutions and by Z(-1), from the trace of a piece."""

from collections import Counter, defaultdict

from clustercount._native.search import Role, Trace, tally_sides, total_where_true
from clustercount.exact.compiled import Points, Tallies, Weighed
from clustercount.exact.search.shapes.pieces import Piece


def weigh(piece: Piece, trace: Trace, signed: bool) -> Weighed:
    """The trace has every solution or, if `signed`, every box."""
    sides = tally_sides(trace)
    is_value = (piece.roles == Role.VALUE).tolist()
    tallies: Tallies = defaultdict(Counter)
    both_values: dict[int, int] = defaultdict(int)
    value_booleans: dict[int, dict[int, int]] = defaultdict(dict)
    for owner, value, boolean, sign in piece.cells.rows():
        if signed and is_value[boolean]:
            value_booleans[owner][value] = boolean
            continue
        # A box with a star holds both values, and counts for neither alone.
        star = sides[boolean][2]
        tallies[owner][1 << value] = sides[boolean][sign] + star
        if both_values[owner] and signed:
            tallies[owner][both_values[owner] | 1 << value] = -star
        both_values[owner] = 1 << value
    for owner, booleans in value_booleans.items():
        tallies[owner] = _by_sets(trace, booleans)
    return Weighed(sum(sides[0]), tallies)


def weigh_evenly(colourings: int, monochrome_points: Points) -> Weighed:
    """Colours are interchangeable, so a vertex has each one in equally many colourings."""
    share = colourings // len(monochrome_points)
    tallies: Tallies = defaultdict(Counter)
    for point in monochrome_points.tolist():
        for variable, value in enumerate(point):
            tallies[variable][1 << value] += share
    return Weighed(colourings, tallies)


def _by_sets(trace: Trace, booleans: dict[int, int]) -> Counter[int]:
    """Z(-1) of the points where a variable may take all of a set, after Moebius inversion."""
    shares: Counter[int] = Counter()
    possible = [0]
    for value in booleans:
        for larger in [mask | 1 << value for mask in possible]:
            members = [boolean for own, boolean in booleans.items() if larger >> own & 1]
            if (z := total_where_true(trace, members)) is not None:
                shares[larger] = z
                possible.append(larger)
    for value in booleans:
        for mask in shares:
            if not mask >> value & 1:
                shares[mask] -= shares[mask | 1 << value]
    return shares
