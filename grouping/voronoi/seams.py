"""How plainly each seam between components shows, and the groupings that follow from that.

This stage is dotlab's own. The 1987 report has nothing like it.
"""

from dataclasses import dataclass

import numpy as np

from grouping.voronoi.arrays import TIE, Floats, Indices, Mask, components, means, minima, sums
from grouping.voronoi.curves import beads, rails
from grouping.voronoi.joining import Joins, join_all
from grouping.voronoi.lowest import LowestLevel

# A seam's width is a mean of its edges' lengths in which the short ones count most.
POWER = 3
# Even an edge that another dot blocks entirely has this much say.
LEAST_WEIGHT = 1e-3
# A lowest-level group is trusted if most of its dots, and at least this many, are interior or
# evenly spaced on a curve. An edge counts as longer for each such group that it leaves.
TRUSTED_INTERIOR = 10
TRUSTED_BEADS = 3
LEAVING_LENGTH = 2

# A seam's width is judged against its sides' cells and, for this share, against their radii.
RADIUS_SHARE = 0.35
# The log of that ratio must exceed the allowances for irregular cells, few dots and few edges.
BASELINE = -0.93
IRREGULARITY = 1.5
LEAST_ECCENTRICITY = 0.2
FEW_DOTS = 2.3
FEW_EDGES = 0.5

# In a sparse pattern, a gap shows once its excess width is this share of the pattern's radius.
VISIBLE_SHARE = 1 / 3
SPARSE_DOTS = 40

STRAY_SPACING = 4
# With this share of its dots on curves, a group takes its usual spacing from them alone.
CURVE_SHARE = 1 / 3


@dataclass(frozen=True, eq=False)
class Seams:
    """A spanning tree of the sites: each of its `links` (n − 1, 2) stands for one seam.

    A seam with a positive `salience` is seen. `strain` is what the joining goes by: it
    also grows with the size of both sides, so it is high at a neck. Opening k seams leaves k + 1
    components.
    """

    links: Indices
    salience: Floats
    strain: Floats

    def cut(self, opened: Mask) -> Indices:
        """Each site's component, with these seams open."""
        return components(len(self.links) + 1, self.links[~opened])


def find_seams(lowest: LowestLevel) -> Seams:
    mesh, cells = lowest.geometry.mesh, lowest.geometry.cells
    weights = lowest.geometry.gabriel + LEAST_WEIGHT
    lengths = mesh.lengths * LEAVING_LENGTH ** _trusted_groups_left(lowest)
    nearest = minima(mesh.tails, mesh.lengths.repeat(2), len(mesh.sites))
    x, y = mesh.sites.real, mesh.sites.imag
    traits = np.ones(len(x)), np.log(nearest), np.log(cells.area) / 2, cells.eccentricity, x, y
    squares = x * x + y * y
    joins = join_all(mesh, weights, weights / lengths**POWER, np.column_stack([*traits, squares]))
    widths = (joins.weights / joins.pulls) ** (1 / POWER)
    salience = np.maximum(_contrast(joins, widths), _breadth(joins, widths, squares.mean()))
    strain = POWER * np.log(widths) - np.log((1 / joins.sides[..., 0]).sum(axis=1)) / 2
    return Seams(mesh.edges[joins.links], salience.round(7), strain.round(7))


def strays(lowest: LowestLevel, groups: Indices) -> Mask:
    """The sites whose second neighbour is far more remote than is usual in their group."""
    mesh, count = lowest.geometry.mesh, len(groups)
    if not len(mesh.triangles):
        return np.zeros(count, bool)
    lengths = mesh.lengths.repeat(2)
    by_length = np.argsort(mesh.tails + lengths / (2 * lengths.max()))
    first, second = by_length[mesh.fan_starts[:-1]], by_length[mesh.fan_starts[:-1] + 1]
    # At the end of a curve, the second neighbour lies behind the first.
    reach = np.log(np.minimum(lengths[second], lengths[first] + lengths[second][mesh.heads[first]]))
    on_rails = rails(mesh, lowest.curve)
    typical = on_rails | (means(groups, on_rails, count)[groups] < CURVE_SHARE)
    usual = means(groups[typical], reach[typical], count)[groups]
    lonely: Mask = reach > usual + np.log(STRAY_SPACING) + TIE
    return lonely


def _trusted_groups_left(lowest: LowestLevel) -> Indices:
    mesh, groups = lowest.geometry.mesh, lowest.groups
    sizes = np.bincount(groups)
    trusted = np.zeros(len(sizes), bool)
    on_curves = beads(mesh, lowest.curve)
    for regular, fewest in (lowest.interior, TRUSTED_INTERIOR), (on_curves, TRUSTED_BEADS):
        trusted |= sums(groups, regular, len(sizes)) >= np.maximum(sizes / 2, fewest)
    return np.asarray(trusted[groups][mesh.edges].sum(axis=1) * ~mesh.within(groups))


def _contrast(joins: Joins, widths: Floats) -> Floats:
    """By how much, in log units, each seam is wider than chance would make it."""
    sizes = joins.sides[..., 0]
    nearest, cell, eccentricity, x, y, square = np.moveaxis(joins.sides[..., 1:], -1, 0) / sizes
    # A dot counts as a square as wide as its spacing, so that it has a radius by itself.
    radius = np.log(np.maximum(square - x * x - y * y, 0) + np.exp(2 * nearest) / 6) / 2
    yardstick = ((1 - RADIUS_SHARE) * cell + RADIUS_SHARE * radius).mean(axis=1)
    allowance = (
        BASELINE
        + IRREGULARITY * np.maximum(eccentricity.mean(axis=1), LEAST_ECCENTRICITY)
        + FEW_DOTS / np.sqrt(sizes.min(axis=1))
        + FEW_EDGES / np.sqrt(1 + joins.weights)
    )
    contrast: Floats = np.log(widths) - yardstick - allowance
    return contrast


def _breadth(joins: Joins, widths: Floats, variance: float) -> Floats:
    """By how much, in log units, each seam is wide enough to show in the pattern as a whole."""
    sizes, count = joins.sides[..., 0], len(joins.sides) + 1
    spacing = np.exp((joins.sides[..., 1] / sizes).mean(axis=1))
    excess = np.maximum(widths - spacing, TIE) / (1 / sizes).sum(axis=1) ** 0.25
    visible = VISIBLE_SHARE * np.sqrt(variance) * max(1, count / SPARSE_DOTS)
    breadth: Floats = np.log(excess / visible)
    return breadth
