"""Gap closing: where the border module did not confirm a contour, take the smoothest way across."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grouping.voronoi.arrays import TIE, Mask, padded
from grouping.voronoi.graph import edge_of, twin_of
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


class _Step(NamedTuple):
    spoke: int
    head: int
    place: complex
    direction: complex
    length: float

    def bend_to(self, onward: "_Step") -> float:
        """Infinite if the turn is too sharp, or the lengths too unlike."""
        cosine = (self.direction / onward.direction).real
        even = LEAST_EVENNESS <= self.length / onward.length <= 1 / LEAST_EVENNESS
        return (1 - cosine) / 2 if even and cosine > LEAST_COSINE else np.inf


def close_gaps(mesh: Mesh, filled: Mask, vacant: Mask, interior: Mask, border: Mask) -> Mask:
    """Fill `vacant` triangles up to the smoothest path of non-interior dots across each gap."""
    closed, search = filled.copy(), _Search(mesh, filled, vacant, interior)
    for gap in _gaps(Outline(mesh, filled), border):
        if path := search.smoothest(gap):
            closed[_enclosed(mesh, vacant, gap.run, path)] = True
    return closed


def _gaps(outline: Outline, border: Mask) -> Iterator[_Gap]:
    confirmed = border[edge_of(outline.spokes)]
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
        left, right = padded(filled | vacant)[mesh.faces], padded(filled)[mesh.faces[mesh.twins]]
        self.spokes = mesh.fan[(left & ~right & ~interior[mesh.heads])[mesh.fan]]
        self.starts = np.searchsorted(mesh.tails[self.spokes], np.arange(len(interior) + 1))
        self.steps: dict[int, list[_Step]] = {}

    def smoothest(self, gap: _Gap) -> list[int]:
        """The admissible path with the least mean bend, if any. Each step must near the goal."""
        goal, leaving = self.mesh.tails.item(gap.exit), self._step(gap.exit)
        target = self.mesh.sites.item(goal)
        best, least = [], np.inf
        pending: list[tuple[list[int], _Step, float]] = [([], self._step(gap.entry), 0.0)]
        while pending:
            path, last, bend = pending.pop()
            for step in self._steps_from(last.head):
                if abs(step.place - target) >= abs(last.place - target) - TIE:
                    continue
                total = bend + last.bend_to(step)
                if step.head == goal:
                    mean = (total + step.bend_to(leaving)) / (len(path) + 2)
                    if mean < least - TIE:
                        best, least = [*path, step.spoke], mean
                elif len(path) < MAX_NEW_DOTS and total < least * (MAX_NEW_DOTS + 2):
                    pending.append(([*path, step.spoke], step, total))
        return best

    def _steps_from(self, site: int) -> list[_Step]:
        if site not in self.steps:
            spokes = self.spokes[self.starts[site] : self.starts[site + 1]]
            self.steps[site] = [self._step(spoke) for spoke in spokes.tolist()]
        return self.steps[site]

    def _step(self, spoke: int) -> _Step:
        mesh, head = self.mesh, self.mesh.heads.item(spoke)
        direction, length = mesh.directions.item(spoke), mesh.lengths.item(edge_of(spoke))
        return _Step(spoke, head, mesh.sites.item(head), direction, length)


def _enclosed(mesh: Mesh, vacant: Mask, run: list[int], path: list[int]) -> list[int]:
    """The triangles between the old run and the new path; none unless all are vacant."""
    walls = {edge_of(spoke) for spoke in (*run, *path)}
    pending = [mesh.faces.item(twin_of(spoke)) for spoke in run if spoke not in path]
    found: list[int] = []
    while pending:
        face = pending.pop()
        if face < 0 or not vacant[face] or len(found) > MAX_TRIANGLES:
            return []
        if face not in found:
            found.append(face)
            rim = mesh.rims[face].tolist()
            pending += [
                mesh.faces.item(twin_of(spoke)) for spoke in rim if edge_of(spoke) not in walls
            ]
    return found
