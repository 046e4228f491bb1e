import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from grouping.patterns.scatter import capacity, scatter


@given(st.integers(0, 999), st.floats(-1, 1), st.booleans(), st.sampled_from([1, 1.2, 2, 4, 9]))
def test_a_full_field_keeps_the_minimum_distance(seed, clustering, integer, distance):
    count = int(capacity((24, 20), distance, integer))
    dots = scatter(count, np.random.default_rng(seed), (24, 20), distance, clustering, integer)
    assert dots.shape == (count, 2)
    assert pdist(dots).min() >= distance
    assert (dots >= 0).all()
    assert (dots < (24, 20)).all()


def test_clustering_orders_the_nearest_neighbour_distance():
    def spacing(clustering):
        patterns = [
            scatter(40, np.random.default_rng(s), (800, 500), 8, clustering) for s in range(30)
        ]
        return np.mean([KDTree(dots).query(dots, 2)[0][:, 1] for dots in patterns])

    spacings = [spacing(degree) for degree in (1, 0.5, 0, -0.5, -1)]
    assert spacings == sorted(spacings)


def test_too_many_dots_are_refused_with_the_number_that_fits():
    with pytest.raises(ValueError, match="at most 203 dots"):
        scatter(5000, np.random.default_rng(0))
