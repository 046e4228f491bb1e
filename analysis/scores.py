"""How well a prediction matches each judgment."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grouping import Nesting, Prediction
from grouping.labels import Labels

SCORES = ("exact_match", "best_ari", "single_ari")
COUNT_SCORES = ("count_match", "count_error")
ROLE_SCORES = ("role_match",)
# Up to here a grouping is a vector over all pairs of dots, and comparing is a matrix product.
FEW_DOTS = 64

Floats = NDArray[np.float64]


def ari(a: ArrayLike, b: ArrayLike) -> Floats:
    """Adjusted Rand indices (k, m) of labels (k, n) and (m, n). Each stray is its own group."""
    first, second = np.asarray(a), np.asarray(b)
    dot_count = first.shape[1]
    if dot_count <= FEW_DOTS:
        return _vector_ari(_pair_vectors(first), _pair_vectors(second))
    if len(first) > len(second):
        return ari(second, first).T
    width = int(second.max(initial=0)) + 1
    both = np.array(
        [_pairs((row.astype(np.int64) * width + second) * (row * second > 0)) for row in first]
    )
    return _adjusted(
        both.reshape(len(first), len(second)),
        _pairs(first)[:, None],
        _pairs(second),
        dot_count * (dot_count - 1) // 2,
    )


class Scorer:
    """Scores judgments of one pattern against several models. None gives NaN."""

    def __init__(self, predictions: Sequence[Prediction | None]) -> None:
        self._model_count = len(predictions)
        self._present = [index for index, each in enumerate(predictions) if each is not None]
        self._predictions = [each for each in predictions if each is not None]
        self._guesses = np.array([each.best for each in self._predictions])
        self._is_small = bool(self._predictions) and self._guesses.shape[1] <= FEW_DOTS
        if self._is_small:
            stacked = np.concatenate(
                [self._guesses, *(each.candidates for each in self._predictions)]
            )
            shared, self._rows = distinct_rows(stacked)
            self._vectors = _pair_vectors(shared)
            self._starts = np.cumsum(
                [0, *(each.candidate_count for each in self._predictions[:-1])]
            )

    def groupings(self, labels: Labels) -> Floats:
        """(m, n) canonical labels give (m, models, 3)."""
        scores = np.full((len(labels), self._model_count, len(SCORES)), np.nan)
        if self._predictions and len(labels):
            judged, rows = distinct_rows(labels)
            best, single = self._small(judged) if self._is_small else self._large(judged)
            scores[:, self._present] = np.stack([best == 1, best, single], axis=2)[rows]
        return scores

    def counts(self, counts: NDArray[np.int32]) -> Floats:
        """(m,) numbers of groups give (m, models, 2), against the single guess."""
        scores = np.full((len(counts), self._model_count, len(COUNT_SCORES)), np.nan)
        if self._predictions:
            error = np.abs(counts[:, None] - self._guesses.max(axis=1))
            scores[:, self._present] = np.stack([error == 0, error], axis=2)
        return scores

    def roles(self, roles: NDArray[np.int32]) -> Floats:
        """(m, n) roles give (m, models, 1): the share of dots with the predicted role."""
        scores = np.full((len(roles), self._model_count, len(ROLE_SCORES)), np.nan)
        for index, each in zip(self._present, self._predictions, strict=True):
            if each.roles is not None:
                scores[:, index, 0] = (roles == each.roles).mean(axis=1)
        return scores

    def _small(self, judged: Labels) -> tuple[Floats, Floats]:
        indices = _vector_ari(self._vectors, _pair_vectors(judged))[self._rows]
        single, candidates = np.split(indices, [len(self._predictions)])
        return np.maximum.reduceat(candidates, self._starts).T, single.T

    def _large(self, judged: Labels) -> tuple[Floats, Floats]:
        best = [
            _best_level(each.guesses, judged)
            if isinstance(each.guesses, Nesting)
            else ari(each.guesses, judged).max(axis=0)
            for each in self._predictions
        ]
        return np.transpose(best), ari(judged, self._guesses)


def distinct_rows(labels: Labels) -> tuple[Labels, NDArray[np.intp]]:
    """The different rows, and which of them each row is."""
    packed = np.ascontiguousarray(labels, np.int32).view(f"V{4 * labels.shape[1]}").ravel()
    _, first, rows = np.unique(packed, return_index=True, return_inverse=True)
    return labels[first], rows


def _adjusted(both: ArrayLike, in_a: ArrayLike, in_b: ArrayLike, total: int) -> Floats:
    """From counts of pairs, in whole numbers, so that equal groupings give exactly 1."""
    a, b = np.asarray(in_a, np.int64), np.asarray(in_b, np.int64)
    above = 2 * (np.asarray(both, np.int64) * total - a * b)
    below = (a + b) * total - 2 * a * b
    indices: Floats = np.divide(above, below, out=np.ones(below.shape), where=below != 0)
    return indices


def _pair_vectors(labels: Labels) -> NDArray[np.float32]:
    left, right = np.triu_indices(labels.shape[1], 1)
    vectors: NDArray[np.float32] = (
        (labels[:, left] == labels[:, right]) & (labels[:, left] > 0)
    ).astype(np.float32)
    return vectors


def _vector_ari(a: NDArray[np.float32], b: NDArray[np.float32]) -> Floats:
    return _adjusted(a @ b.T, a.sum(axis=1)[:, None], b.sum(axis=1), a.shape[1])


def _pairs(labels: Labels) -> NDArray[np.int64]:
    """How many pairs of dots share a group, in each row."""
    ranked, place = np.sort(labels, axis=1), np.arange(labels.shape[1])
    run_start = np.maximum.accumulate(place * (np.diff(ranked, axis=1, prepend=0) != 0), axis=1)
    pairs: NDArray[np.int64] = ((place - run_start) * (ranked > 0)).sum(axis=1)
    return pairs


def _best_level(nesting: Nesting, judged: Labels) -> Floats:
    """The highest index over all levels, without building any of them."""
    never, total = nesting.level_count, len(nesting.order) * (len(nesting.order) - 1) // 2
    joins = np.minimum(np.append(nesting.joins, never), never)
    in_level, best = _pairs_by_level(joins, never), []
    for labels, in_judgment in zip(judged[:, nesting.order], _pairs(judged), strict=True):
        places = np.argsort(labels, kind="stable")
        # Two neighbours within a judged group meet at the latest join between them.
        same = (np.diff(labels[places], append=-1) == 0) & (labels[places] > 0)
        both = _pairs_by_level(np.where(same, np.maximum.reduceat(joins, places), never), never)
        best.append(_adjusted(both, in_level, in_judgment, total).max())
    return np.array(best)


def _pairs_by_level(joins: NDArray[np.int32], level_count: int) -> NDArray[np.int64]:
    """How many pairs in a row of dots are joined by each level."""
    made = np.flatnonzero(joins < level_count)
    made = made[np.argsort(joins[made], kind="stable")]
    other_end, added = list(range(len(joins) + 1)), []
    for gap in made.tolist():
        low, high = other_end[gap], other_end[gap + 1]
        added.append((gap + 1 - low) * (high - gap))
        other_end[low], other_end[high] = high, low
    return np.bincount(joins[made], added, level_count).astype(np.int64).cumsum()
