"""`add` surfaces on a grid: find the few samples where regions can meet, and climb from those."""

import math

import numpy as np
from numpy.typing import NDArray

from grouping.code import sampling
from grouping.code.merging import merge
from grouping.code.spreads import Spreads
from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats, Indices


def grid_trees(spreads: Spreads) -> tuple[Indices, Floats]:
    """Dendrograms of s surfaces, with 4-connected regions and each dot at its nearest sample."""
    # Outside the dots' bounding box every spread falls, so no regions meet there first. One more
    # sample on each side makes room for a wall.
    points = spreads.points
    corner = np.floor(points.min(axis=0)) - 1
    xs, ys = (np.arange(*ends, 1.0) for ends in zip(corner, points.max(axis=0) + 2, strict=True))
    cells = ((np.rint(points) - corner) @ (1, len(xs))).astype(np.int64)
    orders, heights = _flood(sampling.sums(spreads, xs, ys), cells, sampling.TRUSTED)
    heights = np.log(np.abs(heights))
    # Where a merge lies too low for plain sums, that surface is done again in logs.
    for row in set(np.isinf(heights).nonzero()[0].tolist()):
        one = slice(row, row + 1)
        orders[one], heights[one] = _flood(
            sampling.logs(spreads[one], True, xs, ys), cells, -np.inf
        )
    return orders, heights


def _flood(surfaces: Floats, cells: NDArray[np.int64], floor: float) -> tuple[Indices, Floats]:
    """Dendrograms from the samples above `floor`. The surfaces are laid end to end, as one."""
    count, height, width = surfaces.shape
    samples, marks = surfaces.ravel(), np.zeros(surfaces.size, bool)
    _mark_passes(samples, height, width, floor, marks)
    starts = (cells + height * width * np.arange(count)[:, None]).ravel()
    passes = marks.nonzero()[0]
    links, hills = np.empty((len(starts) + 3 * len(passes), 3)), np.zeros(surfaces.size, np.int32)
    link_count, node_count = _link(samples, width, floor, starts, passes, hills, links)
    return merge(links[:link_count], node_count, (count, len(cells)))


@kernel
def _mark_passes(
    samples: Floats, height: int, width: int, floor: float, marks: NDArray[np.bool_]
) -> None:
    """Wall in each surface, and mark samples whose higher neighbours are not joined around them.

    Of two equal samples, the later one counts as the higher.
    """
    for start in range(0, len(samples), height * width):
        for i in range(width):
            samples[start + i] = samples[start + (height - 1) * width + i] = -math.inf
        for i in range(start, start + height * width, width):
            samples[i] = samples[i + width - 1] = -math.inf
    above, level, below, marked = samples, samples[width:], samples[2 * width :], marks[width + 1 :]
    for i in range(len(below) - 2):
        here = level[i + 1]
        north, west = above[i + 1] > here, level[i] > here
        east, south = level[i + 2] >= here, below[i + 1] >= here
        # Going clockwise, an arc of higher samples ends at each of these that is true.
        first = north & ~(east & (above[i + 2] > here))
        second = east & ~(south & (below[i + 2] >= here))
        third = south & ~(west & (below[i] >= here))
        fourth = west & ~(north & (above[i] > here))
        two_arcs = ((first | second) & (third | fourth)) | (first & second) | (third & fourth)
        marked[i] = two_arcs & (here > floor)


@kernel
def _link(
    samples: Floats,
    width: int,
    floor: float,
    starts: NDArray[np.int64],
    passes: NDArray[np.intp],
    hills: Indices,
    links: Floats,
) -> tuple[int, int]:
    """Link each dot to its hilltop, and the hilltops around each pass. Count links and nodes."""
    count, node_count = 0, len(starts)
    for index in range(len(starts) + len(passes)):
        is_dot = index < len(starts)
        cell, previous = (starts[index], index) if is_dot else (passes[index - len(starts)], -1)
        height = samples[cell]
        for step in (0, -width, -1, width, 1):
            higher = samples[cell + step] > height or (step > 0 and samples[cell + step] == height)
            if (step == 0 and height > floor) if is_dot else higher:
                hill = _climb(samples, width, cell + step, hills, node_count)
                node_count += hill == node_count
                if 0 <= previous != hill:
                    links[count, 0], links[count, 1], links[count, 2] = previous, hill, height
                    count += 1
                previous = hill
    return count, node_count


@inner
def _climb(samples: Floats, width: int, start: int, hills: Indices, unused: int) -> int:
    """The node of the hilltop above a sample. `hills` remembers them, and 0 means unknown."""
    cell = start
    while hills[cell] == 0:
        best = cell
        for step in (-1, -width):
            if samples[cell + step] > samples[best]:
                best = cell + step
        for step in (1, width):
            if samples[cell + step] >= samples[best]:
                best = cell + step
        if best == cell:
            hills[cell] = unused
        cell = best
    hills[start] = hills[cell]
    return int(hills[cell])
