"""Patterns whose structure is set by parameters: clusters, dot lattices and rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from grouping.labels import Labels
from grouping.patterns.scatter import TRIES_PER_DOT, Placed, scatter
from grouping.patterns.structured import MARGIN
from grouping.patterns.structured_shapes import shares
from grouping.points import Points

Size = tuple[float, float]
DIRECTIONS = ("side_a", "side_b", "diagonal_c", "diagonal_d")
# In spreads: how far a cluster's dots reach, and so how far its centre stays from the edge.
CLUSTER_REACH = 2


@dataclass(frozen=True, eq=False)
class Designed:
    """`kinds` (n,) numbers the dots that are to look alike. `facts` become factors."""

    points: Points
    kinds: Labels | None = None
    facts: dict[str, float] = field(default_factory=dict)


def clusters(
    dot_count: int,
    rng: Generator,
    size: Size,
    weights: Sequence[float],
    spread: float,
    min_distance: float,
) -> Designed:
    """A cluster for each weight, normal with the standard deviation `spread` and cut off at two."""
    edge = CLUSTER_REACH * spread
    inner = size[0] - 2 * edge, size[1] - 2 * edge
    if min(inner) <= 0:
        raise ValueError(f"a spread of {spread:g} does not fit the field: lower it")
    counts = shares(dot_count, weights) if dot_count >= len(weights) else [0]
    if min(counts) < 1:
        raise ValueError(f"{dot_count:,} dots are too few for these clusters: use more")
    centres = edge + scatter(len(weights), rng, inner, 0, clustering=-1)
    kinds, placed = (
        np.repeat(np.arange(len(weights), dtype=np.int32), counts),
        Placed(min_distance or 1),
    )
    for centre in centres[kinds]:
        for _ in range(TRIES_PER_DOT):
            offset = rng.normal(0, spread, 2)
            x, y = (centre + offset).round(3).tolist()
            if math.hypot(*offset) <= edge and placed.room_at(x, y) >= min_distance:
                placed.add(x, y)
                break
        else:
            raise ValueError(
                f"{max(counts):,} dots do not fit {min_distance:g} apart in a cluster with a spread"
                f" of {spread:g}: use fewer dots, a smaller distance or a larger spread"
            )
    order = rng.permutation(dot_count)
    return Designed(np.array(placed.dots)[order], kinds[order], {"clusters": len(weights)})


def dot_lattice(dot_count: int, rng: Generator, size: Size, ratio: float, angle: float) -> Designed:
    """Side b is `ratio` times side a, at `angle` degrees to it. Diagonal c is the shorter one.

    The dots fill a round aperture, at a random orientation and offset. The facts are the four
    directions, in degrees clockwise from the horizontal.
    """
    side_a = np.exp(2j * np.pi * rng.random())
    side_b = side_a * ratio * np.exp(1j * math.radians(angle) * rng.choice([-1, 1]))
    sine = math.sin(math.radians(angle))
    radius = math.sqrt(dot_count * ratio * sine / math.pi)
    steps = np.arange(-(reach := math.ceil(radius / sine) + 2), reach + 1)
    along_a, along_b = (each.ravel() for each in np.meshgrid(steps, steps))
    places = (along_a + rng.random()) * side_a + (along_b + rng.random()) * side_b
    inside = np.sort(np.argsort(np.abs(places))[:dot_count])
    dots = places[inside] * (0.5 - MARGIN) * min(size) / max(radius, np.abs(places[inside]).max())
    directions = np.angle([side_a, side_b, side_a - side_b, side_a + side_b], deg=True) % 180
    return Designed(
        (np.column_stack([dots.real, dots.imag]) + np.divide(size, 2)).round(3),
        along_b[inside].astype(np.int32),
        dict(zip(DIRECTIONS, directions.round(2).tolist(), strict=True)),
    )


def rows(
    dot_count: int, size: Size, row_count: int, group_size: int, ratio: float, similarity: str
) -> Designed:
    """Runs of `group_size` dots, with gaps between them that are `ratio` times those within.

    Runs of like dots are the same runs (`agree`), straddle the gaps (`compete`), or are absent.
    """
    length, rest = divmod(dot_count, row_count)
    if rest or length < 2 * group_size:
        raise ValueError(
            f"{dot_count:,} dots do not fill {row_count} equal rows of at least two groups:"
            f" use a multiple of {row_count}, from {2 * group_size * row_count}"
        )
    place = np.arange(length)
    x = place + (ratio - 1) * (place // group_size)
    x = size[0] * (MARGIN + (1 - 2 * MARGIN) * x / x[-1])
    y = size[1] * (np.arange(row_count) + 0.5) / row_count
    shift = group_size // 2 if similarity == "compete" else 0
    kinds = (place + shift) // group_size * (similarity != "none")
    points = np.column_stack([np.tile(x, row_count), np.repeat(y, length)])
    return Designed(points.round(3), np.tile(kinds, row_count).astype(np.int32))
