"""HDBSCAN, from scikit-learn."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import HDBSCAN

from grouping.hierarchy import normalised
from grouping.labels import distinct, from_components
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options

DEFAULT_SIZE = 5
SIZES = (2, 3, 4, DEFAULT_SIZE, 8, 15, 30)


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """One grouping for each smallest cluster size. The single guess is the library's default."""
    points, _ = normalised(points)
    found = from_components([_clusters(points, size) for size in SIZES])
    return {"hdbscan": Prediction(found[SIZES.index(DEFAULT_SIZE)], distinct(found))}


def _clusters(points: Points, size: int) -> np.ndarray:
    # The method never returns a lone cluster, so it needs room for two.
    if len(points) < 2 * size:
        return np.full(len(points), -1)
    return np.asarray(HDBSCAN(min_cluster_size=size, copy=True).fit(points).labels_)
