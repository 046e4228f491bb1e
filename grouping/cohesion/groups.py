"""A pattern's pool of groups, with the measurements that the features are made from."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from grouping.cohesion.layout import Layout
from grouping.cohesion.pool import Members
from grouping.cohesion.shapes import measure_shapes
from grouping.hierarchy import Floats

Complex = NDArray[np.complex128]

# Lengths beyond these, in spacings, count as no shorter or longer. One remote dot or one very
# close pair then cannot swamp the other cues.
SHORTEST, WIDEST_GAP, LONGEST_LINK = 0.1, 6.0, 20.0
TYPICAL_DOT_COUNT = 22
# The effects of numerosity are not extrapolated far beyond the sizes that people have judged.
DOT_COUNT_RANGE = (8, 60)


class Groups:
    """(g,) measurements of g groups. Directions are doubled angles, as complex numbers."""

    def __init__(self, layout: Layout, members: Members) -> None:
        self.layout, self.members, self.table = layout, members, members.astype(float)
        self.shape = shape = measure_shapes(layout, members)
        self.size = self.table.sum(axis=1)
        self.log_size, self.share = np.log(self.size), self.size / len(layout)
        self.plural, self.partial = self.size > 1, self.size < len(layout)
        self.numerosity = np.log(np.clip(len(layout), *DOT_COUNT_RANGE) / TYPICAL_DOT_COUNT)

        self.log_gap = np.log(shape.gap.clip(SHORTEST, WIDEST_GAP)) * self.partial
        self.log_link = np.log(shape.longest_link.clip(SHORTEST, LONGEST_LINK)) * self.plural
        self.clearance = shape.clearance.clip(-1, 4) * self.partial
        links = np.maximum(self.size - 1, 1)
        mean_link = np.maximum(shape.total_link / links, SHORTEST)
        self.log_mean_link = np.log(mean_link) * self.plural
        self.unevenness = np.sqrt((shape.squared_link / links / mean_link**2 - 1).clip(0))
        tree = np.maximum(shape.total_link, 1e-9)
        self.straightness = (shape.length / tree).clip(0, 1)
        self.hollowness = (shape.perimeter - shape.total_link - shape.length) / tree * self.plural

        self.places: Complex = layout.sites @ np.array([1, 1j])
        self.pattern_radius = float(np.sqrt(np.mean(abs(self.places) ** 2)))
        self.centre = self.total(self.places) / self.size
        squares = self.table @ abs(self.places) ** 2 / self.size
        self.variance = (squares - abs(self.centre) ** 2).clip(0) * self.plural
        moment = self.total(self.places**2) / self.size - self.centre**2
        self.axis: Complex = moment / np.maximum(self.variance, abs(moment) + 1e-9) * self.plural
        self.elongation = abs(self.axis) * (self.size > 2)

    def total(self, values: Complex) -> Complex:
        """The sum of the sites' values over each group."""
        return np.asarray(self.table @ values.real + 1j * (self.table @ values.imag))

    def cut(self, bonds: Floats) -> Floats:
        """The total of the (n, n) bonds that cross each group's boundary."""
        crossing = self.table @ ((bonds + bonds.T) / 2)
        return np.asarray(np.einsum("gn,gn->g", crossing, self.outside))

    @cached_property
    def outside(self) -> Floats:
        return (~self.members).astype(float)

    def parted_neighbours(self, rank: int) -> Floats:
        """Half the number of sites that the boundary parts from their neighbour of this rank."""
        bonds = np.zeros_like(self.layout.distances)
        np.put_along_axis(bonds, self.layout.neighbours[:, rank : rank + 1], 1, axis=1)
        return self.cut(bonds)

    def blurred_contact(self, width: float) -> Floats:
        """Overlap with the other sites under a blur of this share of the pattern's radius."""
        overlap = np.exp(-((self.layout.distances / (width * self.pattern_radius)) ** 2) / 2)
        return np.asarray(np.sqrt(self.cut(overlap) / len(self.layout) / width))

    @cached_property
    def log_area(self) -> Floats:
        """Of the ellipse of the group's spread, with each site as a small blob."""
        major, minor = (self.variance * (1 + sign * abs(self.axis)) / 2 for sign in (1, -1))
        return np.asarray(np.log((major + 0.1) * (minor + 0.1)) / 2)

    def smooth_triples(self) -> Floats:
        """A count of the runs of three near sites within the group, if straight and even."""
        near = self.layout.neighbours[:, :4]
        before, after = (near[:, side].ravel() for side in np.triu_indices(near.shape[1], 1))
        middle = np.repeat(np.arange(len(near)), len(before) // len(near))
        into, out = (
            self.places[middle] - self.places[before],
            self.places[after] - self.places[middle],
        )
        straight = np.exp(4 * (np.cos(np.angle(out / into)) - 1))
        even = np.minimum(abs(into), abs(out)) / np.maximum(abs(into), abs(out))
        close = np.exp(1 - (abs(into) + abs(out)) / 2)
        by_site = np.ascontiguousarray(self.members.T)
        held = by_site[before] & by_site[middle] & by_site[after]
        return np.asarray((straight * even * close).astype(np.float32) @ held, float)

    @cached_property
    def link_directions(self) -> Complex:
        """The direction from each site to its nearest neighbour."""
        return np.asarray(
            np.exp(2j * np.angle(self.places[self.layout.neighbours[:, 0]] - self.places))
        )

    def alignment(self, directions: Complex) -> Floats:
        """Positive where a group's long axis runs along the direction, negative across it."""
        return np.asarray((self.axis.conj() * directions).real)

    def surrounding_direction(self) -> Complex:
        """The mean direction of the nearest-neighbour links around each group."""
        centres = np.stack([self.centre.real, self.centre.imag], axis=1)
        nearness = cdist(centres, self.layout.sites, "sqeuclidean")
        nearness /= -2 * (self.variance[:, None] + 2)
        nearness = np.exp(nearness.clip(-30, 0)) * self.outside
        summed = nearness @ self.link_directions.real + 1j * (nearness @ self.link_directions.imag)
        return np.asarray(summed / (nearness.sum(axis=1) + 0.5))

    @cached_property
    def gabriel(self) -> Floats:
        """(n, n): 1 for Gabriel neighbours, fading as a third site comes between."""
        return self.layout.openness**8

    @cached_property
    def code_bridges(self) -> Floats:
        """(n, n): the original CODE surface midway between neighbours, as a share of its peaks."""
        layout = self.layout
        first, second = np.nonzero(layout.adjacent)
        widths = np.take_along_axis(layout.distances, layout.neighbours[:, :1], 1).ravel() / 2
        midpoints = (layout.sites[first] + layout.sites[second]) / 2
        bridges = np.zeros_like(layout.distances)
        bridges[first, second] = np.exp(-((cdist(midpoints, layout.sites) / widths) ** 2) / 2).sum(
            1
        )
        return bridges
