"""The lowest level: label, correct, and combine into groups, contours, curves and roles."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grouping.labels import Labels, from_components
from grouping.prediction import ROLES
from grouping.voronoi import partition
from grouping.voronoi.arrays import Indices, Mask
from grouping.voronoi.contours import fill
from grouping.voronoi.correction import correct
from grouping.voronoi.curves import false_links, paths, rails
from grouping.voronoi.geometry import Geometry, measure
from grouping.voronoi.identification import (
    LocalCues,
    border_problem,
    curve_problem,
    interior_problem,
)
from grouping.voronoi.modules import check_modules
from grouping.voronoi.outline import Contour, Outline, covered
from grouping.voronoi.relaxation import decide


@dataclass(frozen=True, eq=False)
class LowestLevel:
    """`labels`, `roles`, `contours` and `curves` speak of the input dots.

    The fields speak of `geometry.mesh`: its `interior` sites, its `border` and `curve` edges after
    correction, each site's group, and the triangles that regions have `filled`.
    """

    geometry: Geometry
    interior: Mask
    border: Mask
    curve: Mask
    groups: Indices
    filled: Mask

    @cached_property
    def labels(self) -> Labels:
        return from_components(self.groups[self.geometry.mesh.site_of])

    @cached_property
    def site_roles(self) -> NDArray[np.int8]:
        mesh = self.geometry.mesh
        in_region = covered(mesh, self.filled)
        roles = np.full(len(in_region), ROLES.index("border"), np.int8)
        roles[in_region & ~covered(mesh, ~self.filled) & ~mesh.hull_sites] = ROLES.index("interior")
        roles[~in_region & (mesh.degrees_in(self.curve) > 0)] = ROLES.index("curve")
        roles[np.bincount(self.groups)[self.groups] == 1] = ROLES.index("isolated")
        return roles

    @property
    def roles(self) -> NDArray[np.int8]:
        """(n,) indices into `grouping.ROLES`."""
        return self.site_roles[self.geometry.mesh.site_of]

    @cached_property
    def contours(self) -> list[Contour]:
        return Outline(self.geometry.mesh, self.filled).contours()

    @cached_property
    def curves(self) -> list[Indices]:
        """Each unbranched curve's dots, in order. A closed curve ends on its first dot."""
        mesh = self.geometry.mesh
        open_air = self.curve & ~mesh.both_ends(covered(mesh, self.filled))
        return [mesh.dot_of[path] for path in paths(mesh, open_air)]


def lowest_level(points: ArrayLike, without: Collection[str] = ()) -> LowestLevel:
    """Group (n, 2) points `without` the `MODULES` named. Bad input raises ValueError."""
    check_modules(without)
    geometry = measure(points)
    mesh, evidence = geometry.mesh, LocalCues(geometry)
    interior = decide(interior_problem(evidence)) & ~mesh.hull_sites & ("interior" not in without)
    border = decide(border_problem(evidence)) & ("border" not in without)
    curve = decide(curve_problem(evidence)) & ("curve" not in without)
    interior, border = correct(geometry, interior, border, without)

    groups, loose = partition.regions(geometry, interior)
    curve &= mesh.both_ends(loose)
    usable = ~false_links(geometry, curve) | ("curve-correction" in without)
    curve &= usable
    groups = partition.joined(mesh, groups, curve | (border & usable & mesh.both_ends(loose)))
    if "merging" not in without:
        groups = partition.merged(mesh, groups, geometry.firm & usable)
    filled = fill(geometry, groups, interior, border, rails(mesh, curve), without)
    return LowestLevel(geometry, interior, border, curve, groups, filled)
