"""Continuous `add` surfaces: choose where to look for saddles, and merge what is found."""

import numpy as np

from grouping.code.discs import disc_trees
from grouping.code.merging import merge
from grouping.code.mesh import sides, triangulate
from grouping.code.saddles import LINKS, NODES, Field, Integers, Search, explore
from grouping.code.spreads import Spreads
from grouping.hierarchy import Floats, Indices
from grouping.points import Points

# Searches allowed for each pair of neighbours. Patterns need fewer than two.
BUDGET = 4


def continuous_trees(spreads: Spreads) -> tuple[Indices, Floats]:
    """Dendrograms of s surfaces, for dots within [-1, 1].

    A sum is never below its largest term, so the tree of the `max` surface is made of real paths.
    It connects all dots, and is exact where spreads are too narrow for a saddle to be resolved.
    """
    orders, heights, partners = disc_trees(spreads, on_grid=False)
    trees = np.stack([orders, np.take_along_axis(partners, orders, axis=1)], axis=2)[:, 1:]
    neighbours = sides(triangulate(spreads.points)).reshape(-1, 2)
    radius = _zone_radius(spreads.points, neighbours)
    for row, tree in enumerate(trees):
        pairs = np.concatenate([neighbours, tree])
        search = _new_search(
            spreads.points, BUDGET * len(pairs), np.column_stack([tree, heights[row]])
        )
        explore(_field(spreads, row, radius), search, pairs)
        links, node_count = search.links[: search.counts[LINKS]], int(search.counts[NODES])
        orders[row], heights[row] = merge(links, node_count, (1, len(spreads.points)))
    return orders, heights


def _zone_radius(points: Points, neighbours: Integers) -> float:
    """A zone spans a few neighbours, or all of a pattern too small to gain from zones."""
    if len(points) < 64:
        return 8.0
    return 2 * float(np.median(np.abs(np.diff(points[neighbours], axis=1)).sum(axis=2)))


def _field(spreads: Spreads, row: int, radius: float) -> Field:
    size = len(spreads.points)
    dots = np.array([*spreads.points.T, spreads.log_peaks[row], 1 / spreads.reaches[row]])
    zone = np.array([np.inf, np.inf, radius, 0])
    return Field(
        dots, np.empty((5, size)), np.empty(size, np.int64), zone, int(spreads.powers[row])
    )


def _new_search(points: Points, budget: int, known_links: Floats) -> Search:
    # Each dot and each pair can lead to one saddle, and each saddle to two new hilltops.
    size = len(points)
    places, links = np.empty((4 * size + 2 * budget, 2)), np.empty((3 * size + budget, 3))
    places[:size], links[: size - 1] = points, known_links
    tops, newest = np.full((2, len(places)), -1)
    pairs, counts = np.empty((budget, 3), np.int64), np.array([size, 0, size - 1])
    return Search(places, tops, pairs, newest, links, counts)
