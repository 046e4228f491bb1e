"""Continuous `add` surfaces: choose where to look for saddles, and merge what is found."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

from grouping.code.discs import disc_trees
from grouping.code.merging import merge
from grouping.code.saddles import find_links
from grouping.code.spreads import Spreads
from grouping.hierarchy import Floats, Indices
from grouping.points import Points


def continuous_trees(spreads: Spreads) -> tuple[Indices, Floats]:
    points, log_peaks, reaches, powers = spreads.arrays
    n = len(points)
    orders, heights, partners = disc_trees(spreads, False)
    neighbours = _neighbour_pairs(points)
    for row, power in enumerate(powers.tolist()):
        tree = np.column_stack([orders[row, 1:], partners[row, orders[row, 1:]]])
        pairs = np.concatenate([neighbours, tree])
        room = 4 * len(pairs) + 16
        dots = np.array([points[:, 0], points[:, 1], log_peaks[row], 1 / reaches[row]])
        radius = 4.0 if n < 64 else 12 / n**0.5
        field = (
            dots,
            np.empty((5, n)),
            np.empty(n, np.int32),
            np.array([np.inf, np.inf, radius, 0]),
            power,
        )
        nodes = np.empty((2 * n + 2 * room, 2))
        counts = np.array([n, 0], np.int32)
        links = np.empty((2 * n + room, 3))
        count = find_links(
            field,
            pairs,
            nodes,
            np.full(n, -1, np.int32),
            np.empty((room, 3), np.int32),
            np.full(len(nodes), -1, np.int32),
            counts,
            links,
        )
        links[count : count + n - 1, :2], links[count : count + n - 1, 2] = tree, heights[row]
        orders[row], heights[row] = merge(links[: count + n - 1], int(counts[0]), (1, n))
    return orders, heights


def _neighbour_pairs(points: Points) -> NDArray[np.int64]:
    if len(points) < 4 or not np.ptp(points, axis=0).any():
        return np.column_stack(np.triu_indices(min(len(points), 3), 1))
    triangles = Delaunay(points, qhull_options="QJ Qbb").simplices
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).astype(np.int64)
