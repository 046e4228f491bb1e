"""`add` surfaces on a grid: find the few samples where regions can meet, and climb from those."""

import math

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import inner, kernel
from grouping.code.merging import merge
from grouping.code.sampling import TRUSTED, laplace_sum, log_surface, normal_sum
from grouping.hierarchy import Floats, Indices
from grouping.points import Points

MAX_SAMPLES = 2_500_000
MAX_SAMPLES_TIMES_DOTS = 1_000_000_000


def check_grid(points: Points, grid: tuple[int, int]) -> None:
    """Raise ValueError unless the grid has a sample for every dot, and is of a workable size."""
    width, height = grid
    limit = min(MAX_SAMPLES, MAX_SAMPLES_TIMES_DOTS // len(points))
    if width * height > limit:
        raise ValueError(
            f"a grid for {len(points):,} dots has at most {limit:,} points, not {width} × {height}: "
            "use a smaller grid, or none"
        )
    outside = (points < 0) | (points > grid)
    if outside.any():
        dot = int(outside.any(axis=1).argmax())
        raise ValueError(
            f"dot {dot} at ({points[dot, 0]:g}, {points[dot, 1]:g}) is outside the "
            f"{width} × {height} grid: use a grid that covers the dots, or none"
        )


def grid_trees(
    points: Points, log_peaks: Floats, reaches: Floats, powers: NDArray[np.int64]
) -> tuple[Indices, Floats]:
    """Dendrograms of s surfaces, with 4-connected regions and each dot at its nearest sample."""
    # Outside the dots' bounding box every spread falls, so no regions meet there first. The one
    # sample more on each side becomes a wall.
    nearest = np.rint(points)
    corner = np.floor(points.min(axis=0)) - 1
    xs, ys = map(np.arange, corner, np.ceil(points.max(axis=0)) + 2)
    cells = ((nearest - corner) @ (1, len(xs))).astype(np.int64)
    orders, heights = np.empty(reaches.shape, np.int32), np.empty((len(powers), len(points) - 1))
    for power, add_up in ((1, laplace_sum), (2, normal_sum)):
        rows = np.flatnonzero(powers == power)
        for row, surface in zip(
            rows, add_up(points, log_peaks[rows], reaches[rows], xs, ys), strict=True
        ):
            if _flood(surface, cells, TRUSTED, orders[row], heights[row]):
                np.log(heights[row], out=heights[row])
            else:
                logs = log_surface(points, log_peaks[row], reaches[row], power, True, xs, ys)
                _flood(logs, cells, -math.inf, orders[row], heights[row])
    return orders, heights


def _flood(
    surface: Floats, cells: NDArray[np.int64], floor: float, order: Indices, heights: Floats
) -> bool:
    """Fill in the dendrogram, and say whether the samples above `floor` connect all dots."""
    links, hills = np.empty((surface.size + len(cells), 3)), np.zeros(surface.size, np.int32)
    passes = np.zeros(surface.size, np.int8)
    link_count, node_count = _find_links(
        surface.ravel(), surface.shape[1], cells, floor, hills, passes, links
    )
    return merge(links[:link_count], node_count, order, heights)


@kernel
def _find_links(
    surface: Floats,
    width: int,
    cells: NDArray[np.int64],
    floor: float,
    hills: Indices,
    passes: NDArray[np.int8],
    links: Floats,
) -> tuple[int, int]:
    size = len(surface)
    for cell in range(width):
        surface[cell] = surface[size - 1 - cell] = -math.inf
    for cell in range(width, size, width):
        surface[cell - 1] = surface[cell] = -math.inf
    _mark_passes(surface, width, floor, passes)
    link_count, node_count = 0, len(cells)
    for dot in range(len(cells)):
        if surface[cells[dot]] > floor:
            hill = _climb(surface, width, cells[dot], hills, node_count)
            node_count += hill == node_count
            links[link_count, 0], links[link_count, 1], links[link_count, 2] = (
                dot,
                hill,
                surface[cells[dot]],
            )
            link_count += 1
    for cell in range(size):
        if passes[cell]:
            previous = -1
            for step in (-width, -1, width, 1):
                if surface[cell + step] > surface[cell] or (
                    step > 0 and surface[cell + step] == surface[cell]
                ):
                    hill = _climb(surface, width, cell + step, hills, node_count)
                    node_count += hill == node_count
                    if 0 <= previous != hill:
                        links[link_count, 0], links[link_count, 1], links[link_count, 2] = (
                            previous,
                            hill,
                            surface[cell],
                        )
                        link_count += 1
                    previous = hill
    return link_count, node_count


@inner
def _mark_passes(surface: Floats, width: int, floor: float, passes: NDArray[np.int8]) -> None:
    """Mark samples whose higher neighbours are not connected around them. Later ones win ties."""
    above, level, below, marks = surface, surface[width:], surface[2 * width :], passes[width + 1 :]
    for i in range(len(below) - 2):
        here = level[i + 1]
        north, west, east, south = (
            above[i + 1] > here,
            level[i] > here,
            level[i + 2] >= here,
            below[i + 1] >= here,
        )
        arcs = (
            (north & ~(east & (above[i + 2] > here)))
            + (east & ~(south & (below[i + 2] >= here)))
            + (south & ~(west & (below[i] >= here)))
            + (west & ~(north & (above[i] > here)))
        )
        marks[i] = (arcs > 1) & (here > floor)


@inner
def _climb(surface: Floats, width: int, start: int, hills: Indices, unused: int) -> int:
    """The node of the hilltop above a sample. `hills` remembers them, and 0 means unknown."""
    cell = start
    while hills[cell] == 0:
        best = cell
        for step in (-1, -width):
            if surface[cell + step] > surface[best]:
                best = cell + step
        for step in (1, width):
            if surface[cell + step] >= surface[best]:
                best = cell + step
        if best == cell:
            hills[cell] = unused
        cell = best
    hills[start] = hills[cell]
    return int(hills[cell])
