import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.cluster import HDBSCAN, KMeans

import grouping
from grouping.labels import from_components, to_groups
from grouping.patterns.scatter import scatter

PATTERNS = [scatter(40, np.random.default_rng(seed), clustering=seed / 5) for seed in range(5)]


def scatter_of(points, labels):
    return sum(points[group].var(axis=0).sum() * len(group) for group in to_groups(labels))


def parts_of(labels):
    return labels.max() + (labels == 0).sum()


@pytest.mark.parametrize("method", ["ward", "average"])
def test_linkage_candidates_are_scipys_cuts(method):
    for points in PATTERNS:
        expected = from_components(cut_tree(linkage(points, method)).T)
        assert (grouping.predict(method, points).candidates == expected).all()


def test_hdbscans_guess_is_scikit_learns_default():
    for points in [*PATTERNS, *(np.floor(points[:12]) for points in PATTERNS)]:
        expected = from_components(HDBSCAN(copy=True).fit(points).labels_)
        assert (grouping.predict("hdbscan", points).best == expected).all()


def test_kmeans_is_as_tight_as_scikit_learns():
    ratios = [
        scatter_of(points, labels)
        / KMeans(parts_of(labels), n_init=10, random_state=0).fit(points).inertia_
        for points in PATTERNS
        for labels in grouping.predict("kmeans", points).candidates[-8:]
    ]
    assert np.mean(ratios) == pytest.approx(1, abs=0.01)


def test_kmeans_ignores_the_order_of_dots():
    forward, backward = (grouping.predict("kmeans", PATTERNS[0][::step]) for step in (1, -1))
    assert (forward.candidates == grouping.canonical(backward.candidates[:, ::-1])).all()


@pytest.mark.parametrize(
    "name", ["ward", "kmeans", "marr", "distance", "code-standard-add-normal-unique-1"]
)
def test_the_single_guess_is_the_elbow(name):
    for points in PATTERNS:
        prediction, total = grouping.predict(name, points), scatter_of(points, np.ones(40))
        costs = [
            scatter_of(points, row) / total + parts_of(row) / 40 for row in prediction.candidates
        ]
        assert (prediction.best == prediction.candidates[np.argmin(costs)]).all()
