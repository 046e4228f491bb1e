"""Ward's and average linkage, from SciPy."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from grouping.hierarchy import Floats, Indices, find_levels, normalised
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options

TOLERANCE = 1e-9


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """Every cut of each method's tree. Joins at one distance are one level."""
    points, _ = normalised(points)
    trees = [_dendrogram(points, method) for method in names]
    orders, distances = (np.array(part) for part in zip(*trees, strict=True))
    levels = find_levels(points, orders, -distances, TOLERANCE * distances)
    guesses = levels.cut(np.arange(len(names)), levels.elbows)
    return {name: Prediction(guesses[row], levels.nesting(row)) for row, name in enumerate(names)}


def _dendrogram(points: Points, method: str) -> tuple[Indices, Floats]:
    count = len(points)
    joins = linkage(pdist(points), method) if count > 1 else np.zeros((0, 4))
    sizes = np.concatenate([np.ones(count), joins[:, 3]]).astype(int)
    starts, distances = np.zeros(len(sizes), int), np.empty(count - 1)
    for join, (left, right) in reversed(list(enumerate(joins[:, :2].astype(int).tolist()))):
        starts[left] = starts[count + join]
        starts[right] = starts[left] + sizes[left]
        distances[starts[right] - 1] = joins[join, 2]
    return np.argsort(starts[:count]).astype(np.int32), distances
