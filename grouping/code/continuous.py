"""Continuous `add` surfaces: choose where to look for saddles, and merge what is found."""

import numpy as np

from grouping.code.discs import disc_trees
from grouping.code.merging import merge
from grouping.code.mesh import sides, triangulate
from grouping.code.saddles import (
    LINKS,
    LOG_PEAK,
    NODES,
    SHARPNESS,
    Field,
    Integers,
    Search,
    explore,
)
from grouping.code.spreads import Spreads
from grouping.hierarchy import Floats, Indices
from grouping.points import Points

# Searches allowed for each pair of neighbours. Patterns need fewer than two.
BUDGET = 4
FEWEST_FOR_ZONES = 64
# A radius that spans all dots, which lie within [-1, 1], and every search around them.
WHOLE_FIELD = 8.0


def continuous_trees(spreads: Spreads) -> tuple[Indices, Floats]:
    """Dendrograms of s surfaces, for dots within [-1, 1].

    A sum is never below its largest term, so the tree of the `max` surface is made of real paths.
    It connects all dots, and is exact where spreads are too narrow for a saddle to be resolved.
    """
    orders, heights, partners = disc_trees(spreads, on_grid=False)
    trees = np.stack([orders, np.take_along_axis(partners, orders, axis=1)], axis=2)[:, 1:]
    neighbours = sides(triangulate(spreads.points)).reshape(-1, 2)
    radius = _zone_radius(spreads.points, neighbours)
    search = _empty_search(spreads.points, BUDGET * (len(neighbours) + trees.shape[1]))
    for row, field in enumerate(_fields(spreads, radius)):
        _restart(search, trees[row], heights[row])
        explore(field, search, np.concatenate([neighbours, trees[row]]))
        links, node_count = search.links[: search.counts[LINKS]], int(search.counts[NODES])
        orders[row], heights[row] = merge(links, node_count, (1, len(spreads.points)))
    return orders, heights


def _zone_radius(points: Points, neighbours: Integers) -> float:
    """A zone spans a few neighbours, or all of a pattern too small to gain from zones."""
    if len(points) < FEWEST_FOR_ZONES:
        return WHOLE_FIELD
    return 2 * float(np.median(np.abs(np.diff(points[neighbours], axis=1)).sum(axis=2)))


def _fields(spreads: Spreads, radius: float) -> list[Field]:
    """One for each surface. They take turns with one scratch space."""
    count, size = spreads.reaches.shape
    dots = np.empty((count, 4, size))
    dots[:, :2] = spreads.points.T
    dots[:, LOG_PEAK], dots[:, SHARPNESS] = spreads.log_peaks, 1 / spreads.reaches
    near, indices = np.empty((5, size)), np.empty(size, np.int64)
    zones = np.tile([np.inf, np.inf, radius, 0], (count, 1))
    return [
        Field(own, near, indices, zone, int(power))
        for own, zone, power in zip(dots, zones, spreads.powers.tolist(), strict=True)
    ]


def _empty_search(points: Points, budget: int) -> Search:
    # Each dot and each pair can lead to one saddle, and each saddle to two new hilltops.
    size = len(points)
    places, links = np.empty((4 * size + 2 * budget, 2)), np.empty((3 * size + budget, 3))
    places[:size] = points
    tops, newest = np.empty((2, len(places)), np.int64)
    pairs, counts = np.empty((budget, 3), np.int64), np.empty(3, np.int64)
    return Search(places, tops, pairs, newest, links, counts)


def _restart(search: Search, tree: Indices, heights: Floats) -> None:
    """Forget the last surface, and start from the links of this one's `max` tree."""
    known = len(tree)
    search.tops[:] = search.newest[:] = -1
    search.links[:known, :2], search.links[:known, 2] = tree, heights
    search.counts[:] = known + 1, 0, known
