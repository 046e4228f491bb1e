"""CODE's strength surface as a contour map, with the regions at or above a threshold."""

import math
from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from analysis.pictures.canvas import MUTED, PALETTE, SIDE, Canvas, polyline
from grouping import Prediction
from grouping.code.variants import Variant
from grouping.labels import Labels

Floats = NDArray[np.float64]

CONTOURS = 12
REGION_COLOUR = "#2456d6"


@dataclass(frozen=True, eq=False)
class Surface:
    """Log strengths (rows, columns) at the picture coordinates `ys` and `xs`."""

    xs: Floats
    ys: Floats
    logs: Floats

    def outline(self, log_threshold: float) -> str:
        """Path data around everything at or above a threshold."""
        walled = np.pad(
            self.logs[1:-1, 1:-1], 1, constant_values=min(self.logs.min(), log_threshold) - 1
        )
        lines = contour_generator(self.xs, self.ys, walled).lines(log_threshold)
        return "".join(polyline(np.asarray(line)) + "Z" for line in lines)

    def parted(self, log_threshold: float, dots: Floats) -> tuple["Surface", "Surface"]:
        """With only the regions that reach one of these dots, and with only the others."""
        from scipy.ndimage import label

        regions = label(self.logs >= log_threshold)[0]
        row, column = np.searchsorted(self.ys, dots[:, 1]), np.searchsorted(self.xs, dots[:, 0])
        near = [regions[row - up, column - left] for up in (0, 1) for left in (0, 1)]
        is_reached = np.isin(regions, near)
        sunk = (
            np.where((regions > 0) & gone, log_threshold - 1, self.logs)
            for gone in (~is_reached, is_reached)
        )
        return Surface(self.xs, self.ys, next(sunk)), Surface(self.xs, self.ys, next(sunk))


def sample_surface(canvas: Canvas, variant: Variant, on_grid: bool, fineness: float = 1) -> Surface:
    """The surface under the whole canvas: the model's own samples, if its grid is coarse enough."""
    from grouping.code.surface import log_strength  # web processes never load Numba

    step = SIDE / np.clip(14 * math.sqrt(len(canvas.dots)), 210, 400) / fineness
    start = np.zeros(2)
    if on_grid and canvas.scale > SIDE / 400:
        step, start = canvas.scale, canvas.place([0, 0]) % canvas.scale
    xs, ys = (
        np.arange(first - 2 * step, end + 2 * step, step)
        for first, end in zip(start, canvas.size, strict=True)
    )
    logs = log_strength(variant, canvas.dots, xs, ys)
    # Standard peaks are the inverse of a length, which is in the picture's units here.
    return Surface(xs, ys, logs + (math.log(canvas.scale) if variant.peaks == "standard" else 0))


def level_at(prediction: Prediction, log_threshold: float) -> int:
    """The candidate that holds at a threshold. One that is rounded off a merge still reaches it."""
    assert prediction.log_thresholds is not None
    return int((prediction.log_thresholds[1:, 1] >= log_threshold - 1e-13).sum())


def level_bounds(prediction: Prediction, surface: Surface) -> Floats:
    """(k + 1,) falling log thresholds that enclose the k levels, with ends that suit a picture."""
    assert prediction.log_thresholds is not None
    merges, highest = prediction.log_thresholds[1:, 1], float(surface.logs.max())
    first, last = (merges[0], merges[-1]) if len(merges) else (highest, highest)
    margin = max(0.1 * (highest - last), 0.02)
    return np.array([max(highest, first + 0.02), *merges, last - 3 * margin])


def add_surface(canvas: Canvas, surface: Surface, log_threshold: float, labels: Labels) -> None:
    """Contours at equal steps of area, the `region` of each group, and those `unreached`."""
    shared = {"fill_rule": "evenodd", "stroke_linejoin": "round"}
    for level in np.unique(np.quantile(surface.logs, np.linspace(0.15, 0.99, CONTOURS))):
        canvas.add_path(
            surface.outline(level),
            fill=MUTED,
            fill_opacity=0.022,
            stroke=MUTED,
            stroke_opacity=0.45,
            stroke_width=0.5,
            **shared,
        )
    reached, rest = surface.parted(log_threshold, canvas.dots[labels > 0])
    dashed = {"fill": "none", "stroke": MUTED, "stroke_width": 0.7, "stroke_dasharray": "2 2"}
    canvas.add_path(rest.outline(log_threshold) or "M0 0", class_="unreached", **dashed)
    canvas.add_path(
        reached.outline(log_threshold) or "M0 0",
        class_="region",
        fill=REGION_COLOUR,
        fill_opacity=0.13,
        stroke=REGION_COLOUR,
        stroke_width=round(0.28 * canvas.radius, 2),
        **shared,
    )


def add_grouped_dots(canvas: Canvas, labels: Labels) -> None:
    """Each group's dots in one colour, and strays in ink."""
    canvas.add_dots(labels == 0)
    for index, colour in enumerate(PALETTE):
        canvas.add_dots((labels > 0) & ((labels - 1) % len(PALETTE) == index), colour)
