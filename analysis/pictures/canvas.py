"""A drawing in a pattern's own proportions, with dots and groups in the house colours.

Pictures use presentation attributes only, so that pages with a strict content security policy can
inline them.
"""

from typing import Any

import numpy as np
import svgwrite
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import ConvexHull, KDTree, QhullError

from grouping.labels import canonical, to_groups
from grouping.points import Points
from grouping.stimulus import Stimulus

INK = "#1d2433"
MUTED = "#8a93a5"
# Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
    "#d55e00", "#7a5fc7", "#a6a11c", "#8c5a3c",
)  # fmt: skip
SIDE = 400.0
MARGIN = 30.0
DENSE_FROM_DOTS = 300


class Canvas:
    """An svgwrite drawing whose longer side is `SIDE`, with `dots` as the points placed on it."""

    def __init__(self, points: Points, title: str = "") -> None:
        self.origin = points.min(axis=0)
        extent = points.max(axis=0) - self.origin
        self.scale = (SIDE - 2 * MARGIN) / (float(extent.max()) or 1.0)
        self.size = np.maximum(extent * self.scale + 2 * MARGIN, SIDE / 2)
        self.offset = (self.size - extent * self.scale) / 2
        self.dots = self.place(points)
        self.radius = float(np.clip(30 / np.sqrt(len(points)), 0.8, 6))
        self.drawing = svgwrite.Drawing(debug=False, role="img")
        self.drawing.viewbox(0, 0, *self.size.round(1).tolist())
        self.drawing["aria-label"] = title or f"{len(points)} dots"

    def place(self, points: ArrayLike) -> Points:
        """Pattern coordinates to picture coordinates."""
        placed: Points = (np.asarray(points) - self.origin) * self.scale + self.offset
        return placed

    def add_path(self, path: str, **attributes: Any) -> None:
        if path:
            self.drawing.add(self.drawing.path(path, **attributes))

    def add_dots(self, which: ArrayLike | None = None, colour: str = INK) -> None:
        chosen = self.dots if which is None else self.dots[np.asarray(which)]
        self.add_path(
            "".join(f"M{x:.1f} {y:.1f}h0" for x, y in chosen.tolist()),
            stroke=colour,
            stroke_width=round(2 * self.radius, 1),
            stroke_linecap="round",
        )

    def add_groups(self, labels: ArrayLike) -> None:
        """A soft shape under each group: its hull, or a skeleton if the hull takes other dots."""
        for index, members in enumerate(to_groups(labels)):
            colour = PALETTE[index % len(PALETTE)]
            self.add_path(
                self._hull(members) or self._skeleton(members),
                fill=colour,
                stroke=colour,
                stroke_width=round(5.5 * self.radius, 1),
                stroke_linecap="round",
                stroke_linejoin="round",
                opacity=0.38,
            )

    def svg(self) -> str:
        return str(self.drawing.tostring())

    def _hull(self, members: list[int]) -> str:
        try:
            hull = ConvexHull(self.dots[members])
        except QhullError:
            return ""
        others = np.delete(self.dots, members, axis=0)
        if (others @ hull.equations[:, :2].T + hull.equations[:, 2] < 0).all(axis=1).any():
            return ""
        return polyline(hull.points[hull.vertices]) + "Z"

    def _skeleton(self, members: list[int]) -> str:
        dots = self.dots[members]
        if len(dots) == 2:
            return polyline(dots)
        tree = KDTree(dots)
        reach = SIDE * 2 if len(dots) <= DENSE_FROM_DOTS else 12 * self.radius
        links = minimum_spanning_tree(tree.sparse_distance_matrix(tree, reach)).tocoo()
        pairs = [*zip(links.row, links.col, strict=True), *((i, i) for i in range(len(dots)))]
        return "".join(polyline(dots[[start, end]]) for start, end in pairs)


def polyline(placed: Points) -> str:
    """Path data through points that are already in picture coordinates."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in placed.tolist())


def grouping_picture(stimulus: Stimulus, labels: ArrayLike | None = None, title: str = "") -> str:
    """Dense patterns get coloured dots: shapes under them would be hidden, and slow to draw."""
    canvas = Canvas(stimulus.points, title)
    if labels is not None and len(stimulus.points) > DENSE_FROM_DOTS:
        numbered = canonical(labels)
        canvas.add_dots(numbered == 0, MUTED)
        for index, colour in enumerate(PALETTE):
            canvas.add_dots((numbered > 0) & ((numbered - 1) % len(PALETTE) == index), colour)
    else:
        if labels is not None:
            canvas.add_groups(labels)
        canvas.add_dots()
    return canvas.svg()
