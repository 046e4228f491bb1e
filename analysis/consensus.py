"""What people's answers to one pattern have in common."""

import numpy as np

from analysis.dataset import Answers
from analysis.pairs import (
    Floats,
    Indices,
    blocks,
    pair_counts,
    together,
    unique_rows,
)
from analysis.panel import TIE_DECIMALS
from analysis.scores import total_ari
from grouping import canonical
from grouping.labels import Labels
from grouping.rand_index import adjusted

# Past this size the consensus is one of the judgments, since blending them takes n² memory.
MAX_BLENDED_DOTS = 2_000
BLEND_CUTS = np.linspace(0.05, 0.95, 10)


def by_frequency(labels: Labels) -> tuple[Labels, Indices]:
    """The distinct (k, n) groupings, commonest first, and how often each was given."""
    return commonest_first(canonical(labels))


def commonest_first(answers: Labels) -> tuple[Labels, Indices]:
    """The distinct ones of (m,) or (m, n) answers, and how often each was given."""
    distinct, _, counts = unique_rows(answers[:, None] if answers.ndim == 1 else answers)
    order = np.argsort(-counts, kind="stable")
    return distinct[order].reshape(len(order), *answers.shape[1:]), counts[order]


def co_grouping(labels: Labels) -> Floats:
    """(n, n): the share of groupings with both dots in one group. The diagonal is 1."""
    count, size = labels.shape
    shares = np.zeros((size, size))
    for block in blocks(count, size * size):
        rows = labels[block, :, None]
        shares += ((rows == labels[block, None, :]) & (rows > 0)).sum(axis=0, dtype=np.int32)
    shares /= max(count, 1)
    np.fill_diagonal(shares, 1)
    return shares


def pair_shares(labels: Labels, first: Indices, second: Indices) -> Floats:
    """`co_grouping(labels)[first, second]`, without the other pairs."""
    votes = np.zeros(len(first))
    for block in blocks(len(labels), len(first)):
        votes += together(labels[block], (first, second)).sum(axis=0)
    return votes / max(len(labels), 1)


def consensus(labels: Labels) -> Labels:
    """(n,): the grouping with the highest mean ARI to all of `labels`.

    It is sought among the judgments, and among cuts of an average-linkage tree on co-grouping.
    A tie goes to the commonest judgment. With no judgments, every dot is a stray.
    """
    distinct, counts = by_frequency(labels)
    if len(distinct) < 2:
        return distinct[0] if len(distinct) else np.zeros(labels.shape[1], np.int32)
    options = distinct
    if labels.shape[1] <= MAX_BLENDED_DOTS:
        options = np.vstack([distinct, _blends(labels)])
    chosen: Labels = options[total_ari(options, distinct, counts).round(TIE_DECIMALS).argmax()]
    return chosen


def _blends(labels: Labels) -> Labels:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to load, and pages never need it

    tree = linkage(1 - co_grouping(labels)[np.triu_indices(labels.shape[1], 1)], "average")
    return canonical([fcluster(tree, height, "distance") for height in BLEND_CUTS])


def judgment_agreement(answers: Answers) -> Floats:
    """(m, 2): each judgment's mean ARI with other people's, and with the same person's others."""
    if not len(answers):
        return np.zeros((0, 2))
    distinct, given, counts = unique_rows(answers.values)
    _, person, repeats = np.unique(answers.person, return_inverse=True, return_counts=True)
    own = _own_totals(answers.values, person)
    others = total_ari(distinct, distinct, counts)[given] - own - 1
    partners = np.column_stack([len(answers) - repeats[person], repeats[person] - 1])
    means: Floats = np.column_stack([others, own]) / np.where(partners > 0, partners, np.nan)
    return means


def pattern_agreement(answers: Answers) -> tuple[float, float]:
    """The mean ARI between people, and within a person. NaN where there is no such pair."""
    between, within = (
        float(np.nanmean(column)) if np.isfinite(column).any() else np.nan
        for column in judgment_agreement(answers).T
    )
    return between, within


def _own_totals(labels: Labels, person: Indices) -> Floats:
    """(m,): each judgment's summed ARI with the other judgments of its person."""
    totals, order = np.zeros(len(labels)), np.argsort(person, kind="stable")
    for lag in range(1, int(np.bincount(person).max())):
        same = person[order[lag:]] == person[order[:-lag]]
        first, second = order[:-lag][same], order[lag:][same]
        index = _paired_ari(labels[first], labels[second])
        totals[first] += index
        totals[second] += index
    return totals


def _paired_ari(ours: Labels, theirs: Labels) -> Floats:
    size = ours.shape[1]
    common = canonical(
        np.where((ours > 0) & (theirs > 0), ours.astype(np.int64) * size + theirs, 0)
    )
    return adjusted(pair_counts(common), pair_counts(ours), pair_counts(theirs), size)
