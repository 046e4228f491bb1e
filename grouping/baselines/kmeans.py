"""k-means from SciPy, started from Ward's groups so that nothing is left to chance."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.vq import vq

from grouping.baselines import linkage
from grouping.hierarchy import normalised
from grouping.labels import Labels, distinct, from_components
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options

MAX_GROUPS = 100
MAX_ROUNDS = 300


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """One grouping for each k up to `MAX_GROUPS`. The single guess has the k of Ward's."""
    ward = linkage.predict(["ward"], points, options)["ward"]
    points, _ = normalised(points)
    starts = [ward.candidate(level) for level in range(ward.candidate_count)[-MAX_GROUPS:]]
    found = from_components([_settle(points, start) for start in [ward.best, *starts]])
    return {"kmeans": Prediction(found[0], distinct(np.roll(found, -1, axis=0)))}


def _settle(points: Points, labels: Labels) -> Labels:
    """Lloyd's algorithm."""
    parts = np.where(labels > 0, labels, -np.arange(len(labels)))
    for _ in range(MAX_ROUNDS):
        _, parts, sizes = np.unique(parts, return_inverse=True, return_counts=True)
        centres = np.column_stack([np.bincount(parts, axis) / sizes for axis in points.T])
        previous, (parts, _) = parts, vq(points, centres, check_finite=False)
        if (parts == previous).all():
            break
    return parts
