"""A sheet of small pictures of patterns, drawn as a few paths so that it stays light."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from analysis.dataset import Pattern
from analysis.pairs import Floats
from analysis.pictures.glyphs import outline
from analysis.report.drawing import LINE, WIDTH, Chart, label
from grouping.hierarchy import normalised

MAX_PATTERNS = 64
MAX_DOTS = 8_000
TITLE_INCHES = 0.2
MARGIN = 0.09


@dataclass(frozen=True, eq=False)
class Sketch:
    """A colour for each dot, and lines between dots as (first, second, colour, strength)."""

    colours: Sequence[str]
    links: Sequence[tuple[int, int, str, float]] = field(default_factory=list)


def gallery(
    slug: str, caption: str, patterns: list[Pattern], sketch: Callable[[Pattern], Sketch]
) -> Chart:
    """The patterns from the smallest up, or an even selection of them if they are many."""
    ordered = sorted(patterns, key=lambda each: len(each.points))
    mean_dots = np.mean([len(each.points) for each in patterns])
    count = int(np.clip(MAX_DOTS // mean_dots, 1, min(len(ordered), MAX_PATTERNS)))
    shown = [ordered[round(place)] for place in np.linspace(0, len(ordered) - 1, count)]
    if count < len(ordered):
        caption += f" These are {count} of the {len(ordered):,} patterns, from small to large."
    columns = 8 if count > 48 else 6 if count > 12 else 4
    extents = np.array([np.ptp(normalised(each.points)[0], axis=0) for each in shown]) + 1e-9
    width = WIDTH / columns
    height = width * float(np.clip(np.median(extents[:, 1] / extents[:, 0]), 0.6, 1))
    rows = -(-count // columns)
    draw = partial(_draw, shown, sketch, columns, np.array([width, height]))
    return Chart(slug, caption, draw, rows * (height + TITLE_INCHES))


def _draw(
    patterns: list[Pattern],
    sketch: Callable[[Pattern], Sketch],
    columns: int,
    cell: Floats,
    figure: Figure,
) -> None:
    figure.set_layout_engine(None)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(figure.get_figheight(), 0))
    axes.set_axis_off()
    dots, lines = defaultdict(list), defaultdict(list)
    for place, pattern in enumerate(patterns):
        row, column = divmod(place, columns)
        corner = np.array([column * cell[0], row * (cell[1] + TITLE_INCHES)])
        placed, drawn = corner + _fitted(pattern, cell), sketch(pattern)
        size = round(float(np.clip(11 * cell[0] / np.sqrt(len(placed)), 1, 4)) * 2) / 2
        for point, colour in zip(placed, drawn.colours, strict=True):
            dots[colour, size * (1 if pattern.is_plain else 2)].append(point)
        if not pattern.is_plain:
            _draw_look(axes, pattern, placed, size / 144, (corner + 0.025, cell - 0.05))
        for first, second, colour, strength in drawn.links:
            lines[colour, strength, size * 0.55 * strength].append(placed[[first, second]])
        frame = corner + 0.025 + (cell - 0.05) * [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]
        lines[LINE, 1.0, 0.6].extend(np.stack([frame[:-1], frame[1:]], axis=1))
        x, y = corner + cell * [0.5, 1]
        axes.text(x, y, label(pattern.name, 140 // columns), ha="center", va="top", size=7.5)
    for (colour, strength, width), ends in lines.items():
        path = Path(np.concatenate(ends), [Path.MOVETO, Path.LINETO] * len(ends))
        axes.add_artist(PathPatch(path, fill=False, ec=colour, alpha=0.8 * strength, lw=width))
    for (colour, size), points in dots.items():
        axes.plot(*np.transpose(points), "o", color=colour, ms=size, mew=0, clip_on=False)


def _draw_look(
    axes: Axes, pattern: Pattern, placed: Floats, radius: float, frame: tuple[Floats, Floats]
) -> None:
    """The background beneath all, and the dots as they were shown above their marks."""
    axes.add_artist(Rectangle(tuple(frame[0]), *frame[1], fc=pattern.background, zorder=0))
    looks = (pattern.each(name) for name in ("size", "shape", "orientation"))
    shapes = [
        centre + radius * size * outline(shape, orientation)
        for centre, size, shape, orientation in zip(placed, *looks, strict=True)
    ]
    axes.add_collection(PolyCollection(shapes, fc=pattern.each("colour"), lw=0, zorder=3), False)


def _fitted(pattern: Pattern, cell: Floats) -> Floats:
    points = normalised(pattern.points)[0]
    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    reach = (np.ptp(points, axis=0) / (cell - 2 * MARGIN - 0.05)).max() or 1.0
    fitted: Floats = cell / 2 + centred / reach
    return fitted
