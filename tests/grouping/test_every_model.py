"""Awkward patterns, for every registered model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grouping
from grouping import Prediction

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SCATTER = np.random.default_rng(0).random((12, 2))
ANGLES = np.linspace(0, 2 * np.pi, 12, endpoint=False)
AWKWARD = {
    "one dot": [[3, 4]],
    "two dots": [[0, 0], [1, 0]],
    "three dots": [[0, 0], [1, 0], [5, 4]],
    "collinear": [[x, 2 * x] for x in (0, 1, 2, 7, 8, 9, 20)],
    "evenly spaced in a column": [[0, y] for y in range(12)],
    "cocircular": np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]),
    "square lattice": np.indices((4, 4)).reshape(2, -1).T,
    "duplicates": np.vstack([SCATTER, SCATTER[:4], SCATTER[:1]]),
    "near duplicates": np.vstack([SCATTER, SCATTER[:4] + 1e-15]),
    "all at one place": [[2, 2]] * 11,
    "two places": [[0, 0], [1, 1]] * 6,
    "tiny": SCATTER * 1e-200,
    "huge": (SCATTER - 0.5) * 1.7e308 * 2,
    "far from the origin": SCATTER + 1e9,
    "one remote outlier": np.vstack([SCATTER, [[1e9, -1e9]]]),
    "a speck beside a pattern": np.vstack([SCATTER * 1e-200, SCATTER + 1]),
}
INVALID = {
    "empty": np.zeros((0, 2)),
    "not a number": [[0, 0], [1, np.nan]],
    "infinite": [[0, 0], [np.inf, 1]],
    "flat": [1, 2, 3, 4],
    "three columns": np.ones((4, 3)),
    "ragged": [[0, 0], [1]],
    "text": [["a", "b"]],
    "nothing": None,
}

every_model = pytest.mark.parametrize("name", grouping.names())


def assert_sound(prediction, size):
    candidates = prediction.candidates
    assert candidates.shape == (prediction.candidate_count, size)
    assert 1 <= len(candidates) == len(np.unique(candidates, axis=0)) <= size
    assert (grouping.canonical(candidates) == candidates).all()
    assert prediction.best.tolist() in candidates.tolist()
    stored = Prediction.from_arrays(prediction.to_arrays())
    assert (stored.candidates == candidates).all()
    if (ranges := prediction.log_thresholds) is not None:
        assert ranges.shape == (len(candidates), 2)
        assert (ranges[:, 0] <= ranges[:, 1]).all()
        assert np.isfinite(ranges[1:, 1]).all()


@every_model
@pytest.mark.parametrize("pattern", AWKWARD)
def test_awkward_patterns_give_sound_predictions(name, pattern):
    assert_sound(grouping.predict(name, AWKWARD[pattern]), len(AWKWARD[pattern]))


@every_model
def test_invalid_points_are_refused(name):
    for points in INVALID.values():
        with pytest.raises(ValueError, match=r"points|dot"):
            grouping.predict(name, points)


@every_model
def test_past_its_size_a_model_is_skipped_with_a_reason(name):
    points = np.zeros((grouping.model(name).max_dots + 1, 2))
    assert "takes at most" in grouping.predict_each([name], points, grouping.Options())[name]


@every_model
def test_units_and_origin_do_not_matter_and_input_is_left_alone(name):
    points = np.round(SCATTER * 1024)
    given_points, expected = points.copy(), grouping.predict(name, points)
    assert (points == given_points).all()
    for moved in (points, points * 2.0**-600, points * 2.0**600, points + 2**30):
        assert (grouping.predict(name, moved).best == expected.best).all()


@every_model
def test_two_distant_clusters_are_among_the_candidates(name):
    ring = AWKWARD["cocircular"][::2] + SCATTER[:6] / 10
    candidates = grouping.predict(name, np.vstack([ring, ring + 30])).candidates
    assert [1] * 6 + [2] * 6 in candidates.tolist()


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=14),
    st.sampled_from([None, (10, 10)]),
)
def test_ties_everywhere_give_sound_predictions(points, grid):
    for prediction in grouping.predict_many(grouping.names(), points, grid).values():
        assert_sound(prediction, len(points))
