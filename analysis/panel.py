"""The panel: each person predicted by everyone else, and scored like a model."""

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Answers
from analysis.pairs import Floats, Indices, blocks, unique_rows
from analysis.scores import SCORES, ari, total_ari

PANEL = "panel"
# Sums of indices that agree to this many decimals are tied.
TIE_DECIMALS = 8


def panel_scores(answers: Answers) -> Floats:
    """(m, 3) `SCORES`, or NaN where nobody else judged the pattern.

    For one person, the candidates are the n commonest groupings of everyone else. The single guess
    is the candidate with the highest mean ARI to those people's groupings. That mean also breaks
    ties in frequency, and the labels' lexical order breaks the rest.
    """
    scores = np.full((len(answers), len(SCORES)), np.nan)
    person, repeats = _people(answers)
    if len(repeats) < 2:
        return scores
    distinct, given, counts = unique_rows(answers.values)
    totals, limit = total_ari(distinct, distinct, counts), distinct.shape[1]
    short = _shortlist(counts, totals, limit, int(repeats.max()))
    for block in blocks(len(repeats), len(short) * int(repeats.max())):
        rows = np.flatnonzero((person >= block.start) & (person < block.stop))
        owner, index = person[rows] - block.start, ari(answers.values[rows], distinct[short])
        votes = counts[short] - _sums(given[rows, None] == short, owner)
        fits = np.where(votes > 0, totals[short] - _sums(index, owner), -np.inf).round(TIE_DECIMALS)
        chosen = np.lexsort((-fits, -votes), axis=1)[:, :limit]
        fits = np.take_along_axis(fits, chosen, axis=1)[owner]
        index = np.take_along_axis(index, chosen[owner], axis=1)
        closest = np.where(np.isfinite(fits), index, -1).max(axis=1)
        single = index[np.arange(len(rows)), fits.argmax(axis=1)]
        scores[rows] = np.column_stack([closest == 1, closest, single])
    return scores


def _people(answers: Answers) -> tuple[Indices, Indices]:
    """Each answer's person, numbered from 0, and each person's number of answers."""
    return np.unique(answers.person, return_inverse=True, return_counts=True)[1:]


def _sums(values: NDArray[np.bool_] | Floats, person: Indices) -> Floats:
    sums = np.zeros((person.max() + 1, *values.shape[1:]))
    np.add.at(sums, person, values.astype(np.float64))
    return sums


def _shortlist(counts: Indices, totals: Floats, limit: int, repeats: int) -> Indices:
    """The groupings that can be among the first `limit` once any one person is left out.

    That lowers at most `repeats` counts, and each judgment moves a total by between -1 and 1/2.
    """
    edge = np.lexsort((-totals, -counts))[: limit + repeats][-1]
    close = (counts == counts[edge]) & (totals >= totals[edge] - 2 * repeats)
    return np.flatnonzero((counts > counts[edge]) | close)


def commonest_of_others(choices: NDArray[np.bool_], answers: Answers) -> Floats:
    """For (m, ..., options) choices, equal weights on the options that others chose most."""
    person, repeats = _people(answers)
    if len(repeats) < 2:
        return np.full(choices.shape, np.nan)
    votes = choices.sum(axis=0) - _sums(choices, person)
    winners = votes == votes.max(axis=-1, keepdims=True)
    weights: Floats = (winners / winners.sum(axis=-1, keepdims=True))[person]
    return weights
