"""The compiled loops against their plain definitions."""

import numpy as np
import pytest

from grouping.voronoi.geometry import measure
from grouping.voronoi.joining import join_all
from grouping.voronoi.relaxation import Problem, decide, product_rule, relax


@pytest.mark.parametrize("updates", [0, 1, 5, 100])
def test_relaxation_follows_the_update_rule(updates):
    rng = np.random.default_rng(updates)
    neighbours, support = rng.integers(20, size=(20, 3)), rng.random((2, 2, 20, 3), np.float32)
    chances = support.max(axis=1).sum(axis=2, dtype=float)
    chances /= chances.sum(axis=0)
    for _ in range(updates):
        chances *= np.einsum("abij,bij->ai", support, chances[:, neighbours])
        chances /= chances.sum(axis=0)
        chances = np.where(chances.max(axis=0) >= 0.9, chances.round(), chances)
    problem = Problem(np.full(20, 3), neighbours.ravel(), tuple(support.reshape(4, -1)))
    assert relax(problem, updates) == pytest.approx(chances[0], abs=1e-6)


def test_under_the_product_rule_the_higher_score_wins():
    rng = np.random.default_rng(0)
    mesh = measure(rng.random((60, 2))).mesh
    yes = rng.random(len(mesh.edges))
    assert (decide(product_rule(mesh, yes, 1 - yes)) == (yes > 0.5)).all()


def test_a_tie_goes_the_way_it_is_told():
    mesh = measure(np.random.default_rng(0).random((9, 2))).mesh
    problem = product_rule(mesh, *np.full((2, len(mesh.edges)), 0.5))
    assert decide(problem, tie=True).all()
    assert not decide(problem).any()


@pytest.mark.parametrize("seed", range(5))
def test_joins_are_those_of_a_greedy_search(seed):
    rng = np.random.default_rng(seed)
    mesh = measure(rng.random((40, 2))).mesh
    weights, pulls = rng.random((2, len(mesh.edges)))
    groups, expected = np.arange(40), {}
    while not mesh.within(groups).all():
        ends, sizes = np.sort(groups[mesh.edges]), np.bincount(groups)
        seams = [
            (ends == pair).all(axis=1) for pair in np.unique(ends[~mesh.within(groups)], axis=0)
        ]
        seam = max(
            seams,
            key=lambda s: pulls[s].sum() / weights[s].sum() * np.sum(1 / sizes[ends[s][0]]) ** 0.5,
        )
        expected[(pulls * seam).argmax()] = pulls[seam].sum(), sizes[ends[seam][0]].prod()
        groups[groups == ends[seam][0, 1]] = ends[seam][0, 0]
    joins = join_all(mesh, weights, pulls, np.ones((40, 1)))
    found = np.column_stack([joins.pulls, joins.sides[..., 0].prod(axis=1)])
    np.testing.assert_allclose(found, [expected[link] for link in joins.links])
