"""A graph drawn in the plane: the dots' Delaunay graph, or the tokens' adjacency graph."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from grouping.voronoi.arrays import Floats, Indices, Mask, Vectors, unit

# At a hub, such as the centre of a ring, an edge heeds only this many of the others, evenly spread.
MAX_COMPANIONS = 24

Spokes = TypeVar("Spokes", int, NDArray[np.intp], NDArray[np.int32])


def edge_of(spokes: Spokes) -> Spokes:
    """The edge that each spoke runs along. A missing spoke, -1, has the missing edge."""
    return spokes >> 1


def twin_of(spokes: Spokes) -> Spokes:
    """The spoke that runs the other way. The twin of a missing one, -1, is -2."""
    return spokes ^ 1


@dataclass(frozen=True, eq=False)
class Graph:
    """n `sites` and the (m, 2) `edges` between them.

    Edge e is also two spokes: 2e leaves its first site, and its twin 2e + 1 leaves its second.
    """

    sites: Vectors
    edges: Indices

    @cached_property
    def tails(self) -> Indices:
        return self.edges.ravel()

    @cached_property
    def heads(self) -> Indices:
        return self.edges[:, ::-1].ravel()

    @cached_property
    def twins(self) -> Indices:
        return twin_of(np.arange(self.edges.size))

    @cached_property
    def lengths(self) -> Floats:
        """(m,) by edge."""
        return np.abs(self.sites[self.edges[:, 1]] - self.sites[self.edges[:, 0]])

    @cached_property
    def directions(self) -> Vectors:
        """(2m,) by spoke."""
        return unit(self.sites[self.heads] - self.sites[self.tails])

    @cached_property
    def degrees(self) -> Indices:
        return np.bincount(self.tails, minlength=len(self.sites))

    @cached_property
    def fan(self) -> Indices:
        """The spokes by tail, and anticlockwise around each."""
        return np.argsort(self.tails * 8.0 + np.angle(self.directions))

    @cached_property
    def fan_starts(self) -> Indices:
        """(n + 1,): where each site's spokes start in `fan`."""
        return np.concatenate([[0], np.cumsum(self.degrees)])

    @cached_property
    def companions(self) -> tuple[Indices, NDArray[np.int32]]:
        """How many other spokes share each spoke's tail, and all of those, listed in turn."""
        degree, start = self.degrees[self.tails], self.fan_starts[self.tails]
        counts = np.minimum(degree - 1, MAX_COMPANIONS)
        place = np.empty_like(self.fan)
        place[self.fan] = np.arange(len(place))
        # With each site's spokes listed twice over, a step round the fan never has to wrap.
        place += start
        twice = np.empty(2 * len(place), np.int32)
        twice[place] = twice[place + degree] = np.arange(len(place))
        firsts = np.cumsum(counts) - counts
        targets = np.arange(1, counts.sum() + 1, dtype=np.int32)
        targets += (place - firsts).astype(np.int32).repeat(counts)
        crowded, steps = np.flatnonzero(counts < degree - 1), np.arange(MAX_COMPANIONS)
        strides = np.rint((steps + 1) * degree[crowded, None] / (MAX_COMPANIONS + 1))
        targets[firsts[crowded, None] + steps] = place[crowded, None] + strides
        return counts, twice[targets]

    @cached_property
    def edge_neighbours(self) -> tuple[Indices, NDArray[np.int32]]:
        """The same list, by edge: how many edges share an end with each, and which."""
        counts, others = self.companions
        return counts[::2] + counts[1::2], edge_of(others)

    def degrees_in(self, chosen: Mask) -> Indices:
        """How many of the chosen edges meet at each site."""
        return np.bincount(self.edges[chosen].ravel(), minlength=len(self.sites))

    def both_ends(self, chosen: Mask) -> Mask:
        """The edges between two chosen sites."""
        return chosen[self.edges[:, 0]] & chosen[self.edges[:, 1]]

    def within(self, groups: Indices) -> Mask:
        """The edges that stay in one group."""
        inside: Mask = groups[self.edges[:, 0]] == groups[self.edges[:, 1]]
        return inside
