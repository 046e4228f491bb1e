"""Simulated strokes, and signs of a careless hand. A stroke is (k, 3): x, y and ms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouping.points import Points

# One loop travels about 0.8 of its bounding box's perimeter, and a double loop 1.6.
STROKE_POINTS = 48
SCRIBBLE_LAPS = 2.5
FEWEST_POINTS = 8


def is_scribble(stroke: NDArray[np.float64]) -> bool:
    path = stroke[:, :2]
    travelled = np.hypot(*np.diff(path, axis=0).T).sum()
    return bool(travelled > SCRIBBLE_LAPS * 2 * np.ptp(path, axis=0).sum())


def is_mechanical(stroke: NDArray[np.float64]) -> bool:
    """Drawn in no time, or at one unvarying speed. A hand speeds up and slows down."""
    steps = np.diff(stroke, axis=0)
    if steps[:, 2].sum() <= 0:
        return True
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    low, middle, high = np.sort(lengths)[[len(lengths) // 4, len(lengths) // 2, -len(lengths) // 4]]
    return bool(middle > 0 and high - low < 0.02 * middle and np.ptp(steps[:, 2]) <= 1)


def loop_around(
    dots: Points, margin: float, start_ms: int, rng: np.random.Generator
) -> list[list[float]]:
    """A wobbly path around the dots' convex hull, as [x, y, ms]."""
    turn = np.linspace(0, 2 * np.pi, STROKE_POINTS) + rng.uniform(0, 2 * np.pi)
    outward = np.column_stack([np.cos(turn), np.sin(turn)])
    wobble = 1 + 0.25 * np.sin(3 * turn + rng.uniform(0, 2 * np.pi))
    path = dots[(dots @ outward.T).argmax(axis=0)] + (margin * wobble)[:, None] * outward
    pauses = rng.uniform(8, 16, STROKE_POINTS)
    pauses[1:] += 4 * np.hypot(*np.diff(path, axis=0).T) / margin
    places = max(3, 2 - int(np.floor(np.log10(margin))))
    stroke: list[list[float]] = np.column_stack(
        [path.round(places), start_ms + pauses.cumsum().round()]
    ).tolist()
    return stroke


def drawn_trial(
    points: Points, groups: list[list[int]], radius: float, rng: np.random.Generator
) -> dict[str, Any]:
    """The strokes and time with which a simulated person circles these groups."""
    strokes, ms = [], round(rng.lognormal(7.1, 0.3))
    for group in groups:
        strokes.append(loop_around(points[group], 2.2 * radius, ms, rng))
        ms = round(strokes[-1][-1][2] + rng.lognormal(6, 0.3))
    return {"strokes": strokes, "duration_ms": ms, "method": "lasso"}
