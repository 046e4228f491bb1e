"""The panel: how well everyone else's groupings predict each person's."""

import numpy as np
from numpy.typing import NDArray

from analysis.consensus import summed_ari
from analysis.dataset import Answers
from analysis.scores import SCORES, Floats, ari, distinct_rows


def panel_scores(answers: Answers) -> Floats:
    """(m, 3), leaving all of a person's judgments out of their panel. NaN with nobody else."""
    people, person, own_counts = np.unique(answers.person, return_inverse=True, return_counts=True)
    if len(people) < 2:
        return np.full((len(answers), len(SCORES)), np.nan)
    groupings, chosen = distinct_rows(answers.values)
    counts, room = np.bincount(chosen), answers.values.shape[1]
    fit = summed_ari(groupings, counts)
    kept = _contenders(counts, fit, room, int(own_counts.max()))

    indices = ari(answers.values, groupings[kept])
    starts = np.cumsum(own_counts) - own_counts
    others = counts[kept] - np.add.reduceat((chosen[:, None] == kept).astype(np.intp), starts)
    others_fit = np.where(others > 0, fit[kept] - np.add.reduceat(indices, starts), -np.inf).round(
        9
    )
    commonest = np.lexsort((-others_fit, -others))[:, :room]
    is_offered = np.take_along_axis(others, commonest, axis=1)[person] > 0
    best = np.take_along_axis(indices, commonest[person], axis=1).max(
        axis=1, where=is_offered, initial=-1
    )
    single = indices[np.arange(len(answers)), others_fit.argmax(axis=1)[person]]
    return np.column_stack([best == 1, best, single])


def _contenders(
    counts: NDArray[np.intp], fit: Floats, room: int, most_own: int
) -> NDArray[np.intp]:
    """The groupings that can be a candidate or the guess for someone, whoever is left out."""
    slack = 1.5 * most_own + 1e-6  # ARI runs from -0.5 to 1
    last = np.lexsort((-fit, -counts))[: room + most_own][-1]
    is_common = (counts > counts[last]) | ((counts == counts[last]) & (fit >= fit[last] - slack))
    return np.flatnonzero(is_common | (fit >= np.sort(fit)[-most_own - 1 :][0] - slack))
