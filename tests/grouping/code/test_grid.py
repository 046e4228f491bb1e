import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grouping
from grouping.code.spreads import representative
from grouping.code.variants import ORIGINAL, VARIANTS
from grouping.patterns.scatter import scatter
from tests.grouping.code import reference
from tests.support.code_measures import level_totals, paper_patterns

GRID = (80, 80)


def assert_as_reference(points, grid, names=VARIANTS, find=reference.levels_by_halving):
    points = np.array(points, float)
    for name, prediction in grouping.predict_many(names, points, grid).items():
        surface = reference.log_surface(points, VARIANTS[name], grid)
        assert prediction.candidates.tolist() == find(surface, points), name
        for labels, (low, high) in zip(
            prediction.candidates, prediction.log_thresholds, strict=True
        ):
            if high - low > 1e-6:
                for threshold in (low + 1e-8, high - 1e-8):
                    assert (reference.labels_at(surface, points, threshold) == labels).all(), name


def test_levels_equal_labelling_at_every_threshold():
    points = scatter(7, np.random.default_rng(0), (16, 13), 2, integer=True)
    assert_as_reference(points, (16, 13), find=reference.every_level)


@pytest.mark.parametrize("size", [6, 12, 20])
def test_levels_and_thresholds_on_the_papers_field(size):
    assert_as_reference(scatter(size, np.random.default_rng(size), integer=True), GRID)


@given(
    st.lists(st.tuples(st.integers(0, 19), st.integers(0, 11)), min_size=2, max_size=12),
    st.lists(st.sampled_from(list(VARIANTS)), min_size=4, max_size=4),
)
def test_crowded_and_repeated_dots(points, names):
    assert_as_reference([*points, (20, 5)], (21, 12), names)


@pytest.mark.parametrize("seed", range(3))
def test_dots_between_samples_are_read_at_the_nearest(seed):
    assert_as_reference(np.random.default_rng(seed).random((14, 2)) * (23, 15), (24, 16))


def test_merges_stay_distinct_where_strength_underflows():
    points = [[0, 0], [1, 0], [90, 2], [91, 2], [199, 1], [198, 1]]
    assert_as_reference(points, (200, 3))
    prediction = grouping.predict("code-rescaled-add-normal-same-0.25", points, (200, 3))
    assert prediction.candidates[-2].tolist() == [1, 1, 1, 1, 2, 2]
    assert prediction.log_thresholds[-2, 1] < -10_000


def test_totals_agree_with_table_3():
    for name, total in level_totals(paper_patterns(np.random.default_rng(1993))).items():
        variant = VARIANTS[name]
        if variant.intersection == "add":
            assert 831 <= total <= 832
        elif variant.neighbour == "same":
            assert total == pytest.approx(746, abs=20)
        elif variant.peaks == "standard":
            assert 809 - 12 <= total <= 820 + 12
        else:
            # The paper's 804 to 815 cannot be right: these six surfaces have the same regions.
            assert total == pytest.approx(784, abs=24)


def test_only_26_variants_differ():
    assert len({representative(variant) for variant in VARIANTS.values()}) == 26


def test_the_original_guesses_at_threshold_1():
    for seed in range(10):
        points = scatter(14, np.random.default_rng(seed), integer=True)
        expected = reference.labels_at(reference.log_surface(points, ORIGINAL, GRID), points, 0)
        assert (grouping.predict("code", points, GRID).best == expected).all()


@pytest.mark.parametrize(
    ("points", "grid", "cause"),
    [
        ([[1, 1], [80, 3]], GRID, r"dot 1 at \(80, 3\) is outside the 80 × 80 grid"),
        ([[1, -0.2], [5, 3]], GRID, "dot 0 .* outside"),
        ([[1, 1], [5, 3]], (10**5, 10**5), "at most 2,500,000 points"),
        (np.zeros((5_000, 2)), (1_000, 1_000), "5,000 dots has at most 200,000 points"),
    ],
)
def test_a_grid_that_does_not_fit_is_refused(points, grid, cause):
    with pytest.raises(ValueError, match=cause):
        grouping.predict("code", points, grid)
