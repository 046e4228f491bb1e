"""The adjusted Rand index, from counts of the pairs of dots that groupings keep together."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def adjusted(shared: Floats, ours: Floats, theirs: Floats, dot_count: int) -> Floats:
    """Adjusted Rand indices from shared pairs (k, m) and pair counts (k,) and (m,), or all (k,).

    The counts are whole numbers, so the index is exactly 1 for equal groupings and for no others.
    """
    pairs = dot_count * (dot_count - 1) / 2
    if shared.ndim == 2:
        ours = ours[:, None]
    expected = ours * theirs
    room = ours * (pairs / 2) + theirs * (pairs / 2) - expected
    gained = shared * pairs - expected
    index: Floats = np.divide(gained, room, out=np.ones(room.shape), where=room > 0)
    return index
