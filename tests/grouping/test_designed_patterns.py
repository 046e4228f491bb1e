import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from grouping.patterns.designed import clusters, dot_lattice, rows

SEEDS = st.integers(0, 2**32)


@given(SEEDS)
def test_clusters_have_their_sizes_and_spread_and_stay_in_the_field(seed):
    made = clusters(24, np.random.default_rng(seed), (80, 60), [1, 1, 2], 4, 1.5)
    assert np.bincount(made.kinds).tolist() == [6, 6, 12]
    assert pdist(made.points).min() >= 1.5
    assert ((made.points >= 0) & (made.points <= (80, 60))).all()
    assert all(pdist(made.points[made.kinds == kind]).max() <= 16.01 for kind in range(3))


@given(SEEDS, st.floats(1, 2), st.floats(60, 90))
def test_a_lattice_has_its_four_spacings_along_its_four_directions(seed, ratio, angle):
    made = dot_lattice(150, np.random.default_rng(seed), (80, 80), ratio, angle)
    dots = (made.points - 40) @ np.array([1, 1j])
    steps = dots - dots[np.abs(dots).argmin()]
    found = [
        np.abs(
            steps[(np.abs(np.sin(np.angle(steps) - np.radians(degrees))) < 0.01) & (steps != 0)]
        ).min()
        for degrees in made.facts.values()
    ]
    across = 2 * ratio * np.cos(np.radians(angle))
    expected = np.sqrt([1, ratio**2, 1 + ratio**2 - across, 1 + ratio**2 + across])
    assert np.divide(found, found[0]) == pytest.approx(expected, rel=0.01)
    assert (len(dots), 33 < np.abs(dots).max() < 36.01) == (150, True)


@pytest.mark.parametrize(
    ("similarity", "kinds"), [("agree", "001122"), ("compete", "011223"), ("none", "000000")]
)
def test_like_runs_in_a_row_lie_between_the_gaps_or_across_them(similarity, kinds):
    made = rows(6, (80, 20), 1, 2, 3, similarity)
    gaps = np.diff(made.points[:, 0])
    assert gaps / gaps[0] == pytest.approx([1, 3, 1, 3, 1])
    assert "".join(map(str, made.kinds)) == kinds


def test_what_cannot_be_made_is_refused_with_a_remedy():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="use fewer dots, a smaller distance or a larger spread"):
        clusters(100, rng, (80, 80), [1], 2, 4)
    with pytest.raises(ValueError, match="use a multiple of 2, from 8"):
        rows(9, (80, 80), 2, 2, 2, "agree")
