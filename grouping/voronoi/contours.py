"""Step C, contours: grow each group's regions from its interior dots (report, 5.3.6 and 5.5)."""

from collections.abc import Collection

import numpy as np

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    Mask,
    means,
    padded,
)
from grouping.voronoi.gaps import close_gaps
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.graph import edge_of, twin_of
from grouping.voronoi.outline import Outline, bends, covered, evenness, patches
from grouping.voronoi.partition import NEAR_SPACING
from grouping.voronoi.smoothing import smoothing


def fill(
    geometry: Geometry,
    groups: Indices,
    interior: Mask,
    border: Mask,
    on_rails: Mask,
    without: Collection[str] = (),
) -> Mask:
    """The triangles that the groups' regions cover."""
    mesh = geometry.mesh
    owned = _all_edges(geometry, mesh.within(groups) & mesh.both_ends(~on_rails))
    filled = owned & ~_all_edges(geometry, mesh.both_ends(~interior))
    if "gaps" not in without and filled.any():
        filled = close_gaps(mesh, filled, owned & ~filled, interior, border)
    if "bars" not in without:
        filled |= _bars(geometry, owned & ~filled, border)
    if "corners" not in without and filled.any():
        filled[_corners(geometry, filled, owned)] = True
    if "smoothing" not in without and filled.any():
        filled[smoothing(geometry, filled, owned)] ^= True
    if "cracks" not in without:
        filled |= _cracks(geometry, filled, owned)
    return filled


def _all_edges(geometry: Geometry, chosen: Mask) -> Mask:
    """The triangles with three chosen edges."""
    first, second, third = chosen[edge_of(geometry.mesh.rims.T)]
    found: Mask = first & second & third
    return found


def _bars(geometry: Geometry, vacant: Mask, border: Mask) -> Mask:
    """Bars and necks: strips of firm triangles with no interior dot, walled mostly by borders."""
    mesh, solid = geometry.mesh, vacant & _all_edges(geometry, geometry.firm)
    strips = patches(mesh, solid)
    inside = padded(solid)[mesh.faces]
    walls = np.flatnonzero(inside & ~inside[mesh.twins])
    confirmed = means(strips[mesh.faces[walls]], border[edge_of(walls)], len(solid))
    bars: Mask = solid & (np.bincount(strips)[strips] > 1) & (confirmed[strips] >= 0.5)
    return bars


def _corners(geometry: Geometry, filled: Mask, owned: Mask) -> Indices:
    """Triangles on the contour whose tip continues it more smoothly and evenly (report, A.6)."""
    mesh, outline = geometry.mesh, Outline(geometry.mesh, filled)
    outer = twin_of(outline.spokes)
    free = padded(owned)[mesh.faces[outer]] & ~covered(mesh, filled)[mesh.apexes[outer]]
    free &= (
        geometry.firm[edge_of(mesh.following[outer])]
        & geometry.firm[edge_of(mesh.preceding[outer])]
    )
    path = mesh.sites[mesh.tails[outline.spokes[outline.window(2, 3)[:, free]]]]
    old = np.stack([path[:4], path[:1:-1]], axis=1)
    new = old.copy()
    new[3] = mesh.sites[mesh.apexes[outer[free]]]
    straighter = _change(1 - bends(old).mean(axis=0), 1 - bends(new).mean(axis=0))
    score = (straighter + _change(evenness(old), evenness(new))).sum(axis=0)
    grabbed: Indices = mesh.faces[outer[free][score > TIE]]
    return grabbed


def _change(old: Floats, new: Floats) -> Floats:
    return (new - old) / np.maximum(np.maximum(new, old), TIE)


def _cracks(geometry: Geometry, filled: Mask, owned: Mask) -> Mask:
    """What merging leaves inside a group: bridges between regions, and sites with no gap nearby."""
    mesh, firm = geometry.mesh, geometry.firm
    bridges = owned & _all_edges(geometry, firm & mesh.both_ends(covered(mesh, filled)))
    spacing = means(mesh.edges[firm].ravel(), mesh.lengths[firm].repeat(2), len(mesh.sites))
    usual = (spacing[mesh.edges[:, 0]] + spacing[mesh.edges[:, 1]]) / 2
    narrow = owned & _all_edges(geometry, mesh.lengths < NEAR_SPACING * usual - TIE)
    exposed = covered(mesh, ~_peeled(geometry, narrow | filled, filled)) | mesh.hull_sites
    return bridges | ~_all_edges(geometry, mesh.both_ends(exposed))


def _peeled(geometry: Geometry, chosen: Mask, kept: Mask) -> Mask:
    """The chosen triangles, less those open to the outside through weak edges, unless `kept`."""
    mesh, inside = geometry.mesh, padded(chosen)
    weak = np.flatnonzero(~geometry.firm.repeat(2) & padded(chosen & ~kept)[mesh.faces])
    own, beyond = mesh.faces[weak], mesh.faces[twin_of(weak)]
    while (open_to_outside := inside[own] & ~inside[beyond]).any():
        inside[own[open_to_outside]] = False
    return inside[:-2]
