"""k-means as scikit-learn runs it with `n_init=10`, but for every k in one quick pass."""

import math
from collections.abc import Sequence

import numpy as np

from grouping.compiled import kernel
from grouping.hierarchy import Floats, Indices, elbow_among, normalised
from grouping.labels import distinct, from_components
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options

MAX_GROUPS = 50
STARTS = 10
MAX_ROUNDS = 100


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """For each k from `MAX_GROUPS` down to 1, the tightest result of ten seeded starts."""
    points, _ = normalised(points)
    # Sorting makes the result independent of the order of the dots.
    order = np.lexsort(points.T)
    most = min(MAX_GROUPS, len(np.unique(points @ (1, 1j))))
    parts = np.zeros((most, STARTS, len(points)), np.int32)
    scatter = np.empty((most, STARTS))
    _settle(points[order], _seeds(points[order], most), np.empty((most, 5)), parts, scatter)
    tightest = parts[np.arange(most), scatter.argmin(axis=1)]
    candidates = distinct(from_components(tightest[::-1, order.argsort()]))
    return {"kmeans": Prediction(elbow_among(points, candidates), candidates)}


def _seeds(points: Points, count: int) -> Floats:
    """(count, STARTS, 2) centres by greedy k-means++. The first k of them start the run for k."""
    rng, starts = np.random.default_rng(0), np.arange(STARTS)
    chosen = [rng.integers(len(points), size=STARTS)]
    places = points @ (1, 1j)
    squares = np.abs(places - places[chosen[0], None]) ** 2
    for draws in rng.random((count - 1, 2 + int(math.log(count)), STARTS, 1)):
        running = squares.cumsum(axis=1)
        tried = (running >= draws * running[:, -1:]).argmax(axis=2)
        after = np.minimum(squares, np.abs(places - places[tried, None]) ** 2)
        best = after.sum(axis=2).argmin(axis=0), starts
        chosen.append(tried[best])
        squares = after[best]
    return points[np.array(chosen)]


@kernel
def _settle(
    points: Points, seeds: Floats, centres: Floats, parts: Indices, scatter: Floats
) -> None:
    """Lloyd's algorithm. A row of `centres` is x and y, then its dots' sums of x, y and 1."""
    for last in range(len(seeds)):
        for start in range(STARTS):
            for part in range(last + 1):
                centres[part, 2], centres[part, 3] = seeds[part, start, 0], seeds[part, start, 1]
                centres[part, 4] = 1.0
            for _ in range(MAX_ROUNDS):
                for part in range(last + 1):
                    if centres[part, 4] > 0:
                        centres[part, 0] = centres[part, 2] / centres[part, 4]
                        centres[part, 1] = centres[part, 3] / centres[part, 4]
                    centres[part, 2] = centres[part, 3] = centres[part, 4] = 0.0
                moved, scatter[last, start] = False, 0.0
                for dot in range(len(points)):
                    x, y, least, nearest = points[dot, 0], points[dot, 1], math.inf, 0
                    for part in range(last + 1):
                        dx, dy = centres[part, 0] - x, centres[part, 1] - y
                        if dx * dx + dy * dy < least:
                            least, nearest = dx * dx + dy * dy, part
                    moved |= parts[last, start, dot] != nearest
                    parts[last, start, dot] = nearest
                    scatter[last, start] += least
                    centres[nearest, 2] += x
                    centres[nearest, 3] += y
                    centres[nearest, 4] += 1
                if not moved:
                    break
