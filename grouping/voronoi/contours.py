"""Step C, contours: grow each group's regions from its interior dots (report, 5.3.6 and 5.5)."""

from collections.abc import Collection

import numpy as np

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    Mask,
    least_of_each,
    means,
    padded,
)
from grouping.voronoi.gaps import LEAST_EVENNESS, close_gaps
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.outline import Outline, bends, covered, evenness, patches
from grouping.voronoi.partition import NEAR_SPACING

LEAST_GABRIEL = 0.9
CORNER_CONTEXT = 3
CORNER_DEVIATIONS = 3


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
    if "merging" not in without:
        filled |= _cracks(geometry, filled, owned)
    if "smoothing" not in without and filled.any():
        filled[_smoothing(geometry, filled, owned)] ^= True
    return filled


def _all_edges(geometry: Geometry, chosen: Mask) -> Mask:
    """The triangles with three chosen edges."""
    first, second, third = chosen[geometry.mesh.rims.T >> 1]
    found: Mask = first & second & third
    return found


def _bars(geometry: Geometry, vacant: Mask, border: Mask) -> Mask:
    """Bars and necks: strips of firm triangles with no interior dot, walled mostly by borders."""
    mesh, solid = geometry.mesh, vacant & _all_edges(geometry, geometry.firm)
    strips = patches(mesh, solid)
    inside = padded(solid)[mesh.faces]
    walls = np.flatnonzero(inside & ~inside[mesh.twins])
    confirmed = means(strips[mesh.faces[walls]], border[walls >> 1], len(solid))
    bars: Mask = solid & (np.bincount(strips)[strips] > 1) & (confirmed[strips] >= 0.5)
    return bars


def _corners(geometry: Geometry, filled: Mask, owned: Mask) -> Indices:
    """Triangles on the contour whose tip continues it more smoothly and evenly (report, A.6)."""
    mesh, outline = geometry.mesh, Outline(geometry.mesh, filled)
    outer = outline.spokes ^ 1
    free = padded(owned)[mesh.faces[outer]] & ~covered(mesh, filled)[mesh.apexes[outer]]
    free &= geometry.firm[mesh.following[outer] >> 1] & geometry.firm[mesh.preceding[outer] >> 1]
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
    short = (mesh.lengths < NEAR_SPACING * usual - TIE) & (firm | ~mesh.hull_edges)
    narrow = owned & _all_edges(geometry, short)
    exposed = covered(mesh, ~(narrow | filled)) | mesh.hull_sites
    return bridges | ~_all_edges(geometry, mesh.both_ends(exposed))


def _smoothing(geometry: Geometry, filled: Mask, owned: Mask) -> Indices:
    """For each sharp corner, the triangle whose gain or loss smooths the contour most."""
    mesh, outline = geometry.mesh, Outline(geometry.mesh, filled)
    sharp = np.flatnonzero(_sharp(outline))
    # Either edge at the corner can be led through the apex outside it, or the one inside.
    places = np.tile(np.concatenate([sharp, outline.before[sharp]]), 2)
    outward = np.arange(len(places)) < 2 * len(sharp)
    sides = outline.spokes[places] ^ outward
    sites = mesh.tails[outline.spokes[outline.window(2, 3)[:, places]]]
    apex = mesh.apexes[sides]
    on_contour = np.bincount(mesh.tails[outline.spokes], minlength=len(mesh.sites)) > 0
    allowed = padded(owned)[mesh.faces[sides]] & ~on_contour[apex]
    for wing in mesh.following[sides], mesh.preceding[sides]:
        allowed &= geometry.firm[wing >> 1] & (geometry.gabriel[wing >> 1] >= LEAST_GABRIEL)
    old, new = mesh.sites[sites], mesh.sites[np.insert(sites, 3, apex, axis=0)]
    gains = bends(old).sum(axis=0) - bends(new).sum(axis=0)
    good = np.flatnonzero(allowed & (gains > TIE) & (evenness(new) >= LEAST_EVENNESS))
    chosen: Indices = mesh.faces[sides[good[least_of_each(np.tile(sharp, 4)[good], -gains[good])]]]
    return chosen


def _sharp(outline: Outline) -> Mask:
    """Whether the turn at each spoke's tail stands out from those on both sides (report, A.7)."""
    directions = outline.mesh.directions[outline.spokes]
    turns = np.abs(np.angle(directions * directions[outline.before].conjugate()))
    around = turns[outline.window(CORNER_CONTEXT, CORNER_CONTEXT)]
    sides = np.stack([around[:CORNER_CONTEXT], around[-CORNER_CONTEXT:]], axis=1)
    usual = sides.mean(axis=0) + CORNER_DEVIATIONS * sides.std(axis=0)
    sharp: Mask = turns > usual.max(axis=0) + 1e3 * TIE
    return sharp
