"""Gap closing: where the border module did not confirm a contour, take the smoothest way across."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from grouping.voronoi.arrays import TIE, Indices, Mask
from grouping.voronoi.mesh import Mesh
from grouping.voronoi.outline import Outline

LEAST_COSINE = 0.3
LEAST_EVENNESS = 0.3
MAX_NEW_DOTS = 4
MAX_TRIANGLES = 12


@dataclass(frozen=True)
class _Gap:
    """The unconfirmed spokes between two confirmed ones."""

    entry: int
    run: list[int]
    exit: int


def close_gaps(mesh: Mesh, filled: Mask, vacant: Mask, interior: Mask, border: Mask) -> Mask:
    """Fill `vacant` triangles up to the smoothest path of non-interior dots across each gap."""
    gaps = list(_gaps(Outline(mesh, filled), border))
    closed = filled.copy()
    search = _Search(mesh, filled, vacant, interior) if gaps else None
    for gap in gaps:
        if search and (path := search.smoothest(gap)):
            closed[_enclosed(mesh, vacant, gap.run, path)] = True
    return closed


def _gaps(outline: Outline, border: Mask) -> Iterator[_Gap]:
    confirmed = border[outline.spokes >> 1]
    entries = np.flatnonzero(confirmed & ~confirmed[outline.after]).tolist()
    spokes, after, sure = outline.spokes.tolist(), outline.after.tolist(), confirmed.tolist()
    for entry in entries:
        run, place = [], after[entry]
        while not sure[place]:
            run.append(spokes[place])
            place = after[place]
        yield _Gap(spokes[entry], run, spokes[place])


class _Search:
    def __init__(self, mesh: Mesh, filled: Mask, vacant: Mask, interior: Mask) -> None:
        self.mesh = mesh
        left = np.append(filled | vacant, False)[mesh.faces]
        right = np.append(filled, False)[mesh.faces[mesh.twins]]
        spokes = mesh.fan[(left & ~right & ~interior[mesh.heads])[mesh.fan]]
        self.starts: Indices = np.searchsorted(mesh.tails[spokes], np.arange(len(interior) + 1))
        self.spokes = spokes

    def smoothest(self, gap: _Gap) -> list[int]:
        """The spokes of the admissible path with the least mean bend, if there is one."""
        goal, heads = self.mesh.tails.item(gap.exit), self.mesh.heads
        best, least = [], np.inf
        pending = [([gap.entry], 0.0)]
        while pending:
            path, bend = pending.pop()
            at = heads.item(path[-1])
            if at == goal and len(path) > 1:
                mean = (bend + 1 - self._cosine(path[-1], gap.exit)) / len(path)
                if mean < least - TIE and self._even([*path, gap.exit]):
                    best, least = path[1:], mean
            elif len(path) <= MAX_NEW_DOTS + 1:
                for spoke in self.spokes[self.starts.item(at) : self.starts.item(at + 1)].tolist():
                    cosine = self._cosine(path[-1], spoke)
                    arrives = heads.item(spoke) == goal
                    if cosine > LEAST_COSINE and (
                        not arrives or self._cosine(spoke, gap.exit) > LEAST_COSINE
                    ):
                        pending.append(([*path, spoke], bend + 1 - cosine))
        return best

    def _cosine(self, first: int, second: int) -> float:
        directions = self.mesh.directions
        return (directions.item(first) * directions.item(second).conjugate()).real

    def _even(self, path: list[int]) -> bool:
        lengths = [self.mesh.lengths.item(spoke >> 1) for spoke in path]
        return all(min(pair) >= LEAST_EVENNESS * max(pair) for pair in pairwise(lengths))


def _enclosed(mesh: Mesh, vacant: Mask, run: list[int], path: list[int]) -> list[int]:
    """The triangles between the old run and the new path; none unless all are vacant."""
    walls = {spoke >> 1 for spoke in (*run, *path)}
    pending = [mesh.faces.item(spoke ^ 1) for spoke in run if spoke not in path]
    found: list[int] = []
    while pending:
        face = pending.pop()
        if face < 0 or not vacant[face] or len(found) > MAX_TRIANGLES:
            return []
        if face not in found:
            found.append(face)
            rim = mesh.rims[face].tolist()
            pending += [mesh.faces.item(spoke ^ 1) for spoke in rim if spoke >> 1 not in walls]
    return found
