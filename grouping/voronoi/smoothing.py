"""Border smoothing: lead a contour round a sharp corner by one dot more or less (report, 5.5)."""

import numpy as np

from grouping.voronoi.arrays import TIE, Floats, Indices, Mask, least_of_each, padded
from grouping.voronoi.gaps import LEAST_EVENNESS
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.graph import edge_of, twin_of
from grouping.voronoi.outline import Outline, bends, evenness

LEAST_GABRIEL = 0.9
CORNER_CONTEXT = 3
CORNER_DEVIATIONS = 3
LEAST_TURN = 1e-6


def smoothing(geometry: Geometry, filled: Mask, owned: Mask) -> Indices:
    """For each sharp corner, the `owned` triangle whose gain or loss smooths the contour most."""
    mesh, outline = geometry.mesh, Outline(geometry.mesh, filled)
    sharp = np.flatnonzero(_sharp(outline))
    if not len(sharp):
        return sharp
    options = _detours(geometry, outline, sharp), _shortcuts(geometry, outline, sharp)
    sides, gains = (np.concatenate(part) for part in zip(*options, strict=True))
    good = np.flatnonzero(padded(owned)[mesh.faces[sides]] & (gains > TIE))
    best = good[least_of_each(good % len(sharp), -gains[good])]
    faces: Indices = mesh.faces[sides[best]]
    return faces


def _detours(geometry: Geometry, outline: Outline, sharp: Indices) -> tuple[Indices, Floats]:
    """Either edge at a corner can be led through the apex outside it, or the one inside."""
    mesh, places = geometry.mesh, np.tile(np.concatenate([sharp, outline.before[sharp]]), 2)
    sides = outline.spokes[places] ^ (np.arange(len(places)) < 2 * len(sharp))
    old, apex = mesh.tails[outline.spokes[outline.window(2, 3)[:, places]]], mesh.apexes[sides]
    wings = edge_of(np.stack([mesh.following[sides], mesh.preceding[sides]]))
    gains = _gains(geometry, old, np.insert(old, 3, apex, axis=0), wings)
    return sides, gains * ~np.isin(apex, mesh.tails[outline.spokes])


def _shortcuts(geometry: Geometry, outline: Outline, sharp: Indices) -> tuple[Indices, Floats]:
    """A notch of one triangle can be bridged."""
    mesh, sides = geometry.mesh, twin_of(outline.spokes[sharp])
    old = mesh.tails[outline.spokes[outline.window(3, 3)[:, sharp]]]
    gains = _gains(geometry, old, np.delete(old, 3, axis=0), edge_of(mesh.preceding[sides][None]))
    return sides, gains * (mesh.apexes[sides] == old[2])


def _gains(geometry: Geometry, old: Indices, new: Indices, added_edges: Indices) -> Floats:
    """How much less each new path bends; zero if it is uneven, or an added edge is unsound."""
    before, after = geometry.mesh.sites[old], geometry.mesh.sites[new]
    sound = (geometry.firm & (geometry.gabriel >= LEAST_GABRIEL))[added_edges].all(axis=0)
    saved: Floats = bends(before).sum(axis=0) - bends(after).sum(axis=0)
    return saved * (sound & (evenness(after) >= LEAST_EVENNESS))


def _sharp(outline: Outline) -> Mask:
    """Whether the turn at each spoke's tail stands out from those on both sides (report, A.7)."""
    directions = outline.mesh.directions[outline.spokes]
    turns = np.abs(np.angle(directions * directions[outline.before].conjugate()))
    around = turns[outline.window(CORNER_CONTEXT, CORNER_CONTEXT)]
    sides = np.stack([around[:CORNER_CONTEXT], around[-CORNER_CONTEXT:]], axis=1)
    usual = sides.mean(axis=0) + CORNER_DEVIATIONS * sides.std(axis=0)
    sharp: Mask = turns > usual.max(axis=0) + LEAST_TURN
    return sharp
