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

from analysis.pictures.glyphs import painted
from grouping.attributes import WHITE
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

    @staticmethod
    def of(stimulus: Stimulus, title: str = "") -> "Canvas":
        """With the stimulus's background."""
        canvas = Canvas(stimulus.points, title)
        if stimulus.background != WHITE:
            canvas.drawing.add(
                canvas.drawing.rect(size=canvas.size.round(1).tolist(), fill=stimulus.background)
            )
        return canvas

    def add_stimulus(self, stimulus: Stimulus, plain: str = INK) -> None:
        """The dots as they were shown, or in the colour `plain` if they had no look."""
        if stimulus.is_plain:
            self.add_dots(colour=plain)
        else:
            for colour, path in painted(stimulus, self.dots, self.radius):
                self.add_path(path, fill=colour)

    def place(self, points: ArrayLike) -> Points:
        """Pattern coordinates to picture coordinates."""
        placed: Points = (np.asarray(points) - self.origin) * self.scale + self.offset
        return placed

    def add_path(self, path: str, **attributes: Any) -> None:
        if path:
            self.drawing.add(self.drawing.path(path, **attributes))

    def add_dots(self, which: ArrayLike | None = None, colour: str = INK, size: float = 1) -> None:
        chosen = self.dots if which is None else self.dots[np.asarray(which)]
        self.add_path(
            "".join(f"M{x:.1f} {y:.1f}h0" for x, y in chosen.tolist()),
            stroke=colour,
            stroke_width=round(2 * size * self.radius, 1),
            stroke_linecap="round",
        )

    def add_groups(self, labels: ArrayLike, level: int = 1) -> None:
        """A soft shape under each group: its hull, or a skeleton if the hull takes other dots.

        Groups of groups, at a higher `level`, are wider, and grey.
        """
        for index, members in enumerate(to_groups(labels)):
            colour = PALETTE[index % len(PALETTE)] if level == 1 else MUTED
            self.add_path(
                self._hull(members) or self._skeleton(members),
                fill=colour,
                stroke=colour,
                stroke_width=round((3 + 2.5 * level) * self.radius, 1),
                stroke_linecap="round",
                stroke_linejoin="round",
                opacity=0.38 if level == 1 else 0.25,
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
    canvas = Canvas.of(stimulus, title)
    if labels is not None and len(stimulus.points) > DENSE_FROM_DOTS:
        numbered, size = canonical(labels), 1 if stimulus.is_plain else 2.2
        canvas.add_dots(numbered == 0, MUTED)
        for index, colour in enumerate(PALETTE):
            canvas.add_dots((numbered > 0) & ((numbered - 1) % len(PALETTE) == index), colour, size)
        if stimulus.is_plain:
            return canvas.svg()
    elif labels is not None:
        canvas.add_groups(labels)
    canvas.add_stimulus(stimulus)
    return canvas.svg()
