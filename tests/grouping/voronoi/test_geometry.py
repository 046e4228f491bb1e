import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, KDTree

from grouping.patterns.structured_shapes import heading
from grouping.voronoi.arrays import as_rows, components
from grouping.voronoi.cells import walls
from grouping.voronoi.geometry import measure
from grouping.voronoi.graph import MAX_COMPANIONS


def edge_between(geometry, first, second):
    wanted = np.sort(geometry.mesh.site_of[[first, second]])
    return (np.sort(geometry.mesh.edges) == wanted).all(axis=1).argmax()


@pytest.mark.parametrize("count", [1, 2, 3, 12, 30])
def test_cell_measures_agree_with_counting_pixels(count):
    geometry = measure(np.random.default_rng(count).random((count, 2)))
    sites, cells = geometry.mesh.sites, geometry.cells
    window = ConvexHull(as_rows(walls(geometry.mesh)[1]))
    step = (window.max_bound - window.min_bound).max() / 500
    pixels = np.mgrid[:500, :500].reshape(2, -1).T * step + window.min_bound
    pixels = pixels[(pixels @ window.equations[:, :2].T + window.equations[:, 2] < 0).all(axis=1)]
    owners = KDTree(as_rows(sites)).query(pixels)[1]
    assert cells.area.sum() == pytest.approx(window.volume)
    for site in np.flatnonzero(np.bincount(owners) > 1_000):
        own = pixels[owners == site]
        (narrow, wide), axes = np.linalg.eigh(np.cov(own.T))
        offset = sites[site] - own.mean(axis=0) @ [1, 1j]
        assert cells.area[site] == pytest.approx(len(own) * step**2, rel=0.03)
        assert cells.elongation[site] ** 2 == pytest.approx((wide - narrow) / (2 * wide), abs=0.02)
        assert abs(offset) * cells.direction[site] == pytest.approx(offset, abs=2 * step)
        if wide > 1.5 * narrow:
            assert abs(axes[:, 0] @ as_rows(cells.minor_axis[site])) > 0.99


def test_eccentricity_is_the_share_of_the_way_from_centroid_to_wall():
    # The middle dot's cell runs from -0.5 to 1.5 in x, so its centroid is at 0.5.
    geometry = measure([(0, 0), (-1, 0), (3, 0), (0, 2), (0, -2)])
    middle = geometry.mesh.site_of[0]
    assert geometry.cells.eccentricity[middle] == pytest.approx(0.5)
    assert geometry.cells.direction[middle] == pytest.approx(-1)
    assert geometry.cells.anisotropy[middle] == pytest.approx(0)


def test_gabriel_falls_as_a_dot_comes_between():
    # The circumcentre is at (0, -1.5), and the apex 1 above the edge.
    geometry = measure([(-2, 0), (2, 0), (0, 1)])
    assert geometry.gabriel[edge_between(geometry, 0, 1)] == pytest.approx(1 / 2.5)
    assert geometry.gabriel[edge_between(geometry, 0, 2)] == 1


def test_stretch_compares_with_the_edges_behind():
    geometry = measure([(0, 0), (1, 0), (5, 0), (7, 0)])
    assert geometry.stretch == pytest.approx([0, 0.75, 0])
    assert geometry.firm.tolist() == [True, False, True]


def test_squeeze_compares_with_the_nearer_side():
    geometry = measure([(-3, 0), (3, 0), (0, 40**0.5 * 1.5), (0, -20)])
    assert geometry.squeeze[edge_between(geometry, 0, 1)] == pytest.approx(1 - 6 / 99**0.5)


def test_a_hub_costs_no_more_than_its_spokes():
    mesh = measure([(0, 0), *heading(np.arange(2_000) * np.pi / 1_000)]).mesh
    counts, others = mesh.companions
    assert counts.max() == MAX_COMPANIONS
    assert (mesh.tails[others] == mesh.tails.repeat(counts)).all()
    assert (others != np.arange(len(counts)).repeat(counts)).all()


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=45))
def test_components_agree_with_scipy(pairs):
    links = np.array(pairs, int).reshape(-1, 2)
    expected = connected_components(coo_matrix((np.ones(len(links)), links.T), (30, 30)), False)[1]
    assert components(30, links).tolist() == expected.tolist()
