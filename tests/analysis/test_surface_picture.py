import json

import numpy as np
import pytest
from matplotlib.path import Path

import grouping
from analysis.pictures.canvas import Canvas
from analysis.pictures.explanation import frame_around, model_picture, scene
from analysis.pictures.surface import level_at, level_bounds, sample_surface
from grouping.code.variants import VARIANTS
from grouping.patterns.scatter import scatter
from tests.grouping.code.reference import log_strength
from tests.grouping.test_every_model import AWKWARD

POINTS = scatter(12, np.random.default_rng(3), min_distance=8, integer=True)


@pytest.mark.parametrize("name", list(VARIANTS)[::5])
def test_the_surface_is_in_the_patterns_own_units(name):
    canvas = Canvas(POINTS)
    surface = sample_surface(canvas, VARIANTS[name], on_grid=True)
    placed = np.stack(np.meshgrid(surface.xs, surface.ys), axis=2).reshape(-1, 2)
    places = (placed - canvas.offset) / canvas.scale + canvas.origin
    np.testing.assert_allclose(places, places.round(), atol=1e-9)
    expected = log_strength(POINTS, VARIANTS[name], places)
    np.testing.assert_allclose(surface.logs.ravel(), expected, atol=1e-9)


def test_the_drawn_regions_hold_the_groups_of_their_level():
    name, canvas = "code-standard-add-laplace-unique-0.5", Canvas(POINTS)
    prediction, surface = (
        grouping.predict(name, POINTS),
        sample_surface(canvas, VARIANTS[name], False),
    )
    bounds = level_bounds(prediction, surface)
    wide = np.flatnonzero(-np.diff(bounds) > 0.1)
    assert len(wide) > 4
    for level in wide:
        threshold = bounds[level : level + 2].mean()
        labels = np.zeros(len(POINTS))
        for number, loop in enumerate(surface.outline(threshold).split("Z")[:-1], start=1):
            corners = np.array([corner.split() for corner in loop[1:].split("L")], float)
            labels[Path(corners).contains_points(canvas.dots)] = number
        assert level_at(prediction, threshold) == level
        assert (grouping.canonical(labels) == prediction.candidate(level)).all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ["code", "code-standard-max-normal-unique-0.25", "ward"])
@pytest.mark.parametrize("pattern", sorted(set(AWKWARD) - {"huge"}))
def test_awkward_patterns_can_be_drawn(name, pattern):
    points = np.array(AWKWARD[pattern], float)
    prediction = grouping.predict(name, points)
    assert "nan" not in model_picture(name, points, prediction, False, None)
    shown = scene(name, points, frame_around(points), prediction, False)
    assert json.loads(json.dumps(shown, allow_nan=False)) == shown


def test_a_large_patterns_scene_keeps_to_the_candidates_around_the_guess():
    points = np.random.default_rng(0).random((1_000, 2))
    prediction = grouping.predict("ward", points)
    (stage,) = scene("ward", points, frame_around(points), prediction, False)["stages"]
    assert len(stage["frames"]) == 16
    assert stage["frames"][stage["best"]]["labels"] == prediction.best.tolist()
