"""Patterns with a known structure: the phenomena that theories of grouping try to explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from grouping.labels import Labels, canonical
from grouping.patterns import structured_bars as bars
from grouping.patterns.structured_bars import Parts
from grouping.patterns.structured_shapes import (
    Shape,
    beads,
    box,
    disc,
    evenly,
    heading,
    randomly,
    shares,
    sprinkled,
    union,
)
from grouping.points import Points

MARGIN = 0.05


@dataclass(frozen=True, eq=False)
class Structured:
    """Dots (n, 2), the `labels` (n,) of the groups that made them, with noise as strays, and their
    `parts` (n,): the same, except that each bar of an array has a label of its own.
    """

    points: Points
    labels: Labels
    parts: Labels


def _filled(shapes: Sequence[Shape], weights: Sequence[float]) -> Callable[[int, Generator], Parts]:
    def layout(count: int, rng: Generator) -> Parts:
        sized = enumerate(zip(shapes, shares(count, weights), strict=True), start=1)
        return [(evenly(shape, dots, rng), group) for group, (shape, dots) in sized]

    return layout


def _strokes(paths: Sequence[Points], count: int, rng: Generator, blur: float = 0) -> Parts:
    lengths = [np.linalg.norm(np.diff(path, axis=0), axis=1).sum() for path in paths]
    sized = enumerate(zip(paths, shares(count, lengths), strict=True), start=1)
    return [
        (sprinkled(path, dots, rng, blur) if blur else beads(path, dots, rng), group)
        for group, (path, dots) in sized
    ]


def _wave(rng: Generator, y: float = 0) -> Points:
    x = np.linspace(-1.5, 1.5, 200)
    return np.column_stack([x, y + 0.3 * np.sin(rng.uniform(2, 3) * x + rng.uniform(0, 6))])


def _curves(count: int, rng: Generator) -> Parts:
    return _strokes([_wave(rng, -0.7), _wave(rng, 0.7)], count, rng)


def _curve_in_noise(count: int, rng: Generator) -> Parts:
    # However many dots there are, the noise stays about four times as sparse as the curve.
    noise = min(count // 2, count**2 // 150)
    curve = beads(_wave(rng), count - noise, rng)
    return [(curve, 1), (randomly(box(0, 0, 3.4, 2.2), noise, rng), 0)]


def _lattice(count: int, rng: Generator) -> Parts:
    columns = int(np.ceil(np.sqrt(count)))
    return [(np.column_stack(np.divmod(np.arange(count), columns))[:, ::-1].astype(float), 1)]


def _random_rings(count: int, rng: Generator) -> Parts:
    circle = heading(np.linspace(0, 2 * np.pi, 200))
    return _strokes([rng.uniform(0.3, 0.45) * circle, circle], count, rng, 0.03)


def _random_zigzags(count: int, rng: Generator) -> Parts:
    teeth = np.column_stack([np.linspace(-1.5, 1.5, 6), np.arange(6) % 2 * rng.uniform(0.4, 0.7)])
    return _strokes([teeth, teeth + np.array([0, 1.1])], count, rng, 0.025)


def _random_lines(count: int, rng: Generator) -> Parts:
    ends = rng.uniform(-0.12, 0.12, (3, 2, 2)) + np.array([[-1, 0], [1, 0]])
    ends[:, :, 1] += 0.7 * np.arange(3)[:, None]
    return _strokes(list(ends), count, rng, 0.02)


def _random_blobs(count: int, rng: Generator) -> Parts:
    centres = heading(rng.uniform(0, 6) + np.arange(4) * np.pi / 2) * rng.uniform(0.9, 1.2, (4, 1))
    sized = enumerate(zip(centres, shares(count, rng.uniform(1, 2, 4).tolist()), strict=True))
    return [(rng.normal(centre, 0.17, (dots, 2)), index + 1) for index, (centre, dots) in sized]


def _blobs_in_noise(count: int, rng: Generator) -> Parts:
    noise = count // 6
    return [*_random_blobs(count - noise, rng), (randomly(box(0, 0, 3.6, 3.6), noise, rng), 0)]


def _noise(count: int, rng: Generator) -> Parts:
    return [(randomly(box(0, 0, 1, 1), count, rng), 0)]


_THREE_DISCS = [disc(-1.5, 0.5, 0.8), disc(1.5, 0.6, 0.95), disc(-0.1, -1.7, 0.7)]
_TOUCHING = [box(-0.5, 0, 1, 1.4), box(0.7, 0, 1.4, 1.4)]
_DUMBBELL = union([disc(-1.6, 0, 1), box(0, 0, 1.23, 0.45), disc(1.6, 0, 1)], [np.pi, 0.553, np.pi])
_THREE_BARS = [box(0, y, 3, 0.3) for y in (-1, 0, 1)]

# Each kind's description, its fewest dots and its layout.
_LAYOUTS: dict[str, tuple[str, int, Callable[[int, Generator], Parts]]] = {
    "blobs": ("Three separate blobs of different density", 15, _filled(_THREE_DISCS, [5, 4, 3])),
    "densities": ("A dense patch that touches a sparse one", 40, _filled(_TOUCHING, [6, 1])),
    "gradient": ("One patch that thins out gradually", 20, _filled([box(0, 0, 3, 2, 8)], [1])),
    "ring": ("A ring around a blob", 40, _filled([disc(0, 0, 1, 0.7), disc(0, 0, 0.3)], [5, 1])),
    "neck": ("Two blobs joined by a narrow neck", 30, _filled([_DUMBBELL], [1])),
    "bars": ("Three long, parallel bars", 24, _filled(_THREE_BARS, [1, 1, 1])),
    "curves": ("Two smooth dotted curves", 20, _curves),
    "curve-in-noise": ("A dotted curve among random dots", 30, _curve_in_noise),
    "lattice": ("A square lattice", 9, _lattice),
    "bars-spacing": ("An array of short bars, parted by a wider gap", 40, bars.by_spacing),
    "bars-orientation": ("An array of short bars in two orientations", 40, bars.by_orientation),
    "bars-size": ("An array of short bars and long ones", 64, bars.by_size),
    "bars-ends": ("Two sets of ragged bars, each with its tips in line", 48, bars.by_ends),
    "random-rings": ("Two concentric rings, sampled at random", 40, _random_rings),
    "random-zigzags": ("Two zigzags, sampled at random", 40, _random_zigzags),
    "random-lines": ("Three lines, sampled at random", 24, _random_lines),
    "random-blobs": ("Four Gaussian clusters", 16, _random_blobs),
    "blobs-in-noise": ("Four Gaussian clusters among random dots", 24, _blobs_in_noise),
    "noise": ("Random dots with no structure", 2, _noise),
}
KINDS: dict[str, str] = {kind: layout[0] for kind, layout in _LAYOUTS.items()}
FEWEST_DOTS: dict[str, int] = {kind: layout[1] for kind, layout in _LAYOUTS.items()}


def structured(
    kind: str, dot_count: int, rng: Generator, size: tuple[float, float] = (80, 80)
) -> Structured:
    """A pattern of one of the `KINDS`, in random order, centred in a field of this size."""
    if kind not in KINDS:
        raise ValueError(f"unknown kind of pattern {kind!r}: use one of {', '.join(KINDS)}")
    if dot_count < FEWEST_DOTS[kind]:
        raise ValueError(
            f"{dot_count:,} dots are too few for a {kind!r} pattern: "
            f"use at least {FEWEST_DOTS[kind]}, or another kind"
        )
    if not all(0 < side < np.inf for side in size):
        raise ValueError(f"the field's width and height must be positive, not {size}")
    pieces, groups = zip(*_LAYOUTS[kind][2](dot_count, rng), strict=True)
    order = rng.permutation(dot_count)
    part = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])[order]
    labels = np.array(groups)[part]
    points = _fitted(np.concatenate(pieces)[order] * rng.choice([-1, 1], 2), size)
    return Structured(points, canonical(labels), canonical((part + 1) * (labels > 0)))


def _fitted(points: Points, size: tuple[float, float]) -> Points:
    field = np.array(size, float)
    if field[1] > field[0]:
        points = points[:, ::-1]
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (1 - 2 * MARGIN) / ((high - low) / field).max()
    return np.ascontiguousarray((points - (low + high) / 2) * scale + field / 2)
