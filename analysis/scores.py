"""How well models predict single judgments. Every published score is a mean of these."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.pairs import (
    DENSE_DOTS,
    Floats,
    NestedPairs,
    blocks,
    pair_counts,
    shared_pairs,
    together,
    unique_rows,
)
from grouping import Nesting, Prediction, canonical
from grouping.labels import Labels
from grouping.rand_index import adjusted

SCORES = ("exact_match", "best_ari", "single_ari")


def ari(a: ArrayLike, b: ArrayLike) -> Floats:
    """(k, m) adjusted Rand indices of (k, n) and (m, n) labels. Each stray is its own group."""
    ours, theirs = canonical(np.atleast_2d(a)), canonical(np.atleast_2d(b))
    if ours.shape[1] != theirs.shape[1]:
        raise ValueError(f"groupings of {ours.shape[1]} and {theirs.shape[1]} dots do not compare")
    shared = shared_pairs(ours, theirs)
    return adjusted(shared, pair_counts(ours), pair_counts(theirs), ours.shape[1])


def total_ari(ours: Labels, theirs: Labels, weights: ArrayLike) -> Floats:
    """(k,): `ari(ours, theirs) @ weights` for canonical labels, without the whole matrix."""
    dot_count, weight = ours.shape[1], np.asarray(weights, np.float64)
    our_counts, their_counts = pair_counts(ours), pair_counts(theirs)
    totals = np.empty(len(ours))
    if dot_count > DENSE_DOTS:
        for block in blocks(len(ours), len(theirs)):
            shared = shared_pairs(ours[block], theirs)
            totals[block] = adjusted(shared, our_counts[block], their_counts, dot_count) @ weight
        return totals
    # The index is linear in shared pairs, so groupings with equal pair counts are averaged first.
    order = np.argsort(their_counts)
    kinds, starts = np.unique(their_counts[order], return_index=True)
    mass = np.add.reduceat(weight[order], starts)
    means = np.add.reduceat(together(theirs[order]) * weight[order, None], starts) / mass[:, None]
    for block in blocks(len(ours), max(means.shape)):
        shared = together(ours[block]) @ means.T
        totals[block] = adjusted(shared, our_counts[block], kinds, dot_count) @ mass
    return totals


class Scorer:
    """Scores groupings of one pattern against its predictions. Build it once, and reuse it."""

    def __init__(self, predictions: Sequence[Prediction | None]) -> None:
        self.predictions = predictions
        self._present = [index for index, each in enumerate(predictions) if each is not None]
        self._predictions = [each for each in predictions if each is not None]

    def groupings(self, labels: ArrayLike) -> Floats:
        """(m, models, `SCORES`), with NaN for a model that predicts nothing."""
        judged = canonical(labels)
        scores = np.full((len(judged), len(self.predictions), len(SCORES)), np.nan)
        if not self._predictions or not len(judged):
            return scores
        rows: slice | NDArray[np.intp] = slice(None)
        if len(judged) > 1:
            judged, rows, _ = unique_rows(judged)
            scores = scores[: len(judged)]
        for block in blocks(len(judged), self._candidates.width):
            closest, single = self._candidates.indices(judged[block])
            scores[block, self._present] = np.array([closest == 1, closest, single]).T
        return scores[rows]

    @cached_property
    def _candidates(self) -> "_Pooled | _Separate":
        small = len(self._predictions[0].best) <= DENSE_DOTS
        return (_Pooled if small else _Separate)(self._predictions)


def _distinct_guesses(predictions: list[Prediction]) -> tuple[list[Prediction], list[int]]:
    """One prediction for each different set of candidates, and which of them each model has."""
    found: dict[tuple[bytes, bytes, int], tuple[int, Prediction]] = {}
    places = []
    for each in predictions:
        guesses = each.guesses
        if isinstance(guesses, Nesting):
            key = (guesses.order.tobytes(), guesses.joins.tobytes(), guesses.level_count)
        else:
            key = (guesses.tobytes(), b"", -1)
        places.append(found.setdefault(key, (len(found), each))[0])
    return [each for _, each in found.values()], places


class _Pooled:
    """For a small pattern: all models' distinct candidates in one table of pairs."""

    def __init__(self, predictions: list[Prediction]) -> None:
        distinct, self._places = _distinct_guesses(predictions)
        listed = [each.candidates for each in distinct]
        pool, rows, _ = unique_rows(np.vstack([*listed, [each.best for each in predictions]]))
        sizes = np.array([len(each) for each in listed])
        # Short lists repeat their last candidate, so that one maximum serves every model.
        steps = np.minimum(np.arange(sizes.max())[:, None], sizes - 1)
        self._lists, self._singles = rows[np.cumsum(sizes) - sizes + steps], rows[sizes.sum() :]
        joined = together(pool)
        self._counts = joined.sum(axis=1, dtype=np.float64)
        self._bits = np.packbits(joined, axis=1)  # a dashboard keeps hundreds of scorers
        self.width = 4 * max(self._lists.size, joined.shape[1])

    def indices(self, judged: Labels) -> tuple[Floats, Floats]:
        """(models, m) twice: the ARI with the closest candidate, and with the single guess."""
        theirs = together(judged).astype(np.float32)
        ours = np.unpackbits(self._bits, axis=1, count=theirs.shape[1]).astype(np.float32)
        shared = (ours @ theirs.T).astype(np.float64)
        index = adjusted(shared, self._counts, theirs.sum(1, dtype=np.float64), judged.shape[1])
        return index[self._lists].max(axis=0)[self._places], index[self._singles]


class _Separate:
    """For a large pattern: one hierarchy at a time."""

    def __init__(self, predictions: list[Prediction]) -> None:
        distinct, self._places = _distinct_guesses(predictions)
        self._lists = [
            NestedPairs(each.guesses) if isinstance(each.guesses, Nesting) else _Flat(each.guesses)
            for each in distinct
        ]
        singles, self._single_places, _ = unique_rows(np.array([each.best for each in predictions]))
        self._singles = _Flat(singles)
        self.width = 8 * singles.shape[1]

    def indices(self, judged: Labels) -> tuple[Floats, Floats]:
        counts = pair_counts(judged)

        def index(guesses: NestedPairs | _Flat) -> Floats:
            return adjusted(guesses.shared(judged), guesses.counts, counts, judged.shape[1])

        closest = np.array([index(each).max(axis=0) for each in self._lists])
        return closest[self._places], index(self._singles)[self._single_places]


class _Flat:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self.counts = np.concatenate([pair_counts(labels[rows]) for rows in blocks(*labels.shape)])

    def shared(self, labels: Labels) -> Floats:
        return shared_pairs(self._labels, labels)
