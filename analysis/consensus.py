"""What people agree on."""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Answers
from analysis.scores import Floats, ari, distinct_rows
from grouping import ROLES
from grouping.labels import Labels

ROWS_AT_ONCE = 256


def by_frequency(labels: Labels) -> tuple[Labels, NDArray[np.intp]]:
    """The distinct groupings (k, n), commonest first, and how often each was chosen."""
    groupings, rows = distinct_rows(labels)
    counts = np.bincount(rows)
    order = np.argsort(-counts, kind="stable")
    return groupings[order], counts[order]


def summed_ari(groupings: Labels, counts: NDArray[np.intp]) -> Floats:
    """Each grouping's ARI with all judgments, summed, its own included."""
    starts = range(0, len(groupings), ROWS_AT_ONCE)
    return np.concatenate(
        [ari(groupings[at : at + ROWS_AT_ONCE], groupings) @ counts for at in starts]
    )


def co_grouping(labels: Labels) -> Floats:
    """(n, n): the share of judgments that put two dots in one group."""
    together = np.zeros((labels.shape[1],) * 2)
    for row, count in zip(*by_frequency(labels), strict=True):
        together += count * ((row[:, None] == row) & (row > 0))
    np.fill_diagonal(together, len(labels))
    return together / len(labels)


def consensus(labels: Labels) -> Labels:
    """The judgment with the highest mean ARI to all of them."""
    groupings, counts = by_frequency(labels)
    chosen: Labels = groupings[summed_ari(groupings, counts).round(9).argmax()]
    return chosen


def consensus_roles(roles: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each dot's commonest role. A tie goes to the earlier of `ROLES`."""
    votes = np.array([(roles == role).sum(axis=0) for role in range(len(ROLES))])
    chosen: NDArray[np.int32] = votes.argmax(axis=0).astype(np.int32)
    return chosen


def pattern_agreement(answers: Answers) -> tuple[float, float]:
    """Mean ARI over pairs of judgments by different people, and by the same. NaN for no pairs."""
    if not len(answers):
        return math.nan, math.nan
    groupings, counts = by_frequency(answers.values)
    everyone = float(summed_ari(groupings, counts) @ counts) - len(answers)
    own = np.split(answers.values, np.flatnonzero(np.diff(answers.person)) + 1)
    within = sum(float(ari(each, each).sum()) - len(each) for each in own if len(each) > 1)
    within_pairs = sum(len(each) * (len(each) - 1) for each in own)
    between_pairs = len(answers) * (len(answers) - 1) - within_pairs
    return (
        (everyone - within) / between_pairs if between_pairs else math.nan,
        within / within_pairs if within_pairs else math.nan,
    )
