import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.metrics import adjusted_rand_score

import grouping
from grouping.cohesion import MAX_DOTS
from grouping.cohesion.layout import Layout
from grouping.cohesion.predict import Pool
from grouping.cohesion.shapes import measure_shapes
from grouping.cohesion.weights import SHARES, Weights, shipped
from grouping.fitting import fingerprint
from grouping.labels import canonical
from grouping.patterns.scatter import scatter

small_grids = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=14)


def predict(points):
    return grouping.predict("cohesion", points)


def by_enumeration(points):
    """Every grouping that the pool allows, with its probability, by plain recursion."""
    pool = Pool.of(points)
    members = pool.members[:, pool.site_of_dot]
    scores = Weights.from_mapping(shipped()).scores(pool.features)

    def complete(labels, total):
        if labels.all():
            yield canonical(labels), total
            return
        for group in np.flatnonzero(members[:, labels.argmin()] & ~members[:, labels > 0].any(1)):
            yield from complete(labels + members[group] * (group + 1), total + scores[group])

    groupings, totals = zip(*complete(np.zeros(len(points), int), 0), strict=True)
    return np.array(groupings), softmax(totals, axis=0) @ SHARES


def together(labels):
    same = (labels[..., :, None] == labels[..., None, :]) & (labels[..., None] > 0)
    return same | np.eye(labels.shape[-1], dtype=bool)


def without_strays(labels):
    return np.where(labels > 0, labels, -1 - np.arange(len(labels)))


@pytest.mark.parametrize("seed", range(4))
def test_candidates_and_pair_probabilities_agree_with_enumeration(seed):
    points = scatter(8, np.random.default_rng(seed))
    groupings, chances = by_enumeration(points)
    prediction, likeliest = predict(points), np.argsort(-chances)[:8]
    assert np.array_equal(prediction.candidates, groupings[likeliest])
    assert prediction.probabilities == pytest.approx(chances[likeliest], abs=1e-3)
    pairs = np.tensordot(chances, together(groupings), 1)
    assert prediction.pair_probabilities == pytest.approx(pairs, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_single_guess_has_the_highest_expected_ari(seed):
    points = scatter(6, np.random.default_rng(seed))
    groupings, chances = by_enumeration(points)
    prediction = predict(points)
    expected = [
        chances @ [adjusted_rand_score(*map(without_strays, (guess, each))) for each in groupings]
        for guess in prediction.candidates
    ]
    assert expected[prediction.index_of(prediction.best)] >= max(expected) - 0.02


def test_samples_follow_the_probabilities():
    rng = np.random.default_rng(0)
    prediction = predict(scatter(16, rng))
    drawn = prediction.sample(20_000, rng, rng.standard_normal(20_000))
    shares = [(drawn == each).all(axis=1).mean() for each in prediction.candidates]
    assert shares == pytest.approx(prediction.probabilities, abs=0.01)
    assert together(drawn).mean(axis=0) == pytest.approx(prediction.pair_probabilities, abs=0.02)
    assert np.array_equal(drawn, canonical(drawn))


def test_coarser_people_draw_fewer_groups():
    rng = np.random.default_rng(1)
    prediction = predict(scatter(25, rng))
    fine, average, coarse = (prediction.sample(300, rng, c).max(axis=1).mean() for c in (-2, 0, 2))
    assert fine > average + 1 > coarse + 2
    assert prediction.sample(0, rng).shape == (0, 25)
    with pytest.raises(ValueError, match="finite"):
        prediction.sample(1, rng, np.nan)


@given(small_grids, st.randoms(), st.floats(1e-6, 1e6), st.floats(-1e3, 1e3))
def test_order_position_and_scale_change_nothing(dots, random, scale, shift):
    points, order = np.array(dots, float), random.sample(range(len(dots)), len(dots))
    moved = (points[order] + shift) * scale
    first, second = predict(points), predict(moved)
    assert np.array_equal(canonical(first.candidates[:, order]), second.candidates)
    assert np.array_equal(canonical(first.best[order]), second.best)
    assert fingerprint(points) == fingerprint(moved) == fingerprint(moved[:, ::-1] * [1, -1])


@given(small_grids)
def test_any_small_pattern_gets_a_proper_distribution(dots):
    prediction = predict(dots)
    assert 1 <= len(np.unique(prediction.candidates, axis=0)) == prediction.candidate_count
    assert prediction.candidate_count <= len(dots)
    assert prediction.index_of(prediction.best) is not None
    assert 0 < prediction.probabilities.sum() <= 1 + 1e-9
    assert (np.diff(prediction.probabilities) <= 1e-12).all()
    for first, second in itertools.combinations(range(len(dots)), 2):
        if dots[first] == dots[second]:
            assert prediction.pair_probabilities[first, second] == pytest.approx(1)


@pytest.mark.parametrize("spread", [1e-5, 0.005, 0.05])
@pytest.mark.parametrize("size", [3, 8, 30])
def test_even_extreme_observers_seldom_mix_up_tight_clusters(spread, size):
    rng = np.random.default_rng(size)
    centres = np.repeat([[0, 0], [1, 0], [0.4, 0.9]], size, axis=0)
    truth = np.repeat([1, 2, 3], size)
    prediction = predict(centres + rng.normal(0, spread, centres.shape))
    assert np.array_equal(prediction.best, truth)
    for coarseness in (-3, 0, 3):
        pairs = together(prediction.sample(100, rng, coarseness))
        mixed = (pairs & ~together(truth)).any(axis=(1, 2))
        split = (~pairs & together(truth)).any(axis=(1, 2))
        assert (mixed & split).mean() < 0.2


def test_a_remote_dot_is_a_stray_and_rows_are_seen_as_rows():
    dots = scatter(10, np.random.default_rng(0))
    assert predict([*dots, [1e15, 0]]).best[-1] == 0
    rows = [[x, 2.5 * y] for y in range(4) for x in range(6)]
    assert np.array_equal(predict(rows).best, np.repeat([1, 2, 3, 4], 6))


def test_shapes_of_a_square_with_a_dot_inside_and_one_outside():
    layout = Layout(np.array([[0, 0], [2, 0], [2, 2], [0, 2], [1, 1.5], [5, 1.0]]), np.arange(6))
    shapes = measure_shapes(layout, np.array([[1, 1, 1, 1, 0, 0], [1, 1, 1, 1, 1, 0]], bool))
    assert shapes.total_link == pytest.approx([6, 2 * np.hypot(1, 0.5) + 2 * np.hypot(1, 1.5)])
    assert shapes.gap == pytest.approx([np.hypot(1, 0.5), np.hypot(3, 1)])
    assert shapes.clearance == pytest.approx([-0.5, 3])
    assert shapes.perimeter == pytest.approx([8, 8], rel=0.02)


def test_the_largest_pattern_is_grouped_and_a_larger_one_skipped():
    truth = np.arange(MAX_DOTS) % 4 + 1
    corners = np.array([[0, 0], [14, 0], [0, 14], [14, 14]])
    points = corners[truth - 1] + np.random.default_rng(0).normal(size=(MAX_DOTS, 2))
    assert adjusted_rand_score(without_strays(predict(points).best), truth) > 0.9
    skipped = grouping.predict_each(["cohesion"], [*points, [7, 7]], grouping.Options())
    assert f"at most {MAX_DOTS} dots" in skipped["cohesion"]


def test_a_prediction_can_be_sent_to_another_process():
    prediction = predict(scatter(9, np.random.default_rng(0)))
    copy = pickle.loads(pickle.dumps(prediction))
    assert np.array_equal(*(p.sample(9, np.random.default_rng(0)) for p in (prediction, copy)))
