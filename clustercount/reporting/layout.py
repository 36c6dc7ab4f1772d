"""Where to draw the vertices of a small graph, so that an edge is about one unit long."""

import math
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.float64]  # a row (x, y) for each vertex

ROUNDS = 150
GAP = 1.2  # between components


def _connected(graph: Any) -> Places:
    """Stress majorization (Gansner, Koren and North, 2004), from classical scaling.

    networkx has no layout that follows graph distances without SciPy.
    """
    count = len(graph)
    if count <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[:count]
    lengths = dict(nx.all_pairs_shortest_path_length(graph))
    distances = np.array([[lengths[u][v] for v in graph] for u in graph], float)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(centring @ distances**2 @ centring / -2)
    places = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    # Symmetry puts vertices of a cube on one spot, which majorization would never part.
    places += np.random.default_rng(0).normal(0, 0.05, places.shape)

    inverse = 1 / (distances + np.diag([np.inf] * count))
    weights = inverse**2
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    for _ in range(ROUNDS):
        spots = places[:, 0] + 1j * places[:, 1]
        pulls = inverse / np.maximum(np.abs(spots[:, None] - spots), 1e-9)
        places = solver @ (pulls.sum(axis=1)[:, None] * places - pulls @ places)
    return np.asarray(places - places.min(axis=0))


def layout(graph: Any) -> dict[Any, tuple[float, float]]:
    """Each component by itself, the largest first, in rows."""
    components = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    parts = [nx.Graph(graph.subgraph(vertices)) for vertices in components]
    drawn = list(map(_connected, parts))
    extents = [places.max(axis=0) + GAP for places in drawn]
    area = sum(width * height for width, height in extents)
    row_width = max([1.3 * math.sqrt(area), *(width for width, _ in extents)])
    found: dict[Any, tuple[float, float]] = {}
    left = top = row_height = 0.0
    for part, places, (width, height) in zip(parts, drawn, extents, strict=True):
        if left + width > row_width:
            left, top, row_height = 0, top + row_height, 0
        found |= {v: (left + x, -top - y) for v, (x, y) in zip(part, places.tolist(), strict=True)}
        left, row_height = left + width, max(row_height, height)
    return found
