"""A graph drawn in the plane: the dots' Delaunay graph, or the tokens' adjacency graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grouping.voronoi.arrays import Floats, Indices, Mask, Vectors, unit

# At a hub, such as the centre of a ring, an edge heeds only this many of the others, evenly spread.
MAX_COMPANIONS = 24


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
        return np.arange(self.edges.size) ^ 1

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
    def companions(self) -> tuple[Indices, Indices]:
        """Pairs of different spokes with the same tail, sorted by the first."""
        degree, start = self.degrees[self.tails], self.fan_starts[self.tails]
        counts = np.minimum(degree - 1, MAX_COMPANIONS)
        first = np.repeat(np.arange(len(counts)), counts)
        steps = np.arange(1, len(first) + 1) - (np.cumsum(counts) - counts)[first]
        if degree.max(initial=0) > MAX_COMPANIONS + 1:
            steps = np.rint(steps * (degree / (counts + 1))[first]).astype(np.intp)
        place = np.empty_like(self.fan)
        place[self.fan] = np.arange(len(place))
        # With each site's spokes listed twice over, a step never has to wrap around.
        twice = np.empty(2 * len(place), np.intp)
        twice[place + start] = twice[place + start + degree] = np.arange(len(place))
        return first, twice[(place + start)[first] + steps]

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
