"""Signs that a lasso stroke was not a careful hand's. A stroke is (k, 3): x, y and ms."""

import numpy as np
from numpy.typing import NDArray

# One loop travels about 0.8 of its bounding box's perimeter, and a double loop 1.6.
SCRIBBLE_LAPS = 2.5
FEWEST_POINTS = 8


def is_scribble(stroke: NDArray[np.float64]) -> bool:
    path = stroke[:, :2]
    travelled = np.hypot(*np.diff(path, axis=0).T).sum()
    return bool(travelled > SCRIBBLE_LAPS * 2 * np.ptp(path, axis=0).sum())


def is_mechanical(stroke: NDArray[np.float64]) -> bool:
    """Drawn in no time, or at one unvarying speed. A hand speeds up and slows down."""
    steps = np.diff(stroke, axis=0)
    if steps[:, 2].sum() <= 0:
        return True
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    low, middle, high = np.sort(lengths)[[len(lengths) // 4, len(lengths) // 2, -len(lengths) // 4]]
    return bool(middle > 0 and high - low < 0.02 * middle and np.ptp(steps[:, 2]) <= 1)
