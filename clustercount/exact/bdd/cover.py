"""The figures of a formula, from its cubes.

The clusters of the unstarred cubes are *cells*, numbered cube after cube. They are listed, so
this suits formulas with thousands of clusters but not with millions.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import accumulate
from math import inf

from clustercount.exact.bdd.cubes import Cube
from clustercount.exact.bdd.euler import Euler
from clustercount.exact.bdd.formula import Box
from clustercount.exact.bdd.glue import glued, unite
from clustercount.exact.bdd.numbering import Numbering
from clustercount.results.events import Figure

MOST_CELLS = 300_000


class CubeCover:
    """Takes the cubes one by one, and keeps only plain data."""

    def __init__(self, box: Box, wanted: Collection[Figure], census: bool = False) -> None:
        self.wanted = wanted
        self.census = census  # keep all that a census needs
        self.most_dimension = (
            inf if Figure.Z_MINUS_ONE in wanted else int(Figure.CLUSTERS in wanted)
        )
        self.solutions = self.z_minus_one = self.cells = 0
        self.cubes: list[tuple[int, Numbering]] = []  # each with its first cell
        self.z_of_cells: Counter[int] = Counter()
        self._insides: list[int] = []  # for each cube, a bit for each value in its box
        self._first_bit = dict(
            zip(box, accumulate(map(int.bit_length, box.values()), initial=0), strict=False)
        )
        self._earlier: dict[int, int] = {}
        self._listed = 0

    @property
    def clusters(self) -> int:
        return self.cells - len(self._earlier)

    def take(self, cube: Cube) -> bool:
        diagram, euler = cube.diagram, Euler(cube.diagram.nodes)
        if Figure.Z_MINUS_ONE in self.wanted:
            self.z_minus_one += cube.sign * euler.of(diagram.root)
        if not cube.stars:
            self.solutions += diagram.solutions()
        if Figure.CLUSTERS not in self.wanted or (cube.dimension > 1 and not self.census):
            return True
        numbering = glued(diagram, whole=self.census and not cube.stars)
        self._listed += numbering.clusters
        if self._listed > MOST_CELLS:
            return False
        if cube.stars:
            cells = [self._glue_along(cube, numbering, each) for each in range(numbering.clusters)]
        else:
            cells = list(range(self.cells, self.cells + numbering.clusters))
            self.cubes.append((self.cells, numbering))
            self._insides.append(self._as_bits(numbering.box))
            self.cells += numbering.clusters
        if self.census:
            z = euler.of(diagram.root)
            for cluster, cell in enumerate(cells[1:], 1):
                share = euler.of(numbering.node_of(cluster, diagram))
                self.z_of_cells[cell] += cube.sign * share
                z -= share
            self.z_of_cells[cells[0]] += cube.sign * z
        return True

    def cell_of(self, point: Mapping[int, int]) -> int | None:
        """The cell of a solution. In a census, None for any other point."""
        bits = self._as_bits({variable: 1 << point[variable] for variable in self._first_bit})
        for inside, (first, numbering) in zip(self._insides, self.cubes, strict=True):
            if bits & inside == bits:
                cluster = numbering.locate(point)
                return None if cluster is None else first + cluster
        return None

    def first_cell(self, cell: int) -> int:
        """The first cell of a cell's cluster."""
        while cell in self._earlier:
            cell = self._earlier[cell]
        return cell

    def _as_bits(self, box: Box) -> int:
        return sum(mask << self._first_bit[variable] for variable, mask in box.items())

    def _glue_along(self, cube: Cube, numbering: Numbering, cluster: int) -> int:
        """Unite the cells that a starred cube's cluster links, and return one that it lies on."""
        point = numbering.pick(cluster)
        cell = self.cell_of(point)
        assert cell is not None
        if cube.dimension == 1:
            [(variable, values)] = cube.stars.items()
            other = self.cell_of(point | {variable: values.bit_length() - 1})
            assert other is not None
            unite(self._earlier, 0, 0, {(cell, other)})
        return cell
