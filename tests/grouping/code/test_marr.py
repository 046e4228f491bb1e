import numpy as np
import pytest
from scipy import ndimage

import grouping
from grouping.code.marr import ZERO_CROSSING, sweep
from grouping.patterns.scatter import scatter


def on_a_raster(points, width):
    step, corner = width / 12, points.min(axis=0) - 2 * width
    xs, ys = (
        np.arange(a, b, step) for a, b in zip(corner, points.max(axis=0) + 2 * width, strict=True)
    )

    def blur(sigma):
        across, down = (
            np.exp(-((at - points[:, [axis]]) ** 2) / (2 * sigma**2))
            for axis, at in enumerate((xs, ys))
        )
        return across.T @ down / sigma**2

    regions = ndimage.label(blur(width) > blur(1.6 * width))[0]
    return grouping.canonical(regions[tuple(np.rint((points - corner) / step).astype(int).T)])


def test_the_mesh_agrees_with_a_fine_raster():
    rng, same = np.random.default_rng(0), []
    for size in (6, 10, 14, 20):
        points = scatter(size, rng, integer=True)
        same += [
            (on_a_raster(points, width) == labels).all()
            for width, labels in zip(*sweep(points), strict=True)
        ]
    assert np.mean(same) > 0.95


def test_two_dots_join_when_their_zero_crossings_touch():
    widths, groupings = sweep(np.array([[0.0, 0], [3, 4]]))
    assert (groupings.any(axis=1) == (2 * ZERO_CROSSING * widths > 5)).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_sweep_runs_from_all_strays_to_one_group(seed):
    groupings = sweep(scatter(12, np.random.default_rng(seed), clustering=seed / 4))[1]
    assert not groupings[0].any()
    assert (groupings[-1] == 1).all()


def test_rotation_and_scale_change_nothing():
    points = scatter(16, np.random.default_rng(5))
    moved = points @ [[0.6, 0.8], [-0.8, 0.6]] * 37 + 1_000
    assert (
        grouping.predict("marr", points).candidates == grouping.predict("marr", moved).candidates
    ).all()
