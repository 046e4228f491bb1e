"""Figures in the house style. Each is drawn only when it is asked for."""

import io
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from analysis.pictures.canvas import INK, MUTED
from analysis.report.formats import Format, percent, points
from analysis.statistics.bootstrap import Estimate

ACCENT = "#2456d6"
LINE = "#dfe3ea"
WIDTH = 9.0
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "text.parse_math": False,  # a name may hold dollar signs
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], MUTED),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": LINE,
    "legend.frameon": False,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "svg.hashsalt": "dotlab",  # or else the ids in an SVG are random
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}
_UNDATED: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}
_one_at_a_time = threading.RLock()


@contextmanager
def _house_style() -> Iterator[None]:
    """Matplotlib's settings are global, so threads take turns."""
    with _one_at_a_time, style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # an SVG uses its viewer's fonts
        yield


@dataclass(frozen=True, eq=False, repr=False)
class Chart:
    """`draw` fills an empty figure that is `height` inches high."""

    slug: str
    caption: str
    draw: Callable[[Figure], None]
    height: float = 3.2

    def __repr__(self) -> str:
        return f"<Chart {self.slug!r}>"

    @cached_property
    def figure(self) -> Figure:
        with _house_style():
            figure = Figure((WIDTH, self.height), layout="constrained")
            self.draw(figure)
            for axes in figure.axes:  # a marker at the very edge is shown whole
                for line in axes.lines:
                    if line.get_marker() not in ("None", ""):
                        line.set(clip_on=False, in_layout=False)
            # Laid out once here, or every format would draw it twice.
            if engine := figure.get_layout_engine():
                engine.execute(figure)
            figure.set_layout_engine(None)
        return figure

    @cached_property
    def svg(self) -> str:
        return self.render("svg").decode()

    def render(self, kind: str) -> bytes:
        """The figure as "svg" or "pdf". The same data give the same bytes."""
        file = io.BytesIO()
        with _house_style():
            self.figure.savefig(file, format=kind, metadata=_UNDATED[kind])
        return file.getvalue()

    def to_json(self) -> dict[str, Any]:
        size = {"width": round(WIDTH * 96), "height": round(self.height * 96)}
        return {"slug": self.slug, "caption": self.caption, "svg": self.svg, **size}


def label(name: str, most: int = 42) -> str:
    """A user's name for something, on one line and without characters that XML forbids."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def panels(figure: Figure, count: int, **shared: Any) -> list[Axes]:
    spacing = {"wspace": 0.06}
    return list(figure.subplots(1, count, squeeze=False, gridspec_kw=spacing, **shared)[0])


def set_ticks(axis: Axis, form: Format | None = None, integer: bool = False) -> None:
    axis.set_major_locator(
        MaxNLocator(
            5,
            steps=[1, 2, 5, 10] if integer else [1, 2, 2.5, 5, 10],
            integer=integer,
            min_n_ticks=1,
        )
    )
    if form is points:
        axis.set_major_formatter(
            FuncFormatter(lambda value, _: f"{100 * value:z.4g}".replace("-", "−"))
        )
    elif form is percent:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:z.4g}%"))


def name_rows(axes: Sequence[Axes], names: Sequence[str]) -> None:
    """Rows from the top down, named beside the first panel. A long name gets two lines."""
    for each in axes:
        each.set(yticks=[], ylim=(len(names) - 0.4, -0.6))
        each.spines["left"].set_visible(False)
        each.grid(axis="x")
    lines = [textwrap.fill(label(name, 84), 46, break_on_hyphens=False) for name in names]
    axes[0].set_yticks(range(len(names)), lines, linespacing=0.9)
    axes[0].tick_params(axis="y", length=0)


def draw_estimates(
    axes: Axes,
    estimate: Estimate,
    colours: str | list[str] = ACCENT,
    fills: list[str] | None = None,
) -> None:
    """A dot for each mean, row under row, with its interval if it has one."""
    rows, ends = np.arange(len(estimate.mean)), estimate.interval()
    low, high = np.where(np.isnan(ends), estimate.mean, ends)
    axes.hlines(rows, low, high, colours, lw=1.4)
    axes.scatter(
        estimate.mean,
        rows,
        22,
        fills or colours,
        edgecolors=colours,
        zorder=3,
        clip_on=False,
        in_layout=False,
    )
