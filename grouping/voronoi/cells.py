"""The shapes of the Voronoi cells (report, section 4)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    Vectors,
    as_rows,
    cross,
    dot,
    maxima,
    minima,
    sums,
    unit,
)
from grouping.voronoi.graph import edge_of
from grouping.voronoi.mesh import Mesh

WINDOW_SIDES = 24
WINDOW_MARGIN = 2.0


@dataclass(frozen=True, eq=False)
class Cells:
    """By site: the cell's `area`; the `direction` from its centroid to the site, which is toward
    higher density; how far off centre the site is (`eccentricity`); the cell's `elongation` and
    `minor_axis`; and how lopsided the neighbours are (`anisotropy`). Degrees run from 0 to 1.
    """

    area: Floats
    direction: Vectors
    eccentricity: Floats
    elongation: Floats
    minor_axis: Vectors
    anisotropy: Floats


def measure_cells(mesh: Mesh) -> Cells:
    count = len(mesh.sites)
    owners, starts, ends = walls(mesh)
    starts, ends = starts - mesh.sites[owners], ends - mesh.sites[owners]
    # Each wall makes a triangle with its site, and the triangles' moments add up.
    areas, middles = cross(starts, ends) / 2, starts + ends
    area = np.maximum(sums(owners, areas, count), TIE**2)
    centroid = sums(owners, areas * middles, count) / (3 * area)
    # In complex form, the moments are μ20 + μ02 and μ20 − μ02 + 2iμ11.
    squares = dot(starts, starts) + dot(ends, ends) + dot(middles, middles)
    spread = sums(owners, areas * squares, count) / (12 * area) - dot(centroid, centroid)
    skew = sums(owners, areas * (starts**2 + ends**2 + middles**2), count) / (12 * area)
    skew -= centroid**2
    direction = unit(-centroid)

    closing = cross(direction[owners], ends - starts)
    ahead = closing > TIE
    beyond = minima(owners[ahead], 2 * areas[ahead] / closing[ahead], count)
    eccentricity = np.abs(centroid) / np.maximum(np.abs(centroid) + beyond, TIE)
    stretch = np.abs(skew) / np.maximum(np.abs(skew) + spread, TIE**2)
    elongation = np.sqrt(stretch.round(12).clip(0, 1))
    minor_axis = 1j * np.sqrt(unit(skew))
    return Cells(
        area, direction, eccentricity.clip(0, 1), elongation, minor_axis, _anisotropy(mesh)
    )


def walls(mesh: Mesh) -> tuple[Indices, Vectors, Vectors]:
    """The cells' sides, anticlockwise and clipped to a window: each one's site, start and end."""
    margin = WINDOW_MARGIN * (float(np.median(mesh.lengths)) if len(mesh.edges) else 1)
    normals, offsets = _window(mesh, margin)
    middles, leftward = mesh.sites[mesh.edges].sum(axis=1) / 2, 1j * mesh.directions[::2]
    reach = circumcentre_heights(mesh)
    low, high = -reach[1::2], reach[::2].copy()
    clipped = _may_leave(mesh, reach, margin, normals, offsets)
    room = offsets - dot(middles[clipped, None], normals)
    speed = dot(leftward[clipped, None], normals) / room
    floor, ceiling = 1 / speed.min(axis=1), 1 / speed.max(axis=1)
    low[clipped] = low[clipped].clip(floor, ceiling)
    high[clipped] = high[clipped].clip(floor, ceiling)
    starts, ends = middles + low * leftward, middles + high * leftward

    exits = [starts[clipped[low[clipped] == floor]], ends[clipped[high[clipped] == ceiling]]]
    frame = np.concatenate([_corners(normals, offsets), *exits])
    frame = frame[np.argsort(np.angle(frame))]
    onward = np.concatenate([frame[1:], frame[:1]])
    nearest = KDTree(as_rows(mesh.sites), balanced_tree=False).query(as_rows(frame + onward) / 2)[1]
    return (
        np.concatenate([mesh.edges[:, 0], mesh.edges[:, 1], nearest]),
        np.concatenate([starts, ends, frame]),
        np.concatenate([ends, starts, onward]),
    )


def circumcentre_heights(mesh: Mesh) -> Floats:
    """By spoke, how far to its left the left triangle's circumcentre lies; infinite if none."""
    corners = mesh.sites[mesh.triangles]
    to_tail, to_head = (
        corners - corners[:, [2, 0, 1]],
        corners[:, [1, 2, 0]] - corners[:, [2, 0, 1]],
    )
    heights = np.full(mesh.edges.size, np.inf)
    cotangents = dot(to_tail, to_head) / cross(to_tail, to_head)
    heights[mesh.rims] = mesh.lengths[edge_of(mesh.rims)] / 2 * cotangents
    return heights


def _window(mesh: Mesh, margin: float) -> tuple[Vectors, Floats]:
    """Half-planes around the hull, lined up with its longest edge so that they turn with it."""
    normals = np.exp(2j * np.pi * np.arange(WINDOW_SIDES) / WINDOW_SIDES)
    if len(mesh.edges):
        normals *= mesh.directions[2 * (mesh.lengths * mesh.hull_edges).argmax()]
    return normals, dot(mesh.sites[mesh.hull_sites, None], normals).max(axis=0) + margin


def _may_leave(
    mesh: Mesh, reach: Floats, margin: float, normals: Vectors, offsets: Floats
) -> Indices:
    """The edges whose wall has an end outside the window."""
    spokes = mesh.rims[:, 0]
    # A circumcentre outside is further than the margin from every site.
    radii = np.hypot(mesh.lengths[edge_of(spokes)] / 2, reach[spokes])
    spokes = spokes[radii > margin]
    offset = (mesh.lengths[edge_of(spokes)] / 2 + 1j * reach[spokes]) * mesh.directions[spokes]
    centres = mesh.sites[mesh.tails[spokes]] + offset
    outside = (as_rows(centres) @ as_rows(normals).T > offsets).any(axis=1)
    chosen = mesh.hull_edges.copy()
    chosen[edge_of(mesh.rims[mesh.faces[spokes[outside]]])] = True
    return np.flatnonzero(chosen)


def _corners(normals: Vectors, offsets: Floats) -> Vectors:
    step = 2 * np.pi / WINDOW_SIDES
    sideways = (np.concatenate([offsets[1:], offsets[:1]]) - offsets * np.cos(step)) / np.sin(step)
    corners: Vectors = normals * (offsets + 1j * sideways)
    return corners


def _anisotropy(mesh: Mesh) -> Floats:
    count, inner = len(mesh.sites), mesh.rims.ravel()
    turns = -mesh.directions[mesh.preceding[inner]] * mesh.directions[inner].conjugate()
    angles, corners = np.abs(np.angle(turns)), mesh.tails[inner]
    exterior = 2 * np.pi - sums(corners, angles, count)
    widest = np.maximum(maxima(corners, angles, count), exterior)
    others = (2 * np.pi - widest) / np.maximum(mesh.degrees - 1, 1)
    anisotropy: Floats = ((widest - others) / np.pi).clip(0, 1)
    return anisotropy
