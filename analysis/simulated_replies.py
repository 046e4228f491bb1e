"""How simulated people answer a trial's questions. The effects in them are made up."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from grouping.points import Points

# The log of an estimate falls by this much from evenly spread dots to wholly clumped ones.
UNDERESTIMATE, ESTIMATE_SD = 0.4, 0.12
# The log odds of seeing a direction fall by this much with its spacing, in shortest spacings.
ATTRACTION = 6.0
PARALLEL_DEGREES = 2


def simulated_reply(
    question: Mapping[str, Any], shown: Mapping[str, Any], bias: float, rng: np.random.Generator
) -> dict[str, Any]:
    """`bias` is the person's own, in standard deviations."""
    points = np.array(shown["dots"], np.float64)
    value: float | str
    if question["kind"] == "number":
        error = ESTIMATE_SD * (rng.normal() + bias / 2) - UNDERESTIMATE * clumping(points)
        value = round(len(points) * np.exp(error))
    elif question["kind"] == "rating":
        clarity = np.clip(0.2 + clumping(points) + 0.12 * (rng.normal() + bias / 2), 0, 1)
        value = 1 + round(clarity * (question["points"] - 1))
    else:
        angles = [shown["angles"][each] for each in question["choices"] if question["lines"]]
        odds = _attractions(points, angles) if angles else np.ones(len(question["choices"]))
        value = question["choices"][rng.choice(len(odds), p=odds / odds.sum())]
    return {"value": value, "ms": round(rng.lognormal(6.9, 0.3))}


def clumping(points: Points) -> float:
    """From 0 to 1: how much nearer neighbours are than on an even grid of the same extent."""
    from scipy.spatial import KDTree  # slow to load

    area = float(np.ptp(points, axis=0).prod())
    if not area:
        return 0
    nearest = KDTree(points).query(points, 2)[0][:, 1].mean()
    return float(np.clip(1 - nearest / np.sqrt(area / len(points)), 0, 1))


def _attractions(points: Points, angles: list[float]) -> Points:
    """Each direction's spacing is read off the dots around the middle one."""
    middle = points[np.hypot(*(points - points.mean(axis=0)).T).argmin()]
    steps = (points - middle) @ np.array([1, 1j])
    aside = (np.angle(steps, deg=True) - np.array(angles)[:, None] + 90) % 180 - 90
    is_along = (np.abs(aside) < PARALLEL_DEGREES) & (steps != 0)
    spacings = np.where(is_along, np.abs(steps), np.abs(steps).max() or 1).min(axis=1)
    odds: Points = np.exp(-ATTRACTION * (spacings / spacings.min() - 1))
    return odds
