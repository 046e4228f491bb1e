"""The 48 CODE variants as they would be written with NumPy, and SciPy or Higra for the regions.

Both peers share the distances and the 12 different spreads between variants.
"""

from collections.abc import Iterator
from itertools import product

import higra
import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import fcluster, linkage

from grouping.code.variants import FACTORS, Variant


def surfaces(points, grid) -> Iterator[tuple[str, np.ndarray]]:
    rows, columns = np.ogrid[: grid[1], : grid[0]]
    squares = (columns - points[:, 0, None, None]) ** 2 + (rows - points[:, 1, None, None]) ** 2
    radii = np.sqrt(squares)
    between = np.linalg.norm(points[:, None] - points, axis=2)
    nearest = np.where(between > 0, between, np.inf).min(axis=1)[:, None, None]
    factors = FACTORS["distribution"], FACTORS["neighbour"], FACTORS["coefficient"]
    for distribution, neighbour, coefficient in product(*factors):
        sigma = float(coefficient) * (nearest if neighbour == "unique" else nearest.mean())
        if distribution == "normal":
            rescaled, peak = np.exp(squares * (-0.5 / sigma**2)), 1 / (sigma * np.sqrt(2 * np.pi))
        else:
            rescaled, peak = np.exp(radii * (-np.sqrt(2) / sigma)), 1 / (sigma * np.sqrt(2))
        for peaks, spreads in (("rescaled", rescaled), ("standard", rescaled * peak)):
            for how, surface in (("add", spreads.sum(axis=0)), ("max", spreads.max(axis=0))):
                yield Variant(peaks, how, distribution, neighbour, coefficient).name, surface


def by_bisection(points, grid):
    """The paper's method: halve every range of thresholds that may still hide a level."""
    at_dots = tuple(points.astype(int).T[::-1])
    return {name: _bisect(surface, at_dots) for name, surface in surfaces(points, grid)}


def _bisect(surface, at_dots):
    thresholds, count = np.unique(surface), len(at_dots[0])
    levels = {count: np.zeros(count, int), 1: np.ones(count, int)}
    ranges = [(0, 1, len(thresholds), count)]
    while ranges:
        low, fewest, high, most = ranges.pop()
        if most - fewest > 1 and high - low > 1:
            middle = (low + high) // 2
            labels = ndimage.label(surface >= thresholds[middle])[0][at_dots]
            parts = len(set(labels.tolist()) - {0}) + int((labels == 0).sum())
            levels[parts] = labels
            ranges += [(low, fewest, middle, parts), (middle, parts, high, most)]
    return np.array(list(levels.values()))


def by_max_tree(points, grid):
    """Two dots merge at the height of their lowest common ancestor in Higra's max-tree."""
    graph = higra.get_4_adjacency_implicit_graph(grid[::-1])
    cells = (points @ (1, grid[0])).astype(int)
    one, other = (cells[index] for index in np.triu_indices(len(points), 1))
    found = {}
    for name, surface in surfaces(points, grid):
        tree, heights = higra.component_tree_max_tree(graph, surface)
        # Without its tables, which cost more than they save for so few pairs.
        merges = heights[tree.lowest_common_ancestor(one, other)]
        joins = linkage(np.unique(-merges, return_inverse=True)[1] + 1.0, "single")
        cuts = [0, *np.unique(joins[:, 2])]
        found[name] = np.array([fcluster(joins, cut, "distance") for cut in cuts])
    return found
