import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from analysis.pairs import DENSE_DOTS
from analysis.scores import Scorer, ari, total_ari
from analysis.tasks import COUNT, ROLES
from grouping import Nesting, Prediction, canonical

SIZES = st.sampled_from([1, 2, 3, 5, 12, DENSE_DOTS, DENSE_DOTS + 1, 130])
SEEDS = st.integers(0, 2**32 - 1)


def random_labels(rng, count, size):
    """Includes all strays and one group, where the index is a special case."""
    drawn = rng.integers(0, rng.integers(1, size + 2, (count, 1)), (count, size))
    return canonical([np.zeros(size, int), np.ones(size, int), *drawn])


def random_prediction(rng, size):
    joins = np.unique(rng.integers(0, size, size - 1), return_inverse=True)[1] + rng.integers(2)
    levels = max(int(joins.max(initial=0)) + int(rng.integers(2)), 1)
    nesting = Nesting(rng.permutation(size).astype(np.int32), joins.astype(np.int32), levels)
    return Prediction(nesting.cut(rng.integers(levels)), nesting)


def reference_ari(ours, theirs):
    apart = -1 - np.arange(len(ours))
    return adjusted_rand_score(np.where(ours, ours, apart), np.where(theirs, theirs, apart))


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@given(SIZES, SEEDS)
def test_ari_agrees_with_scikit_learn(size, seed):
    rng = np.random.default_rng(seed)
    ours, theirs = random_labels(rng, 2, size), random_labels(rng, 1, size)
    expected = np.array([[reference_ari(a, b) for b in theirs] for a in ours])
    assert ari(ours, theirs) == pytest.approx(expected, abs=1e-12)
    assert total_ari(ours, theirs, [1, 2, 5]) == pytest.approx(expected @ [1, 2, 5], abs=1e-10)


def test_many_groupings_give_the_same_indices_as_one_at_a_time():
    labels = random_labels(np.random.default_rng(0), 150, 250)
    assert np.array_equal(ari(labels, labels)[:3], [ari(row, labels)[0] for row in labels[:3]])


def test_ari_takes_any_labels_and_refuses_other_sizes():
    assert ari([[7, 7, 3, 3, -1]], [[1, 1, 2, 2, 0]]) == 1
    assert ari(np.zeros((0, 3), int), [[1, 1, 0]]).shape == (0, 1)
    with pytest.raises(ValueError, match="3 and 2 dots"):
        ari([[1, 1, 0]], [[1, 1]])


@given(SIZES, SEEDS)
def test_scorer_agrees_with_scoring_every_candidate(size, seed):
    rng = np.random.default_rng(seed)
    flat, nested = random_labels(rng, 3, size), random_prediction(rng, size)
    models = [nested, None, Prediction(flat[-1], flat), random_prediction(rng, size), nested]
    judged = np.vstack([random_labels(rng, 4, size), nested.candidates[-2:], flat[-1:], flat[-1:]])
    scores = Scorer(models).groupings(judged)
    assert np.isnan(scores[:, 1]).all()
    for place in (0, 2, 3, 4):
        model = models[place]
        exact = [(model.candidates == row).all(axis=1).any() for row in judged]
        expected = [exact, ari(model.candidates, judged).max(axis=0), ari(model.best, judged)[0]]
        assert scores[:, place] == pytest.approx(np.array(expected).T, abs=1e-12)
    np.testing.assert_array_equal(Scorer(models).groupings(judged[3:4]), scores[3:4])


def test_a_large_hierarchy_is_scored_without_building_its_candidates():
    model = random_prediction(np.random.default_rng(0), 5_000)
    near = model.candidate(2_000)
    near[np.flatnonzero(near)[0]] = 0
    scores = Scorer([model]).groupings([model.candidate(2_000), near])[:, 0]
    assert scores[:, 0].tolist() == [1, 0]
    assert 0.99 < scores[1, 1] < 1
    assert "candidates" not in vars(model)


def test_counts_and_roles():
    labels = np.array([[1, 1, 2, 2, 0]], np.int32)
    with_roles = Prediction(labels[0], labels, roles=np.array([1, 1, 2, 2, 3], np.int8))
    scorer = Scorer([Prediction(labels[0], labels), None, with_roles])
    nan = np.nan
    np.testing.assert_array_equal(
        COUNT.score(scorer, np.array([2, 5])),
        [[[1, 0], [nan, nan], [1, 0]], [[0, 3], [nan, nan], [0, 3]]],
    )
    np.testing.assert_array_equal(
        ROLES.score(scorer, np.array([[1, 1, 2, 0, 0]])), [[[nan], [nan], [0.6]]]
    )
    assert np.isnan(Scorer([None]).groupings(labels)).all()
    assert np.isnan(COUNT.score(Scorer([None]), np.array([1]))).all()
