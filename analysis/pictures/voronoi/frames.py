"""One picture for each thing that the grouper works out."""

import numpy as np

from analysis.pictures.canvas import INK, MUTED, PALETTE, Canvas, polyline
from analysis.tasks import ROLES
from grouping.points import Points
from grouping.voronoi.arrays import Floats, Indices, Mask, Vectors, as_rows
from grouping.voronoi.cells import walls
from grouping.voronoi.cuts import Cut
from grouping.voronoi.organisation import Organisation
from grouping.voronoi.tokens import Tokens

BLUE, ORANGE, GREEN, RED = PALETTE[0], PALETTE[1], PALETTE[2], PALETTE[5]
PALE, UNSURE = "#dde2ea", "#b9bfca"
CELL_SHADES = ("#a9cfe8", "#c3def0", "#d9eaf6", "#eaf3fa", "#f7fafd")
STEPS = 6
SMALL_DOTS = 0.65


class Painter:
    """Draws the mesh's sites, edges and ellipses where the pattern's own dots are."""

    def __init__(self, points: Points, found: Organisation) -> None:
        self.points, self.found, self.lowest = points, found, found.lowest
        self.geometry, self.mesh = found.lowest.geometry, found.lowest.geometry.mesh
        canvas = Canvas(points)
        self.sites = canvas.dots[self.mesh.dot_of]
        self.centre = self.sites.mean(axis=0)
        extent = np.ptp(as_rows(self.mesh.sites), axis=0).max()
        self.scale = np.ptp(self.sites, axis=0).max() / extent if extent else 20.0
        self.line = max(0.55 * canvas.radius, min(1.2 * canvas.radius, 2.2))

    def cells(self) -> Canvas:
        canvas = Canvas(self.points, "Voronoi cells")
        owners, starts, _ = walls(self.mesh)
        order = np.lexsort((np.angle(starts - self.mesh.sites[owners]), owners))
        corners = self._place(starts[order])
        outlines = np.split(corners, np.cumsum(np.bincount(owners))[:-1])
        size = np.log(self.geometry.cells.area)
        shades = np.rint((size - size.min()) / max(np.ptp(size), 1) * (len(CELL_SHADES) - 1))
        # An inner viewport trims the outer cells to the picture.
        inset = canvas.drawing.add(canvas.drawing.svg(size=canvas.size.round(1).tolist()))
        for shade, fill in enumerate(CELL_SHADES):
            if path := "".join(
                polyline(outlines[i]) + "Z" for i in np.flatnonzero(shades == shade)
            ):
                width = round(0.3 * self.line, 2)
                inset.add(canvas.drawing.path(path, fill=fill, stroke=MUTED, stroke_width=width))
        canvas.add_dots()
        return canvas

    def firmness(self) -> Canvas:
        canvas = Canvas(self.points, "Firm and weak Delaunay edges")
        self._edges(canvas, self.mesh.edges[~self.geometry.firm], PALE, 0.4)
        self._edges(canvas, self.mesh.edges[self.geometry.firm], BLUE, 0.5)
        canvas.add_dots()
        return canvas

    def dot_chances(self, chances: Floats) -> Canvas:
        canvas = Canvas(self.points, "Each dot's probability of being interior")
        steps = np.rint(chances * STEPS)[self.mesh.site_of]
        for step in range(STEPS + 1):
            lean = 2 * step / STEPS - 1
            canvas.add_dots(steps == step, _blend(UNSURE, BLUE if lean > 0 else ORANGE, abs(lean)))
        return canvas

    def edge_chances(self, chances: Floats, colour: str) -> Canvas:
        canvas = Canvas(self.points, "Each edge's probability of taking the label")
        steps = np.rint(chances * STEPS)
        for step in range(2, STEPS + 1):
            share = step / STEPS
            self._edges(
                canvas, self.mesh.edges[steps == step], _blend("#ffffff", colour, share), share
            )
        canvas.radius *= SMALL_DOTS
        canvas.add_dots()
        return canvas

    def corrected(self) -> Canvas:
        canvas = Canvas(self.points, "The labels after correction")
        self._edges(canvas, self.mesh.edges[self.lowest.border], BLUE)
        self._edges(canvas, self.mesh.edges[self.lowest.curve], GREEN)
        interior: Mask = self.lowest.interior[self.mesh.site_of]
        canvas.add_dots(interior)
        canvas.radius *= SMALL_DOTS
        canvas.add_dots(~interior, MUTED)
        return canvas

    def roles(self) -> Canvas:
        canvas = Canvas(self.points, "Regions, curves and each dot's role")
        loops = (loop for found in self.lowest.contours for loop in (found.outer, *found.holes))
        pen = {"stroke_width": round(0.8 * self.line, 2), "stroke_linejoin": "round"}
        regions = "".join(polyline(canvas.dots[loop]) + "Z" for loop in loops)
        canvas.add_path(regions, fill=CELL_SHADES[2], stroke=BLUE, **pen)
        curves = "".join(polyline(canvas.dots[curve]) for curve in self.lowest.curves)
        canvas.add_path(curves, fill="none", stroke=GREEN, **pen)
        for role, colour in enumerate(ROLES.legend.values()):
            canvas.add_dots(self.lowest.roles == role, colour)
        return canvas

    def groups(self, cut: Cut, tokens: Tokens | None = None) -> Canvas:
        canvas = Canvas(self.points, f"{cut.count:,} groups and strays")
        canvas.add_groups(self.found.labels(cut))
        if tokens is not None:
            self._ellipses(canvas, tokens, fill="none", stroke=INK, opacity=0.55)
        canvas.add_dots()
        return canvas

    def ellipses(self, tokens: Tokens) -> Canvas:
        canvas = Canvas(self.points, f"{len(tokens):,} ellipses")
        self._ellipses(canvas, tokens, fill=ORANGE, fill_opacity=0.18, stroke=RED)
        canvas.radius *= SMALL_DOTS
        canvas.add_dots()
        return canvas

    def seams(self) -> Canvas:
        canvas, seams = Canvas(self.points, "Closed and open seams"), self.found.seams
        if seams is not None:
            self._edges(canvas, seams.links[seams.salience <= 0], MUTED, 0.6)
            self._edges(canvas, seams.links[seams.salience > 0], RED, 1.3)
        canvas.add_dots()
        return canvas

    def _place(self, positions: Vectors) -> Points:
        placed: Points = as_rows(positions) * self.scale + self.centre
        return placed

    def _edges(self, canvas: Canvas, edges: Indices, colour: str, weight: float = 1) -> None:
        ends = self.sites[edges].reshape(-1, 4).tolist()
        path = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*row) for row in ends)
        width = round(weight * self.line, 2)
        canvas.add_path(path, stroke=colour, stroke_width=width, stroke_linecap="round")

    def _ellipses(self, canvas: Canvas, tokens: Tokens, **paint: str | float) -> None:
        reach, angles = tokens.major * tokens.axes, np.degrees(np.angle(tokens.axes))
        shapes = np.column_stack([tokens.major * self.scale, tokens.minor * self.scale, angles])
        tips = np.hstack([self._place(tokens.centres - reach), self._place(tokens.centres + reach)])
        # Each ellipse is two arcs between the tips of its long axis.
        arcs = "M{3} {4}A{0} {1} {2} 0 1 {5} {6}A{0} {1} {2} 0 1 {3} {4}Z"
        rows = np.hstack([(shapes * [0.999, 0.999, 1]), tips]).round(2).tolist()
        path = "".join(arcs.format(*row) for row in rows)
        canvas.add_path(path, stroke_width=round(0.45 * self.line, 2), **paint)


def _blend(start: str, end: str, share: float) -> str:
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(low + share * (high - low)) for low, high in channels).hex()
