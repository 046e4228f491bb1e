import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import grouping
from grouping.code.variants import VARIANTS
from grouping.patterns.scatter import scatter
from tests.grouping.code import reference
from tests.support.code_measures import (
    paper_patterns,
    share_invariant,
    share_on_fine_grid,
    uneven_patterns,
)


def merge_heights(prediction):
    return np.sort(prediction.log_thresholds[prediction.guesses.joins, 1])


def test_hierarchies_ignore_rotation_shift_and_scale():
    rng = np.random.default_rng(1)
    assert share_invariant(paper_patterns(rng), rng) >= 0.999


def test_levels_of_add_variants_agree_with_a_very_fine_grid():
    rng = np.random.default_rng(2)
    assert share_on_fine_grid(paper_patterns(rng, 3) + uneven_patterns(rng), finer=12) >= 0.99


@pytest.mark.parametrize("name", VARIANTS)
def test_a_merge_lies_at_the_lowest_point_between_dots_in_a_row(name):
    points = np.array([[0, 0], [30, 0], [100, 0], [145, 0]], float)
    xs = np.linspace(0, 145, 29_001)
    strength = reference.log_strength(points, VARIANTS[name], np.column_stack([xs, 0 * xs]))
    lowest = [strength[(xs >= a) & (xs <= b)].min() for a, b in ((0, 30), (30, 100), (100, 145))]
    assert merge_heights(grouping.predict(name, points)) == pytest.approx(
        sorted(lowest), rel=1e-3, abs=1e-3
    )


def test_a_laplace_peak_that_barely_stands_out_still_joins_its_hill():
    rng = np.random.default_rng(4)
    name = "code-rescaled-add-laplace-same-1"
    for _ in range(12):
        points = scatter(60, rng, (40, 40), 1, clustering=0.5, integer=True) * 8
        exact, sampled = (
            merge_heights(grouping.predict(name, points, grid)) for grid in (None, (320, 320))
        )
        assert (exact > sampled - 0.005).all()


def test_distance_is_single_linkage_even_beside_a_remote_dot():
    points = np.vstack([np.random.default_rng(5).random((30, 2)), [[-1e12, 0]]])
    tree = linkage(points, "single")
    expected = grouping.canonical([fcluster(tree, cut, "distance") for cut in [0, *tree[:, 2]]])
    for name in ("distance", "code-standard-max-normal-same-1"):
        assert (grouping.predict(name, points).candidates == expected).all()


def test_merges_stay_distinct_where_strength_underflows():
    points = [[0, 0], [1, 0], [5e3, 0], [5e3, 1], [11e3, 0], [11e3, 1]]
    for name, prediction in grouping.predict_many(VARIANTS, points).items():
        assert prediction.candidates[-2].tolist() == [1, 1, 1, 1, 2, 2], name


def test_a_variant_is_the_same_alone_as_among_the_others():
    points = scatter(20, np.random.default_rng(6), integer=True)
    for grid in (None, (80, 80)):
        for name, together in grouping.predict_many(VARIANTS, points, grid).items():
            alone = grouping.predict(name, points, grid)
            assert (alone.candidates == together.candidates).all()
            assert alone.log_thresholds == pytest.approx(together.log_thresholds)


def test_all_variants_take_a_thousand_dots_without_building_candidates():
    points = np.random.default_rng(7).random((1_000, 2))
    for prediction in grouping.predict_many(VARIANTS, points).values():
        assert "candidates" not in vars(prediction)
        assert 600 < prediction.candidate_count <= 1_000
        assert (prediction.candidate(prediction.candidate_count - 1) == 1).all()


@pytest.mark.parametrize(("apart", "neighbour"), [(0, "unique"), (0, "same"), (1e-13, "same")])
def test_dots_at_one_place_add_their_strength(apart, neighbour):
    names = [name for name in VARIANTS if "-add-" in name and neighbour in name]
    base = scatter(12, np.random.default_rng(8), (40, 40), integer=True) * 16
    points = np.vstack([base, base[:5] + apart, base[:2]])
    sampled = grouping.predict_many(names, points, (640, 640))
    for name, prediction in grouping.predict_many(names, points).items():
        assert merge_heights(prediction) == pytest.approx(
            merge_heights(sampled[name]), abs=0.02, rel=0.02
        ), name
