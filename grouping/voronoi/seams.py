"""How plainly each seam between components shows, and the groupings that follow from that."""

from dataclasses import dataclass

import numpy as np

from grouping.voronoi.arrays import TIE, Floats, Indices, components, means, minima, sums
from grouping.voronoi.joining import Joins, join_all
from grouping.voronoi.lowest import LowestLevel

# What is left of an edge's pull when the lowest level puts its ends in different groups.
PARTED_PULL = 0.5
# Even an edge that another dot blocks entirely has this much say.
LEAST_WEIGHT = 1e-3

# A seam's width is judged against its sides' cells and, for this share, against their radii.
RADIUS_SHARE = 1 / 3
# The log of that ratio must exceed the allowances for irregular cells, few dots and few edges.
IRREGULARITY = 1.5
FEW_DOTS = 2.0
FEW_EDGES = 0.6
BASELINE = -0.9

# In a sparse pattern, a gap shows once its excess width is this share of the pattern's radius.
VISIBLE_SHARE = 0.25
SPARSE_DOTS = 40

STRAY_SPACING = 3.5


@dataclass(frozen=True, eq=False)
class Seams:
    """A spanning tree of the sites: each of its `links` (n − 1, 2) stands for one seam.

    A seam with a positive `salience` is seen. Cutting the k most salient leaves k + 1 components.
    """

    links: Indices
    salience: Floats

    def cut(self, above: float = 0) -> Indices:
        """Each site's component, once the seams more salient than this are open."""
        return components(len(self.links) + 1, self.links[self.salience <= above])


def find_seams(lowest: LowestLevel) -> Seams:
    mesh, cells = lowest.geometry.mesh, lowest.geometry.cells
    weights = lowest.geometry.gabriel + LEAST_WEIGHT
    pulls = weights / mesh.lengths**2 * np.where(mesh.within(lowest.groups), 1, PARTED_PULL)
    nearest = minima(mesh.tails, mesh.lengths.repeat(2), len(mesh.sites))
    x, y = mesh.sites.real, mesh.sites.imag
    traits = np.ones(len(x)), np.log(cells.area) / 2, cells.eccentricity, np.log(nearest), x, y
    joins = join_all(mesh, weights, pulls, np.column_stack([*traits, x * x + y * y]))
    salience = np.maximum(_contrast(joins), _breadth(joins, float(np.mean(x * x + y * y))))
    return Seams(mesh.edges[joins.links], salience.round(7))


def _contrast(joins: Joins) -> Floats:
    """By how much, in log units, each seam is wider than chance would make it."""
    sizes = joins.sides[..., 0]
    cell, eccentricity, nearest, x, y, square = np.moveaxis(joins.sides[..., 1:], -1, 0) / sizes
    radius = np.log(np.maximum(square - x * x - y * y, 0) + np.exp(2 * nearest) / 6) / 2
    yardstick = ((1 - RADIUS_SHARE) * cell + RADIUS_SHARE * radius).mean(axis=1)
    allowance = (
        BASELINE
        + IRREGULARITY * eccentricity.mean(axis=1)
        + FEW_DOTS / np.sqrt(sizes.min(axis=1))
        + FEW_EDGES / np.sqrt(1 + joins.weights)
    )
    contrast: Floats = np.log(joins.weights / joins.pulls) / 2 - yardstick - allowance
    return contrast


def _breadth(joins: Joins, variance: float) -> Floats:
    """By how much, in log units, each seam is wide enough to show in the pattern as a whole."""
    sizes, count = joins.sides[..., 0], len(joins.sides) + 1
    spacing = np.exp((joins.sides[..., 3] / sizes).mean(axis=1))
    excess = np.maximum(np.sqrt(joins.weights / joins.pulls) - spacing, TIE)
    visible = VISIBLE_SHARE * np.sqrt(variance) * max(1, count / SPARSE_DOTS)
    breadth: Floats = np.log(excess / (1 / sizes).sum(axis=1) ** 0.25 / visible)
    return breadth


def without_strays(lowest: LowestLevel, groups: Indices) -> Indices:
    """Set apart each site that is far lonelier than is usual in its group."""
    mesh, count = lowest.geometry.mesh, len(groups)
    if count == 1:
        return groups
    weights = lowest.geometry.gabriel.repeat(2) + LEAST_WEIGHT
    pulls = sums(mesh.tails, weights / mesh.lengths.repeat(2) ** 2, count)
    spacing = np.log(sums(mesh.tails, weights, count) / pulls) / 2
    usual = means(groups, np.maximum(spacing, np.log(lowest.geometry.cells.area) / 2), count)
    return np.where(
        spacing > usual[groups] + np.log(STRAY_SPACING), count + np.arange(count), groups
    )
