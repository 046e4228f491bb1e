"""Arrays of short dotted bars in which one cue sets two halves apart."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from grouping.patterns.structured_shapes import beads, heading, shares
from grouping.points import Points

# A layout's parts: the dots of each, and the number of its group (0 for noise).
Parts = list[tuple[Points, int]]
# From a bar's column, row and half (0 or 1) to its centre's x and y, its angle and its length.
Placement = Callable[[int, int, int], tuple[float, float, float, float]]

BAR_DOTS = 6
UPRIGHT = np.pi / 2


def by_spacing(count: int, rng: Generator) -> Parts:
    return _array(count, rng, lambda x, y, half: (0.9 * x + 2.2 * half, 1.9 * y, UPRIGHT, 1))


def by_orientation(count: int, rng: Generator) -> Parts:
    tilt = rng.uniform(0, np.pi)
    return _array(count, rng, lambda x, y, half: (1.9 * x, 1.9 * y, tilt + half * UPRIGHT, 1))


def by_size(count: int, rng: Generator) -> Parts:
    return _array(count, rng, lambda x, y, half: (2.4 * x, 4 * y, UPRIGHT, 1 + 2 * half), 2.6)


def by_ends(count: int, rng: Generator) -> Parts:
    """Two combs that face each other: each has its tips on one line, and ragged far ends."""
    per_comb = max(4, round(np.sqrt(count) / 2))
    lengths = rng.permutation(np.linspace(1, 2.2, 2 * per_comb))
    counts = shares(count, lengths.tolist())
    parts = []
    for index, dots in enumerate(counts):
        place, comb = divmod(index, 2)
        side, x = 2 * comb - 1, 4.0 * place + 2 * comb
        parts.append((beads([(x, 6 * side), (x, (5 + dots) * side)], dots, rng), comb + 1))
    return parts


def _array(count: int, rng: Generator, placement: Placement, heavier: float = 1) -> Parts:
    """Bars in two halves side by side. Those on the right have `heavier` times the dots."""
    pairs = count / (BAR_DOTS * (1 + heavier))
    rows = max(2, int(np.sqrt(pairs)))
    columns = max(2, int(pairs / rows))
    cells = [(x, y, x // columns) for x in range(2 * columns) for y in range(rows)]
    counts = shares(count, [heavier if half else 1 for _, _, half in cells])
    parts = []
    for cell, dots in zip(cells, counts, strict=True):
        x, y, angle, length = placement(*cell)
        ends = np.array([x, y]) + np.outer([-length / 2, length / 2], heading(angle))
        parts.append((beads(ends, dots, rng), cell[2] + 1))
    return parts
