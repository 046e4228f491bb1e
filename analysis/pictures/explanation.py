"""How a model comes to its groupings: one picture for a file, or a scene for the explorer."""

import base64
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analysis.credit import shown_name
from analysis.pictures.canvas import INK, PALETTE, Canvas
from analysis.pictures.surface import (
    Floats,
    add_grouped_dots,
    add_surface,
    level_at,
    level_bounds,
    sample_surface,
)
from grouping import Nesting, Prediction
from grouping.code.variants import WITH_SURFACE
from grouping.labels import Labels
from grouping.points import Points
from grouping.voronoi import EXTENDED, PUBLISHED

# Fewer candidates of large patterns are drawn, which keeps a scene small and quick.
DOTS_PER_SCENE = 16_000
FEWEST_FRAMES = 8


def frame_around(points: Points) -> Points:
    """Two corners of a field that holds the dots, with some room."""
    low, high = points.min(axis=0), points.max(axis=0)
    room = 0.06 * (high - low).max() or max(np.abs(high).max(), 1.0)
    return np.array([low - room, high + room])


def model_picture(
    name: str, points: Points, prediction: Prediction, on_grid: bool, log_threshold: float | None
) -> str:
    """The model's single guess, or its grouping at a threshold, over what explains it."""
    if name in (PUBLISHED, EXTENDED):
        from analysis.pictures.voronoi import sheet

        return sheet(points, name)
    canvas = _canvas(points, frame_around(points), name)
    canvas.drawing.add(canvas.drawing.rect(size=canvas.size.tolist(), fill="white"))
    labels = (
        prediction.best
        if log_threshold is None
        else prediction.candidate(level_at(prediction, log_threshold))
    )
    if name in WITH_SURFACE:
        surface = sample_surface(canvas, WITH_SURFACE[name], on_grid, fineness=2)
        if log_threshold is None:
            log_threshold = _guess_threshold(name, prediction, level_bounds(prediction, surface))
        add_surface(canvas, surface, log_threshold, labels)
        add_grouped_dots(canvas, labels)
    else:
        canvas.add_groups(labels)
        canvas.add_dots()
    canvas.drawing["width"], canvas.drawing["height"] = (2 * canvas.size.round(1)).tolist()
    return canvas.svg()


def geometry(points: Points, frame: Points) -> dict[str, Any]:
    """A pattern's point p lies at p × `scale` + `shift` in a scene, which spans `size`."""
    canvas = _canvas(points, frame, "")
    return {
        "size": canvas.size.tolist(),
        "scale": canvas.scale,
        "shift": canvas.place([0, 0]).tolist(),
        "radius": canvas.radius,
        "colours": [INK, *PALETTE],
    }


def scene(
    name: str, points: Points, frame: Points, prediction: Prediction, on_grid: bool
) -> dict[str, Any]:
    """All that a page needs to show any of the candidates, as JSON values."""
    if (points < frame[0]).any() or (points > frame[1]).any():
        raise ValueError("the dots must lie within the frame")
    canvas, shared = _canvas(points, frame, name), geometry(points, frame)
    if name in WITH_SURFACE:
        return shared | {"surface": _surface_view(name, canvas, prediction, on_grid)}
    stages = _voronoi_stages(name, points, canvas) if name in (PUBLISHED, EXTENDED) else []
    return shared | {"stages": [*stages, _candidates_stage(points, frame, prediction)]}


def _canvas(points: Points, frame: ArrayLike, name: str) -> Canvas:
    """A canvas that fits `frame` and not the dots, so that it stays put when they move."""
    canvas = Canvas(np.asarray(frame), f"{shown_name(name)} on {len(points)} dots")
    canvas.dots, canvas.radius = canvas.place(points), 0.75 * Canvas(points).radius
    return canvas


def _guess_threshold(name: str, prediction: Prediction, bounds: Floats) -> float:
    level = prediction.index_of(prediction.best) or 0
    return 0.0 if name == "code" else float(bounds[level : level + 2].mean())


def _surface_view(
    name: str, canvas: Canvas, prediction: Prediction, on_grid: bool
) -> dict[str, Any]:
    assert isinstance(prediction.guesses, Nesting)
    surface = sample_surface(canvas, WITH_SURFACE[name], on_grid)
    bounds = level_bounds(prediction, surface)
    threshold = _guess_threshold(name, prediction, bounds)
    bounds[0], bounds[-1] = max(bounds[0], threshold + 0.01), min(bounds[-1], threshold - 0.01)
    add_surface(canvas, surface, bounds[0] + 1, prediction.best)
    return {
        "picture": canvas.svg(),
        "dots": canvas.dots.round(2).tolist(),
        "xs": surface.xs.round(2).tolist(),
        "ys": surface.ys.round(2).tolist(),
        "logs": base64.b64encode(surface.logs.clip(-1e30).astype("<f4").tobytes()).decode(),
        "bounds": bounds.tolist(),
        "threshold": threshold,
        "best": prediction.index_of(prediction.best),
        "order": prediction.guesses.order.tolist(),
        "joins": prediction.guesses.joins.tolist(),
    }


def _candidates_stage(points: Points, frame: Points, prediction: Prediction) -> dict[str, Any]:
    count, best = prediction.candidate_count, prediction.index_of(prediction.best) or 0
    room = max(DOTS_PER_SCENE // len(points), FEWEST_FRAMES)
    first = max(min(best - room // 2, count - room), 0)
    shown = range(first, min(first + room, count))
    return {
        "title": "Candidates",
        "caption": f"These are the {room} candidates around the single guess." * (room < count),
        "best": best - first,
        "frames": [
            _candidate_frame(
                points, frame, prediction.candidate(index), f"Candidate {index + 1} of {count}"
            )
            for index in shown
        ],
    }


def _candidate_frame(points: Points, frame: Points, labels: Labels, label: str) -> dict[str, Any]:
    canvas = _canvas(points, frame, label)
    canvas.add_groups(labels)
    canvas.add_dots()
    return {"label": label, "picture": canvas.svg(), "labels": labels.tolist()}


def _voronoi_stages(name: str, points: Points, canvas: Canvas) -> list[dict[str, Any]]:
    """Their pictures fit the dots, so `box` says where they lie on `canvas`.

    A picture of another shape is a diagram, with no dots in it to move.
    """
    from analysis.pictures.voronoi import stages

    own = Canvas(points)
    corner = canvas.place(own.origin - own.offset / own.scale)
    box = [*corner.tolist(), *(own.size * canvas.scale / own.scale).tolist()]

    def frame(label: str, svg: str) -> dict[str, Any]:
        of_dots = f'viewBox="{own.drawing["viewBox"]}"' in svg
        return {"label": label, "picture": svg} | ({"box": box} if of_dots else {"diagram": True})

    try:
        drawn = stages(points, name)
    except ValueError:  # too many dots to draw, which still leaves the candidates
        return []
    return [
        {"title": each.title, "caption": each.caption, "frames": list(starmap(frame, each.frames))}
        for each in drawn
    ]
