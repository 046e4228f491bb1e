"""What the explorer shows of a model on some dots, as a job."""

from typing import Any

import grouping
from analysis.pictures import explanation
from grouping.points import as_points

HANDLER = f"{__name__}:build_scene"


def build_scene(
    model: str,
    points: list[list[float]],
    frame: list[list[float]],
    grid: tuple[int, int] | None,
    weights: dict[str, Any] | None,
) -> dict[str, Any]:
    dots = as_points(points)
    prediction = grouping.predict(model, dots, grid, weights)
    return explanation.scene(model, dots, as_points(frame), prediction, grid is not None)
