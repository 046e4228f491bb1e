"""The measurements of a group that need a loop: its spanning tree and its outline."""

from dataclasses import dataclass

import numpy as np

from grouping.cohesion.lattice import Index
from grouping.cohesion.layout import Layout
from grouping.cohesion.pool import Members
from grouping.compiled import kernel
from grouping.hierarchy import Floats

DIRECTIONS = 16


@dataclass(frozen=True, eq=False)
class Shapes:
    """(g,) measurements, in units of the pattern's spacing.

    Links are those of the group's minimum spanning tree. `gap` is the distance from the nearest
    outside site to a member, `clearance` its distance to the convex outline (negative inside it),
    and `crowding` a soft count of outside sites at the outline.
    """

    longest_link: Floats
    total_link: Floats
    squared_link: Floats
    gap: Floats
    clearance: Floats
    crowding: Floats
    perimeter: Floats
    length: Floats


def measure_shapes(layout: Layout, members: Members) -> Shapes:
    angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    heights = layout.sites @ np.stack([np.cos(angles), np.sin(angles)])
    inside_first = np.argsort(~members, axis=1, kind="stable")
    found, outlines = np.zeros((6, len(members))), np.full((len(members), DIRECTIONS), -np.inf)
    _measure(
        layout.distances, heights, inside_first, members.sum(axis=1), found, outlines,
        np.empty(len(layout)),
    )  # fmt: skip
    widths = outlines[:, : DIRECTIONS // 2] + outlines[:, DIRECTIONS // 2 :]
    return Shapes(*np.vstack([found, np.pi * widths.mean(axis=1), widths.max(axis=1)]))


@kernel
def _measure(
    distances: Floats,
    heights: Floats,
    inside_first: Index,
    sizes: Index,
    found: Floats,
    outlines: Floats,
    reach: Floats,
) -> None:
    """Prim's algorithm, which also finds how near each outside site comes."""
    count = len(distances)
    for group in range(len(sizes)):
        size, sites = sizes[group], inside_first[group]
        for place in range(count):
            reach[place] = 1e9
        newest = 0
        for _ in range(size):
            site, best, nearest = sites[newest], 1e9, 0
            reach[newest] = -1.0
            for direction in range(DIRECTIONS):
                if heights[site, direction] > outlines[group, direction]:
                    outlines[group, direction] = heights[site, direction]
            for place in range(count):
                if distances[site, sites[place]] < reach[place]:
                    reach[place] = distances[site, sites[place]]
                if place < size and 0 <= reach[place] < best:
                    best, nearest = reach[place], place
            if nearest:
                if best > found[0, group]:
                    found[0, group] = best
                found[1, group] += best
                found[2, group] += best * best
            newest = nearest
        gap, clearance = 1e9, 1e9
        for place in range(size, count):
            beyond = -1e9
            for direction in range(DIRECTIONS):
                height = heights[sites[place], direction] - outlines[group, direction]
                if height > beyond:
                    beyond = height
            if reach[place] < gap:
                gap = reach[place]
            if beyond < clearance:
                clearance = beyond
            if beyond < 4:
                found[5, group] += 1 / (1 + np.exp(3 * beyond))
        found[3, group], found[4, group] = gap, clearance
