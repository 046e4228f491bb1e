"""Figures of what a factor, or two together, do to some measures."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.effects import Term
from analysis.pictures.canvas import PALETTE
from analysis.report.drawing import ACCENT, Chart, label, name_rows, panels, set_ticks
from analysis.report.formats import percent
from analysis.tasks import Score

MOST_PANELS = 4


def effect_chart(
    slug: str, title: str, term: Term, means: pd.DataFrame, measures: list[Score]
) -> Chart:
    """`means` are the term's rows of the table of means."""
    shown = [each for each in measures if (means.measure == each.name).any()][:MOST_PANELS]
    caption = f"{title} by {' and '.join(term)}, with 95% intervals over people and patterns."
    if len(term) == 2:
        return Chart(slug, caption, partial(_draw_lines, term, means, shown), 2.9)
    return Chart(
        slug, caption, partial(_draw_rows, means, shown), 0.9 + 0.26 * means.level.nunique()
    )


def _draw_rows(means: pd.DataFrame, measures: list[Score], figure: Figure) -> None:
    axes, levels = panels(figure, len(measures)), list(dict.fromkeys(means.level))
    for each, measure in zip(axes, measures, strict=True):
        own = means[means.measure == measure.name]
        rows = [levels.index(level) for level in own.level]
        each.hlines(
            rows,
            own.mean_low.fillna(own["mean"]),
            own.mean_high.fillna(own["mean"]),
            ACCENT,
            lw=1.4,
        )
        each.plot(own["mean"], rows, "o", color=ACCENT, clip_on=False)
        _name(each, measure)
        set_ticks(each.xaxis, percent if measure.is_share else None)
    name_rows(axes, levels)


def _draw_lines(term: Term, means: pd.DataFrame, measures: list[Score], figure: Figure) -> None:
    """The factor with more levels runs along, and the other has a line for each."""
    along, apart = ("level", "other_level")[
        :: 1 if means.level.nunique() >= means.other_level.nunique() else -1
    ]
    names = dict(zip(("level", "other_level"), term, strict=True))
    places, lines = list(dict.fromkeys(means[along])), list(dict.fromkeys(means[apart]))
    axes = panels(figure, len(measures))
    for each, measure in zip(axes, measures, strict=True):
        for number, line in enumerate(lines):
            own = means[(means.measure == measure.name) & (means[apart] == line)]
            x = np.array([places.index(level) for level in own[along]]) + 0.07 * (
                number - (len(lines) - 1) / 2
            )
            colour = PALETTE[number % len(PALETTE)]
            each.vlines(
                x, own.mean_low.fillna(own["mean"]), own.mean_high.fillna(own["mean"]), colour, lw=1
            )
            each.plot(x, own["mean"], "o-", color=colour, lw=1.2, ms=4)
        is_long = sum(map(len, places)) * len(measures) > 90
        each.set_xticks(
            range(len(places)),
            [label(level) for level in places],
            rotation=40 * is_long,
            ha="right" if is_long else "center",
        )
        each.set(xlabel=label(names[along]), xlim=(-0.5, len(places) - 0.5))
        _name(each, measure)
        set_ticks(each.yaxis, percent if measure.is_share else None)
    figure.legend(
        axes[0].lines, map(label, lines), title=label(names[apart]), loc="outside right upper"
    )


def _name(axes: Axes, measure: Score) -> None:
    axes.set_title(label(measure.title.partition(",")[0]))
