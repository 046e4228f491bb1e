"""Neighbouring dots that look alike or not, and whether groupings follow that."""

import numpy as np
from numpy.typing import NDArray

from analysis.pairs import Floats, Indices, together
from grouping.labels import Labels
from grouping.stimulus import Stimulus


def neighbours(stimulus: Stimulus) -> tuple[Indices, Indices, Floats, NDArray[np.bool_]]:
    """The links of the minimum spanning tree: their ends, lengths, and whether the ends differ."""
    from scipy.sparse.csgraph import minimum_spanning_tree  # slow to load
    from scipy.spatial.distance import pdist, squareform

    distances = pdist(stimulus.points)
    # A zero would be taken for no link at all.
    tree = minimum_spanning_tree(squareform(distances + 1e-9 * (distances.max() or 1))).tocoo()
    looks = [np.array(stimulus.each(name)) for name in stimulus.varied]
    unlike = np.any([look[tree.row] != look[tree.col] for look in looks], axis=0)
    return tree.row, tree.col, tree.data, unlike


def by_likeness(stimulus: Stimulus, labels: Labels) -> Floats:
    """(m,): the share of like neighbours that are grouped, less that of unlike ones."""
    if stimulus.varied:
        first, second, _, unlike = neighbours(stimulus)
        if not unlike.all():
            joined = together(labels, (first, second))
            difference: Floats = joined[:, ~unlike].mean(axis=1) - joined[:, unlike].mean(axis=1)
            return difference
    return np.full(len(labels), np.nan)
