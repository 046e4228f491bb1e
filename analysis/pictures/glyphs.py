"""The outlines of dots. All shapes of one size have the same area, so that none stands out."""

from collections.abc import Iterator
from itertools import groupby
from math import floor, log10

import numpy as np
from numpy.typing import NDArray

from grouping.points import Points
from grouping.stimulus import Stimulus


def _of_unit_area(corners: list[complex]) -> NDArray[np.complex128]:
    """As large as a circle of radius 1."""
    outline = np.array(corners)
    area = abs((outline.conj() * np.roll(outline, -1)).imag.sum()) / 2
    scaled: NDArray[np.complex128] = outline * np.sqrt(np.pi / area)
    return scaled


def _regular(sides: int, first_corner: float) -> list[complex]:
    return list(np.exp(1j * (np.radians(first_corner) + 2 * np.pi * np.arange(sides) / sides)))


_ARM = [1 - 1j, 3 - 1j, 3 + 1j]
OUTLINES = {
    "circle": _of_unit_area(_regular(24, 0)),
    "square": _of_unit_area(_regular(4, 45)),
    "diamond": _of_unit_area(_regular(4, 0)),
    "triangle": _of_unit_area(_regular(3, -90)),
    "cross": _of_unit_area([corner * 1j**turn for turn in range(4) for corner in _ARM]),
    "bar": _of_unit_area([-4 - 1j, 4 - 1j, 4 + 1j, -4 + 1j]),
}


def outline(shape: str, orientation: float) -> Points:
    """Around 0, 0, with y pointing down."""
    turned = OUTLINES[shape] * np.exp(1j * np.radians(orientation))
    return np.column_stack([turned.real, turned.imag])


def reach(stimulus: Stimulus) -> float:
    """In usual radii: how far the largest dot's outline lies from its centre."""
    shapes = set(stimulus.each("shape")) - {"circle"}
    furthest = max((float(np.abs(OUTLINES[each]).max()) for each in shapes), default=1)
    return furthest * float(max(stimulus.each("size")))


def glyphs(stimulus: Stimulus, centres: Points, radius: float) -> list[str]:
    """SVG path data for each dot."""
    places, found = max(2 - floor(log10(radius)), 0), []
    looks = (stimulus.each(name) for name in ("size", "shape", "orientation"))
    for (x, y), size, shape, orientation in zip(centres.tolist(), *looks, strict=True):
        if shape == "circle":
            r = round(radius * size, places + 1)
            arcs = f"a{r} {r} 0 1 1 {2 * r} 0a{r} {r} 0 1 1 {-2 * r} 0"
            found.append(f"M{round(x - r, places + 1)} {round(y, places + 1)}{arcs}z")
        else:
            corners = ((x, y) + radius * size * outline(shape, orientation)).round(places)
            found.append("M" + "L".join(f"{a} {b}" for a, b in corners.tolist()) + "z")
    return found


def painted(stimulus: Stimulus, centres: Points, radius: float) -> Iterator[tuple[str, str]]:
    """A colour and path data for each run of dots of one colour. Later dots lie on top."""
    dots = zip(stimulus.each("colour"), glyphs(stimulus, centres, radius), strict=True)
    for colour, run in groupby(dots, lambda dot: dot[0]):
        yield colour, "".join(path for _, path in run)
