"""The 3-colourings of a cycle, counted by winding number.

Walking round the cycle, each step raises or lowers the colour by one, modulo 3. A recolouring swaps
an up step with a down step beside it, so it keeps the winding number w = (ups - downs) / 3, and
connects all colourings with the same w, unless every step goes the same way: those six are frozen.
The other clusters are rings, round which all colours shift, so each adds 0 to Z(-1).
"""

from clustercount.exact.search.graphs.graph import Graph


def is_cycle(component: Graph) -> bool:
    return all(len(neighbours) == 2 for neighbours in component.values())


def clusters_and_z(length: int) -> tuple[int, int]:
    windings = sum((2 * ups - length) % 3 == 0 for ups in range(1, length))
    frozen = 6 if length % 3 == 0 else 0
    return windings + frozen, frozen
