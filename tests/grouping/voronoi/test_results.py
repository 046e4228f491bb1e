"""What a caller gets: roles, contours, curves, the graph and its cuts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grouping
from analysis.scores import ari
from grouping import ROLES, canonical
from grouping.patterns.structured import KINDS, structured
from grouping.patterns.structured_shapes import heading
from grouping.voronoi.lowest import lowest_level
from grouping.voronoi.organisation import MAX_CANDIDATES, organise
from tests.grouping.voronoi.shapes import disc, grid, line, together

CIRCLE = heading(np.arange(24) * np.pi / 12)


def roles_of(points):
    return [ROLES[role] for role in grouping.predict("voronoi", points).roles]


def turned(points, angle):
    return points @ heading([angle, angle + np.pi / 2])


def check_result(points):
    found = organise(points)
    offered = {row.tobytes() for row in found.candidates}
    assert len(offered) == len(found.candidates) <= min(len(points), MAX_CANDIDATES)
    assert found.best.tobytes() in offered
    assert np.array_equal(found.candidates, canonical(found.candidates))
    sets = {frozenset(node.dots.tolist()) for node in found.nodes}
    assert len(sets) == len(found.nodes)
    for labels in (*found.candidates, found.lowest.labels):
        assert all(frozenset(np.flatnonzero(labels == g + 1)) in sets for g in range(labels.max()))
    for node in found.nodes:
        assert node.cues
        assert all(set(c.dots) < set(node.dots) and node in c.parents for c in node.children)
    loops = (loop for contour in found.lowest.contours for loop in (contour.outer, *contour.holes))
    for loop in loops:
        assert (found.lowest.roles[loop] == ROLES.index("border")).all()
        assert len(set(found.lowest.labels[loop])) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_every_candidate_is_a_cut_of_an_acyclic_graph(kind):
    check_result(structured(kind, 150, np.random.default_rng(0)).points)


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=40),
    st.sampled_from([0, 1e-13, 1e-9, 1e-7, 1e-6, 1e-4]),
    st.sampled_from([0, 1e-9, 1e-6, 1]),
    st.floats(0, 6),
)
def test_crowded_flat_and_cocircular_patterns_give_a_whole_result(places, jitter, height, angle):
    shaken = np.random.default_rng(0).normal(np.multiply(places, [1, height]), jitter)
    check_result(turned(shaken, angle))


def test_one_pattern_with_all_four_roles():
    rng = np.random.default_rng(0)
    blob, ring = disc(rng, 0.05, 4)
    points, part = together(blob, line(rng, (10, -6), (13, 6)), [(-16, 9)])
    expected = [*np.where(ring == 4, "border", "interior"), *["curve"] * 13, "isolated"]
    assert roles_of(points) == expected
    (curve,) = lowest_level(points).curves
    assert np.flatnonzero(part == 2).tolist() in (curve.tolist(), curve[::-1].tolist())


def test_a_ring_has_a_contour_with_a_hole():
    points, ring = disc(np.random.default_rng(0), 0.05, 9)
    points, ring = points[ring > 4], ring[ring > 4]
    (contour,) = lowest_level(points).contours
    assert sorted(contour.outer) == np.flatnonzero(ring == 9).tolist()
    assert [sorted(hole) for hole in contour.holes] == [np.flatnonzero(ring == 5).tolist()]


@pytest.mark.parametrize("angle", [0, 0.3, np.pi / 4, 2])
def test_a_lattice_is_one_region_at_any_angle(angle):
    points = turned(grid(np.random.default_rng(0), 0, 10, 10), angle)
    assert (roles_of(points).count("interior"), roles_of(points).count("border")) == (64, 36)
    assert (organise(points).best == 1).all()


@pytest.mark.parametrize(
    ("points", "labels", "roles"),
    [
        ([(3, 4)], [0], {"isolated"}),
        ([(3, 4)] * 3, [1, 1, 1], {"isolated"}),
        ([(0, 0), (1, 2)], [1, 1], {"curve"}),
        ([(i, 2 * i) for i in range(7)], [1] * 7, {"curve"}),
        ([(x, x / 3) for x in (0, 1, 2, 9, 10, 11)], [1, 1, 1, 2, 2, 2], {"curve"}),
        (CIRCLE, [1] * 24, {"curve"}),
    ],
)
def test_degenerate_patterns(points, labels, roles):
    assert organise(points).best.tolist() == lowest_level(points).labels.tolist() == labels
    assert set(roles_of(points)) == roles


def test_a_closed_curve_ends_where_it_starts():
    (curve,) = lowest_level(CIRCLE).curves
    assert (curve[0], len(curve)) == (curve[-1], 25)


def test_copies_share_their_result():
    points = structured("blobs", 60, np.random.default_rng(0)).points
    once, twice = (
        grouping.predict("voronoi", p) for p in (points, np.vstack([points, points[:9]]))
    )
    assert twice.best.tolist() == [*once.best, *once.best[:9]]
    assert twice.roles.tolist() == [*once.roles, *once.roles[:9]]


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("run", [lowest_level, organise])
def test_a_dot_that_is_not_finite_is_named(run, value):
    with pytest.raises(ValueError, match=r"dot 1 .* not finite"):
        run([(0, 0), (1, value)])


@pytest.mark.parametrize("count", [15, 40, 200])
@pytest.mark.parametrize(
    "kind", ["noise", "random-blobs", "blobs", "curve-in-noise", "random-rings"]
)
def test_order_shift_rotation_and_scale_change_nothing(kind, count):
    rng = np.random.default_rng(count)
    points = structured(kind, max(count, 40), rng).points[:count]
    order = rng.permutation(count)
    moved = turned(points * [1, -1], rng.uniform(0, 6)) * 10 ** rng.uniform(-3, 3) + rng.normal(
        size=2
    )
    plain, other = organise(points), organise(moved[order])
    assert np.array_equal(canonical(plain.best[order]), other.best)
    assert np.array_equal(canonical(plain.lowest.labels[order]), other.lowest.labels)
    assert np.array_equal(plain.lowest.roles[order], other.lowest.roles)
    assert sorted(canonical(plain.candidates[:, order]).tolist()) == sorted(
        other.candidates.tolist()
    )


@pytest.mark.parametrize("count", [200, 1_500])
@pytest.mark.parametrize(
    "kind",
    ["blobs", "densities", "gradient", "ring", "neck", "bars", "curves", "lattice", "bars-size"],
)
def test_evenly_spaced_structure_is_seen_as_it_was_made(kind, count):
    scores = []
    for seed in range(3):
        pattern = structured(kind, count, np.random.default_rng(seed))
        found = organise(pattern.points)
        scores.append(ari([found.best, found.lowest.labels], pattern.parts).min())
    assert np.median(scores) > 0.9


def test_rival_cues_claim_the_same_bars():
    pattern = structured("bars-orientation", 200, np.random.default_rng(0))
    nodes = organise(pattern.points).nodes
    bar = next(node for node in nodes if "lowest-level" in node.cues)
    claims = {len(parent.dots): parent.cues for parent in bar.parents}
    assert "orientation" in claims[100]
    assert any("proximity" in cues and size != 100 for size, cues in claims.items())


def test_a_sparse_pattern_seen_as_one_group_is_tightened():
    found = organise(np.random.default_rng(1).random((20, 2)))
    assert found.lowest.labels.max() == 1
    assert 3 <= found.best.max() <= 6
    assert any(node.cues == {"tightening"} for node in found.nodes)
