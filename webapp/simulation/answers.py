"""What a simulated participant answers: a draw from `cohesion`, with strokes to match."""

import threading
from typing import Any

import numpy as np

import grouping
from grouping import ROLES, Prediction
from grouping.labels import Labels, to_groups
from grouping.points import Points

STROKE_POINTS = 48
ROLE_SLIPS = 0.1


class Answerer:
    """Shared by all simulated participants, so that each pattern is modelled once."""

    def __init__(self) -> None:
        self._predictions: dict[tuple[str, bytes], Prediction] = {}
        self._lock = threading.Lock()

    def answer(
        self,
        entry: dict[str, Any],
        trial: dict[str, Any],
        coarseness: float,
        rng: np.random.Generator,
    ) -> dict[str, Any]:
        points = np.array(trial["dots"], np.float64)
        thinking_ms = round(rng.lognormal(7.1, 0.3))
        if entry["task"] == "roles":
            roles = np.asarray(self._predict("voronoi", points).roles)
            slips = rng.random(len(roles)) < ROLE_SLIPS
            marked = np.where(slips, rng.integers(len(ROLES), size=len(roles)), roles)
            return {"roles": [ROLES[role] for role in marked], "duration_ms": 3 * thinking_ms}
        labels = self._grouping(points, coarseness, rng)
        if entry["task"] == "count":
            return {"count": int(labels.max()), "duration_ms": thinking_ms}
        groups = to_groups(labels)
        if entry["group_every_dot"]:
            groups += [[int(dot)] for dot in np.flatnonzero(labels == 0)]
        strokes, ms = [], thinking_ms
        for group in groups:
            strokes.append(_loop_around(points[group], 2.2 * trial["radius"], ms, rng))
            ms = round(strokes[-1][-1][2] + rng.lognormal(6, 0.3))
        return {"groups": groups, "strokes": strokes, "duration_ms": ms, "method": "lasso"}

    def _grouping(self, points: Points, coarseness: float, rng: np.random.Generator) -> Labels:
        if len(points) > grouping.model("cohesion").max_dots:
            return self._predict("voronoi", points).best
        cohesion: Any = self._predict("cohesion", points)
        with self._lock:
            labels: Labels = cohesion.sample(1, rng, coarseness)[0]
        return labels

    def _predict(self, model: str, points: Points) -> Prediction:
        key = model, points.tobytes()
        with self._lock:
            if key not in self._predictions:
                self._predictions[key] = grouping.predict(model, points)
            return self._predictions[key]


def _loop_around(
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
