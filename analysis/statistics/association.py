"""Correlation, and agreement between raters."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.pairs import Floats


def correlation(first: ArrayLike, second: ArrayLike, given: ArrayLike | None = None) -> float:
    """Pearson's r, or the partial r with `given` held fixed. NaN if either does not vary."""
    pair = np.column_stack([first, second]).astype(np.float64)
    known = np.column_stack([np.ones(len(pair)), *([] if given is None else [given])])
    left = pair - known @ np.linalg.lstsq(known, pair)[0]
    spreads = np.linalg.norm(left, axis=0)
    if (spreads <= 1e-10 * np.linalg.norm(pair, axis=0)).any():
        return np.nan
    return float(np.clip(left[:, 0] @ left[:, 1] / spreads.prod(), -1, 1))


def krippendorff_alpha(votes: Floats, distances: Floats) -> float:
    """Alpha from (units, values) counts of raters, and (values, values) squared distances.

    Units with one rater are left out. NaN where the remaining ratings do not vary.
    """
    paired = votes[votes.sum(axis=1) > 1]
    totals = paired.sum(axis=0)
    expected = totals @ distances @ totals
    if not expected:
        return np.nan
    observed = (((paired @ distances) * paired).sum(axis=1) / (paired.sum(axis=1) - 1)).sum()
    return float(1 - observed * (totals.sum() - 1) / expected)
