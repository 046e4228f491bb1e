"""Analyses of variance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, stats
from scipy.linalg import helmert
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import lsqr

from analysis.pairs import Floats
from analysis.statistics.significance import holm

# A sum of squares below this share of the data's own is rounding.
NEGLIGIBLE = 1e-20


def factorial_anova(scores: Floats, factors: Sequence[str]) -> pd.DataFrame:
    """Every main effect and interaction, for (subjects, levels of each factor, ...) scores.

    `f` and `p` are for repeated measures: each effect against its own interaction with subjects,
    with the Greenhouse-Geisser `epsilon` applied to `p`. The `pooled_` columns treat all scores as
    independent. An effect with no error variance has no test.
    """
    floor = NEGLIGIBLE * float((scores**2).sum())
    effects = [
        axes
        for order in range(1, len(factors) + 1)
        for axes in combinations(range(len(factors)), order)
    ]
    table = pd.DataFrame(
        [_effect(_contrasts(scores, axes), floor) for axes in effects],
        columns=["df", "error_df", "ss", "error_ss", "epsilon"],
    )
    table.insert(0, "effect", [" × ".join(factors[axis] for axis in axes) for axes in effects])
    table["ms"] = table.ss / table.df
    table["f"] = table.ms / (table.error_ss / table.error_df)
    table["p"] = stats.f.sf(table.f, table.df * table.epsilon, table.error_df * table.epsilon)
    table["p_holm"] = holm(table.p.to_numpy())
    table["partial_eta_squared"] = table.ss / (table.ss + table.error_ss)
    within_cells = float(((scores - scores.mean(axis=0)) ** 2).sum())
    table["pooled_error_df"] = pooled_df = scores.size - scores[0].size
    table["pooled_f"] = table.ms * pooled_df / (within_cells if within_cells > floor else np.nan)
    table["pooled_p"] = stats.f.sf(table.pooled_f, table.df, pooled_df)
    return table


def _contrasts(scores: Floats, axes: tuple[int, ...]) -> Floats:
    """(subjects, df): each subject's scores on an orthonormal basis of one effect."""
    for axis, levels in enumerate(scores.shape[1:]):
        basis = helmert(levels, full=True)
        scores = np.tensordot(scores, basis[1:] if axis in axes else basis[:1], (1, 1))
    return scores.reshape(len(scores), -1)


def _effect(contrasts: Floats, floor: float) -> tuple[int, int, float, float, float]:
    (subjects, df), mean = contrasts.shape, contrasts.mean(axis=0)
    scatter = (contrasts - mean).T @ (contrasts - mean)
    error = float(scatter.trace()) if scatter.trace() > floor else np.nan
    epsilon = error**2 / (df * (scatter**2).sum() or 1)
    return df, df * (subjects - 1), subjects * float(mean @ mean), error, epsilon


@dataclass(frozen=True)
class OneWay:
    """`omega_squared` estimates the share of variance between groups without η²'s upward bias."""

    df: int
    error_df: int
    f: float
    p: float
    eta_squared: float
    omega_squared: float


def one_way_anova(values: Floats, groups: ArrayLike, blocks: ArrayLike = 0) -> OneWay | None:
    """The effect of `groups`, after any effect of `blocks` is taken out.

    The design may be incomplete. None unless groups can be compared and some error is left.
    """
    by_block, by_group = (
        _indicators(np.broadcast_to(each, len(values))) for each in (blocks, groups)
    )
    left = values - by_block @ (by_block.T @ values)
    design = sparse.hstack([by_block, by_group], "csr")
    error = float(((left - design @ lsqr(design, left, atol=1e-13, btol=1e-13)[0]) ** 2).sum())
    rank = design.shape[1] - connected_components(design.T @ design)[0]
    df, error_df, total = rank - by_block.shape[1], len(values) - rank, float(left @ left)
    if not df or not error_df or error <= NEGLIGIBLE * (values @ values):
        return None
    effect, noise = max(total - error, 0), error / error_df
    f, omega = effect / df / noise, max(effect - df * noise, 0) / (total + noise)
    return OneWay(df, error_df, f, float(stats.f.sf(f, df, error_df)), effect / total, omega)


def _indicators(levels: ArrayLike) -> sparse.csr_array:
    """An orthonormal column for each level."""
    _, level, sizes = np.unique(levels, return_inverse=True, return_counts=True)
    return sparse.csr_array((sizes[level] ** -0.5, (np.arange(len(level)), level)))
