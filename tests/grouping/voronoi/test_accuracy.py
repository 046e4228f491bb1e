import numpy as np
import pytest

from tests.support.voronoi_measures import classic, generated, people
from tests.support.voronoi_patterns import FAMILIES


def test_classic_sets(reference_data):
    scores = classic(reference_data / "classic")
    published, _, single, best, hdbscan = np.mean(list(scores.values()), axis=0)
    assert published == pytest.approx(0.62, abs=0.01)
    assert hdbscan == pytest.approx(0.80, abs=0.01)
    assert single > 0.9
    assert best > 0.95


def test_people(reference_data):
    _, _, single, best, _ = people(reference_data / "people")
    assert single > 0.55
    assert best > 0.75


def test_generated_patterns():
    scores = np.array([generated(family, 4, seed=44) for family in FAMILIES])
    _, _, single, best, hdbscan = scores.mean(axis=0)
    assert single > max(hdbscan + 0.1, 0.88)
    assert best > 0.97
