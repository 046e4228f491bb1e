"""Each dot's spread of strength, as log f(r) = log_peak − (r / reach) ** power."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from grouping.code.variants import DISTANCE, Variant
from grouping.compiled import kernel
from grouping.hierarchy import Floats
from grouping.points import Points

# Dots closer than this, in a pattern of size 1, are at one place. It keeps every square finite.
COINCIDENT = 1e-30


@dataclass(frozen=True, eq=False)
class Spreads:
    """The spreads of n dots under s variants: `log_peaks` and `reaches` (s, n), `powers` (s,)."""

    points: Points
    log_peaks: Floats
    reaches: Floats
    powers: NDArray[np.int64]

    def __getitem__(self, rows: slice) -> "Spreads":
        return Spreads(self.points, self.log_peaks[rows], self.reaches[rows], self.powers[rows])

    def __len__(self) -> int:
        return len(self.powers)

    @property
    def arrays(self) -> tuple[Points, Floats, Floats, NDArray[np.int64]]:
        return self.points, self.log_peaks, self.reaches, self.powers


class Shapes:
    """The factors of s variants as (s,) arrays, for a nearest-neighbour distance of 1."""

    def __init__(self, variants: list[Variant]) -> None:
        self.standard = np.array([variant.peaks == "standard" for variant in variants])
        self.add = np.array([variant.intersection == "add" for variant in variants])
        self.unique = np.array([variant.neighbour == "unique" for variant in variants])
        normal = np.array([variant.distribution == "normal" for variant in variants])
        sigma = np.array([float(variant.coefficient) for variant in variants])
        self.powers = np.where(normal, 2, 1).astype(np.int64)
        self.reach = sigma * np.where(normal, math.sqrt(2), 1 / math.sqrt(2))
        self.log_peak = -np.log(sigma * np.sqrt(np.where(normal, 2 * math.pi, 2))) * self.standard

    def spreads(self, points: Points, nearest: Floats) -> Spreads:
        distances = np.where(self.unique[:, None], nearest, nearest.sum() / len(nearest))
        log_peaks = self.log_peak[:, None] - self.standard[:, None] * np.log(distances)
        return Spreads(points, log_peaks, self.reach[:, None] * distances, self.powers)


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
