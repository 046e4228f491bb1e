"""Everything that the grouper measures on a pattern, before it labels anything."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grouping.points import as_points
from grouping.voronoi.arrays import Floats, Mask, cross, padded, sums
from grouping.voronoi.cells import Cells, circumcentre_heights, measure_cells
from grouping.voronoi.graph import edge_of
from grouping.voronoi.mesh import Mesh, triangulate

FIRM = 0.5
RIGHT_ANGLE_SLACK = 1e-5


@dataclass(frozen=True, eq=False)
class Geometry:
    """The `mesh`, its sites' `cells`, and four degrees from 0 to 1 for each of `mesh.edges`.

    `gabriel` is 1 if the edge crosses its own Voronoi wall, and falls as a third dot comes between
    its ends. `stretch` grows as the edge outruns those behind it, and `squeeze` as it falls short
    of those beside it. `weakness` is the larger of `stretch` and 1 − `gabriel`.
    """

    mesh: Mesh
    cells: Cells
    gabriel: Floats
    stretch: Floats
    squeeze: Floats
    weakness: Floats

    @property
    def firm(self) -> Mask:
        return self.weakness < FIRM


def measure(points: ArrayLike) -> Geometry:
    """Measure (n, 2) points. Copies share a site: `mesh.site_of` leads from dots to sites."""
    mesh = triangulate(as_points(points))
    gabriel, stretch, squeeze = (rule(mesh).round(9) for rule in (_gabriel, _stretch, _squeeze))
    weakness = np.maximum(stretch, 1 - gabriel)
    if not len(mesh.triangles):
        squeeze = squeeze * (weakness < FIRM)
    return Geometry(mesh, measure_cells(mesh), gabriel, stretch, squeeze, weakness)


def _gabriel(mesh: Mesh) -> Floats:
    centre = circumcentre_heights(mesh)
    obtuse = np.flatnonzero(centre < 0)
    to_apex = mesh.sites[mesh.apexes[obtuse]] - mesh.sites[mesh.tails[obtuse]]
    apex = cross(mesh.directions[obtuse], to_apex)
    by_side = np.ones(len(centre))
    by_side[obtuse] = apex / (apex - centre[obtuse])
    return np.minimum(by_side[::2], by_side[1::2])


def _stretch(mesh: Mesh) -> Floats:
    (counts, others), lengths = mesh.companions, mesh.lengths.repeat(2)
    angles = np.angle(mesh.directions).astype(np.float32)
    apart = np.abs(angles[others] - angles.repeat(counts))
    backward = np.flatnonzero(np.abs(apart - np.pi) < np.pi / 2 - RIGHT_ANGLE_SLACK)
    spokes = np.arange(len(counts), dtype=np.int32).repeat(counts)[backward]
    behind = np.bincount(spokes, minlength=len(counts))
    total = sums(spokes, lengths[others[backward]], len(counts))
    rest = mesh.degrees[mesh.tails] - 1
    around = sums(mesh.tails, lengths, len(mesh.sites))[mesh.tails] - lengths
    usual = np.where(behind > 0, total / np.maximum(behind, 1), around / np.maximum(rest, 1))
    usual[rest == 0] = np.inf
    return np.asarray(np.maximum(1 - np.minimum(usual[::2], usual[1::2]) / mesh.lengths, 0))


def _squeeze(mesh: Mesh) -> Floats:
    lengths = padded(mesh.lengths, np.inf)
    beside = (lengths[edge_of(mesh.following)] + lengths[edge_of(mesh.preceding)]) / 2
    return np.asarray(np.maximum(1 - mesh.lengths / np.minimum(beside[::2], beside[1::2]), 0))
