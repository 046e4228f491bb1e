"""Tests against chance and between paired scores, and the correction for making many."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from analysis.pairs import Floats


def holm(p_values: Floats) -> Floats:
    """Holm's adjusted p values. NaN stays NaN, and is not counted as a test."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(
        0, 1
    )
    return adjusted


@lru_cache(maxsize=1024)
def log_bell(dot_count: int) -> float:
    """The natural log of the number of ways to group some dots, by Dobinski's series."""
    terms = np.arange(1, dot_count + 40)
    return float(special.logsumexp(dot_count * np.log(terms) - special.gammaln(terms + 1))) - 1


def chance_p(matches: ArrayLike, judgments: int, levels: ArrayLike, dot_count: int) -> Floats:
    """One-sided binomial p of so many matches, if judgments were drawn from all groupings alike."""
    chance = np.minimum(np.exp(np.log(levels) - log_bell(dot_count)), 1)
    return np.asarray(stats.binom.sf(np.asarray(matches) - 1, judgments, chance))


def signed_ranks(differences: Floats) -> tuple[float, float, float]:
    """Wilcoxon's statistic, its two-sided p, and the rank-biserial correlation, which is signed.

    Zero differences are dropped. With nothing left, all three are NaN.
    """
    rounded = differences.round(9)  # so that rounding splits no ties
    changed = rounded[rounded != 0]
    if not len(changed):
        return np.nan, np.nan, np.nan
    result, ranks = stats.wilcoxon(rounded), stats.rankdata(np.abs(changed))
    return float(result.statistic), float(result.pvalue), ranks @ np.sign(changed) / ranks.sum()
