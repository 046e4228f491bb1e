"""Regions as sets of filled triangles, so that their contours are always closed."""

from dataclasses import dataclass

import numpy as np

from grouping.voronoi.arrays import (
    Floats,
    Indices,
    Mask,
    Vectors,
    components,
    cross,
    dot,
    padded,
    run_starts,
    unit,
)
from grouping.voronoi.graph import twin_of
from grouping.voronoi.mesh import Mesh


@dataclass(frozen=True, eq=False)
class Contour:
    """A region's `outer` border and its `holes`, each a loop of dot indices, listed once."""

    outer: Indices
    holes: list[Indices]


class Outline:
    """The `spokes` with a filled triangle on the left only, and their order along it."""

    def __init__(self, mesh: Mesh, filled: Mask) -> None:
        self.mesh, self.filled = mesh, filled
        inside = padded(filled)[mesh.faces]
        # Around a site, spokes that leave along a contour alternate with those that arrive.
        rim = mesh.fan[(inside ^ inside[mesh.twins])[mesh.fan]]
        firsts = np.flatnonzero(run_starts(mesh.tails[rim]))
        ahead = np.arange(1, len(rim) + 1)
        ahead[np.append(firsts, len(rim))[1:] - 1] = firsts
        leaving = inside[rim]
        self.spokes: Indices = rim[leaving]
        place = np.empty(len(inside), np.intp)
        place[self.spokes] = np.arange(len(self.spokes))
        self.before = place[twin_of(rim[ahead[leaving]])]
        self.after = np.empty_like(self.before)
        self.after[self.before] = np.arange(len(self.spokes))

    def window(self, back: int, ahead: int) -> Indices:
        """Rows of places along the contour: `back` before each spoke, itself, `ahead` after it."""
        rows = [np.arange(len(self.spokes))]
        for _ in range(back):
            rows.insert(0, self.before[rows[0]])
        for _ in range(ahead):
            rows.append(self.after[rows[-1]])
        return np.array(rows)

    def contours(self) -> list[Contour]:
        mesh, region = self.mesh, patches(self.mesh, self.filled)
        loops: dict[int, list[Indices]] = {}
        after, walked = self.after.tolist(), set()
        for place in range(len(after)):
            loop = []
            while place not in walked:
                walked.add(place)
                loop.append(place)
                place = after[place]
            if loop:
                spokes = self.spokes[loop]
                loops.setdefault(region[mesh.faces[spokes[0]]], []).append(spokes)
        ordered = (sorted(found, key=self._area, reverse=True) for found in loops.values())
        dots = ([mesh.dot_of[mesh.tails[loop]] for loop in found] for found in ordered)
        return [Contour(outer, holes) for outer, *holes in dots]

    def _area(self, loop: Indices) -> float:
        sites = self.mesh.sites
        return float(cross(sites[self.mesh.tails[loop]], sites[self.mesh.heads[loop]]).sum())


def patches(mesh: Mesh, chosen: Mask) -> Indices:
    """Number the triangles, so that chosen ones that share an edge share a number."""
    inside = padded(chosen)[mesh.faces]
    return components(len(chosen), mesh.faces.reshape(-1, 2)[inside[::2] & inside[1::2]])


def covered(mesh: Mesh, filled: Mask) -> Mask:
    """The sites at a corner of a filled triangle."""
    return np.bincount(mesh.triangles[filled].ravel(), minlength=len(mesh.sites)) > 0


def bends(paths: Vectors) -> Floats:
    """(1 − cos turn) / 2 at each inner dot of paths that run down the first axis."""
    headings = unit(paths[1:] - paths[:-1])
    return (1 - dot(headings[1:], headings[:-1])) / 2


def evenness(paths: Vectors) -> Floats:
    """The mean length of a path's other edges over that of its longest (report, A.3)."""
    lengths = np.abs(paths[1:] - paths[:-1])
    even: Floats = (lengths.sum(axis=0) / lengths.max(axis=0) - 1) / (len(lengths) - 1)
    return even
