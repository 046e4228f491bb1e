"""Shapes to draw dots from, and ways to lay the dots out in them."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from grouping.points import Points

# Maps positions in the unit square onto the shape, so that uniform positions give its density.
Shape = Callable[[Points], Points]

SAMPLES_PER_DOT = 24
SETTLING_ROUNDS = 8


def heading(angles: ArrayLike) -> Points:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def disc(x: float, y: float, radius: float, hole: float = 0) -> Shape:
    def place(square: Points) -> Points:
        radii = np.sqrt(hole**2 + square[:, :1] * (radius**2 - hole**2))
        return np.add([x, y], radii * heading(2 * np.pi * square[:, 1]))

    return place


def box(x: float, y: float, width: float, height: float, thinning: float = 1) -> Shape:
    """A centred rectangle, `thinning` times as dense at its left end as at its right."""

    def place(square: Points) -> Points:
        along = square[:, 0]
        if thinning != 1:
            along = -np.log1p(-along * (1 - 1 / thinning)) / np.log(thinning)
        return (np.column_stack([along, square[:, 1]]) - 0.5) * [width, height] + [x, y]

    return place


def union(shapes: Sequence[Shape], areas: Sequence[float]) -> Shape:
    bounds = np.cumsum([0, *areas]) / sum(areas)

    def place(square: Points) -> Points:
        placed = np.empty_like(square)
        for shape, low, high in zip(shapes, bounds, bounds[1:], strict=False):
            own = (square[:, 0] >= low) & (square[:, 0] <= high)
            placed[own] = shape((square[own] - [low, 0]) / [high - low, 1])
        return placed

    return place


def evenly(shape: Shape, count: int, rng: Generator) -> Points:
    """Dots about equally far apart: a low-discrepancy start, settled by Lloyd's method."""
    from scipy.spatial import KDTree  # every command lists the generators, and few run one

    dots = shape(_spread(count, rng))
    samples = shape(_spread(max(count * SAMPLES_PER_DOT, 2_000), rng))
    for _ in range(SETTLING_ROUNDS):
        owners = KDTree(dots).query(samples)[1]
        sums = np.column_stack([np.bincount(owners, axis, count) for axis in samples.T])
        dots = (sums + dots) / (np.bincount(owners, minlength=count)[:, None] + 1)
    return dots


def randomly(shape: Shape, count: int, rng: Generator) -> Points:
    return shape(rng.random((count, 2)))


def along(corners: ArrayLike, fractions: NDArray[np.float64]) -> Points:
    """The places at these fractions of a polyline's length."""
    path = np.asarray(corners, float)
    travelled = np.concatenate([[0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])
    wanted = fractions * travelled[-1]
    return np.column_stack([np.interp(wanted, travelled, axis) for axis in path.T])


def beads(corners: ArrayLike, count: int, rng: Generator) -> Points:
    """Equally spaced dots along a polyline, each moved by a few percent of the spacing."""
    dots = along(corners, np.linspace(0, 1, count))
    return dots + rng.normal(0, 0.03 * np.linalg.norm(dots[1] - dots[0]), dots.shape)


def sprinkled(corners: ArrayLike, count: int, rng: Generator, blur: float) -> Points:
    """Dots at random places along a polyline, with Gaussian blur."""
    return along(corners, rng.random(count)) + rng.normal(0, blur, (count, 2))


def shares(count: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers in these proportions that add up to `count`."""
    ends = np.round(np.cumsum([0, *weights]) / sum(weights) * count)
    return [int(share) for share in np.diff(ends)]


def _spread(count: int, rng: Generator) -> Points:
    golden = (np.sqrt(5) - 1) / 2
    steps = np.arange(count)
    return np.column_stack([(steps + 0.5) / count, (rng.random() + steps * golden) % 1])
