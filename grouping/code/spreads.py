"""Each dot's spread of strength, as log f(r) = log_peak − (r / reach) ** power."""

import math
from dataclasses import dataclass, replace

import numpy as np

from grouping.compiled import kernel
from grouping.code.variants import DISTANCE, Variant
from grouping.hierarchy import Floats
from grouping.points import Points

# Dots closer than this, in a pattern of size 1, are at one place. It keeps every square finite.
COINCIDENT = 1e-30
POWER = {"normal": 2, "laplace": 1}
REACH_PER_SIGMA = {"normal": math.sqrt(2), "laplace": 1 / math.sqrt(2)}
PEAK_TIMES_SIGMA = {"normal": 1 / math.sqrt(2 * math.pi), "laplace": 1 / math.sqrt(2)}


@dataclass(frozen=True)
class Shape:
    """A variant's factors as numbers."""

    standard: bool
    add: bool
    unique: bool
    power: int
    reach: float
    log_peak: float

    @staticmethod
    def of(variant: Variant) -> "Shape":
        coefficient, standard = float(variant.coefficient), variant.peaks == "standard"
        return Shape(
            standard,
            variant.intersection == "add",
            variant.neighbour == "unique",
            POWER[variant.distribution],
            coefficient * REACH_PER_SIGMA[variant.distribution],
            math.log(PEAK_TIMES_SIGMA[variant.distribution] / coefficient) if standard else 0.0,
        )


class Shapes:
    """The factors of s variants, as (s,) arrays."""

    def __init__(self, variants: list[Variant]) -> None:
        shapes = [Shape.of(variant) for variant in variants]
        self.standard = np.array([shape.standard for shape in shapes])
        self.add = np.array([shape.add for shape in shapes])
        self.unique = np.array([shape.unique for shape in shapes])
        self.powers = np.array([shape.power for shape in shapes], np.int64)
        self.reach = np.array([shape.reach for shape in shapes])
        self.log_peak = np.array([shape.log_peak for shape in shapes])

    def spreads(self, nearest: Floats) -> tuple[Floats, Floats]:
        """Log peaks and reaches, each (s, n), from the dots' nearest-neighbour distances."""
        distances = np.where(self.unique[:, None], nearest, nearest.sum() / len(nearest))
        log_peaks = self.log_peak[:, None] - self.standard[:, None] * np.log(distances)
        return log_peaks, self.reach[:, None] * distances


def representative(variant: Variant) -> Variant:
    """The one of 26 variants whose surface is an increasing function of this one's."""
    if variant.peaks == "standard" and variant.neighbour == "unique":
        return variant
    if variant.intersection == "add":
        return replace(variant, peaks="rescaled")
    return replace(DISTANCE, neighbour=variant.neighbour)


def nearest_distances(points: Points) -> Floats:
    """Each dot's distance to the nearest one at another place, or 1 if there is none."""
    nearest = np.empty(len(points))
    _fill_nearest(points, nearest)
    return nearest


@kernel
def _fill_nearest(points: Points, nearest: Floats) -> None:
    for dot in range(len(points)):
        least = math.inf
        for other in range(len(points)):
            dx, dy = points[other, 0] - points[dot, 0], points[other, 1] - points[dot, 1]
            if COINCIDENT * COINCIDENT < dx * dx + dy * dy < least:
                least = dx * dx + dy * dy
        nearest[dot] = math.sqrt(least) if least < math.inf else 1.0
