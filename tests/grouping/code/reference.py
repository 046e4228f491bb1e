"""CODE written as plainly as possible, from the paper's formulas. It shares no code with ours."""

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from grouping import canonical


def log_strength(points, variant, places):
    between = cdist(points, points)
    nearest = np.where(between > 0, between, np.inf).min(axis=1, keepdims=True)
    sigma = float(variant.coefficient) * (
        nearest if variant.neighbour == "unique" else nearest.mean()
    )
    radii = cdist(points, places)
    if variant.distribution == "normal":
        logs, peak = -(radii**2) / (2 * sigma**2), 1 / (sigma * np.sqrt(2 * np.pi))
    else:
        logs, peak = -np.sqrt(2) * radii / sigma, 1 / (sigma * np.sqrt(2))
    if variant.peaks == "standard":
        logs = logs + np.log(peak)
    return logsumexp(logs, axis=0) if variant.intersection == "add" else logs.max(axis=0)


def log_surface(points, variant, grid):
    """Indexed by x, then y."""
    return log_strength(points, variant, np.indices(grid).reshape(2, -1).T).reshape(grid)


def labels_at(surface, points, log_threshold):
    return canonical(
        ndimage.label(surface >= log_threshold)[0][tuple(np.rint(points).astype(int).T)]
    )


def thresholds_of(surface):
    """One between each two of the surface's values that differ by more than rounding."""
    values = np.unique(surface)
    apart = np.diff(values) > 1e-13 * (1 + np.abs(values[1:]))
    return [np.inf, *((values[1:] + values[:-1]) / 2)[apart][::-1], -np.inf]


def every_level(surface, points):
    """Label the regions at every threshold."""
    found = (tuple(labels_at(surface, points, level).tolist()) for level in thresholds_of(surface))
    return [list(labels) for labels in dict.fromkeys(found)]


def levels_by_halving(surface, points):
    """The same, skipping thresholds between two that give one grouping."""
    thresholds = thresholds_of(surface)

    def at(index):
        return labels_at(surface, points, thresholds[index]).tolist()

    def between(low, high, first, last):
        if first == last or high - low == 1:
            return [] if first == last else [last]
        middle = (low + high) // 2
        labels = at(middle)
        return between(low, middle, first, labels) + between(middle, high, labels, last)

    return [at(0), *between(0, len(thresholds) - 1, at(0), at(-1))]
