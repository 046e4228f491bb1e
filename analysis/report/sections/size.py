"""The share of judgments matched, by the number of dots."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import spearmanr

from analysis.pairs import Floats
from analysis.pictures.canvas import INK, MUTED, PALETTE
from analysis.report import ranking
from analysis.report.drawing import ACCENT, Chart, label, panels, set_ticks
from analysis.report.evidence import Evidence, require
from analysis.report.formats import (
    hundredths,
    p_phrase,
    percent,
    score_format,
    span,
    whole,
)
from analysis.report.result import Column, Findings, ReportTable
from analysis.standings import Standings
from analysis.statistics.bootstrap import MIN_UNITS, Estimate
from analysis.tasks import LASSO
from grouping.code.variants import VARIANTS

MAX_SIZES = 10
MIN_PATTERNS_FOR_TREND = 10
VARIANT_MEAN = "mean of CODE variants"
EXACT, SINGLE = map(LASSO.score_names.index, ("exact_match", "single_ari"))
METHOD = (
    "Figure 10 of the paper, which shows the best variant and the mean of all 48. The number of"
    " possible groupings grows far faster than the number of candidates, so exact matches are"
    " expected to fall with size. The single guess's ARI is corrected for chance. A size has an"
    f" interval once it has {MIN_UNITS} patterns and {MIN_UNITS} people."
)


def size_classes(dots: "pd.Series[int]") -> tuple[np.ndarray, list[str]]:
    """Each pattern's class, and the classes' names. Many sizes are pooled by quantile."""
    edges = np.unique(dots)
    if len(edges) > MAX_SIZES:
        count = np.clip(len(dots) // MIN_UNITS, 2, MAX_SIZES)
        shares = np.arange(1, count + 1) / count
        edges = np.unique(np.quantile(dots, shares, method="lower"))
    classes = np.searchsorted(edges, dots)
    return classes, [span(dots[classes == each]) for each in range(len(edges))]


def analyse(evidence: Evidence) -> Findings:
    standings, dots = evidence.lasso, evidence.patterns.dots
    classes, names = size_classes(dots)
    require(len(names), 2, "size of pattern", "sizes of pattern")
    series, group = _series(standings), classes[standings.scored.pattern]
    values = np.stack([scores for *_, scores in series.values()], axis=1)
    found = Estimate.stack(
        [standings.bootstrap.estimate(values, group == each) for each in range(len(names))]
    )
    centres = dots.groupby(classes).mean().to_numpy()
    colours = {shown: colour for shown, colour, _ in series.values()}
    caption = "Scores by number of dots, with 95% intervals where the data allow them."
    if found.units.max() < MIN_UNITS:
        caption = "Scores by number of dots. No size has enough data for an interval."
    chart = Chart("size", caption, partial(_draw, centres, found, colours), 3.4)

    frame = pd.DataFrame({"dots": names, "patterns": np.bincount(classes)})
    columns = [Column("dots", "Dots"), Column("patterns", "Patterns", whole)]
    for place, (name, shown) in enumerate(zip(series, colours, strict=True)):
        frame = frame.assign(**found[:, place, EXACT].columns(name))
        columns.append(Column(name, shown, percent))
    shares = found.mean[:, 0, EXACT]
    first, last = np.flatnonzero(np.isfinite(shares))[[0, -1]]
    text = f"{next(iter(colours))} matches {percent(shares[first])} of judgments at {names[first]}"
    text += " dots" + f", and {percent(shares[last])} at {names[last]}" * int(last > first) + "."
    return Findings(
        [text + _trend(standings, dots.to_numpy()), *ranking.caveats(standings)],
        METHOD,
        [chart],
        [ReportTable("size", "Exact matches by number of dots", frame, columns, folded=True)],
        {"scores_by_size": lambda: ranking.breakdown(standings.scored, "dots", names, group)},
    )


def _trend(standings: Standings, dots: np.ndarray) -> str:
    scored, leader = standings.scored, ranking.leader_of(standings)
    ran = scored.covered[:, leader]
    dots, shares = dots[ran], scored.sums[ran, leader, EXACT] / scored.sizes[ran]
    if len(dots) < MIN_PATTERNS_FOR_TREND or not (np.ptp(dots) and np.ptp(shares)):
        return ""
    rho, p = spearmanr(dots, shares)
    return (
        f" Over {len(dots):,} patterns, Spearman's ρ with size is {hundredths(rho)}, {p_phrase(p)}."
    )


def _series(standings: Standings) -> dict[str, tuple[str, str, np.ndarray]]:
    """By name: the name to show, a colour, and the (judgments, scores) to plot."""
    values = standings.scored.values
    variants = [model for model in standings.ranked() if standings.names[model] in VARIANTS]
    chosen = {ranking.leader_of(standings): ACCENT} | dict.fromkeys(standings.with_panel, INK)
    for model in variants[:1]:
        chosen.setdefault(model, PALETTE[1])
    series = {
        standings.names[model]: (ranking.marked_name(standings, model), colour, values[:, model])
        for model, colour in chosen.items()
    }
    if variants:
        total = sum((values[:, model] for model in variants[1:]), values[:, variants[0]])
        series[VARIANT_MEAN] = (VARIANT_MEAN, MUTED, (total / len(variants)).astype(np.float32))
    return series


def _draw(centres: Floats, found: Estimate, colours: dict[str, str], figure: Figure) -> None:
    low, high = found.interval()
    step = np.diff(centres).min() / 14
    for axes, score in zip(panels(figure, 2), (EXACT, SINGLE), strict=True):
        for place, (colour, marker) in enumerate(zip(colours.values(), "osD^", strict=False)):
            across = centres + step * (place - (len(colours) - 1) / 2)
            axes.plot(across, found.mean[:, place, score], marker=marker, color=colour, ms=4)
            ends = low[:, place, score], high[:, place, score]
            known = np.isfinite(ends[0])
            axes.vlines(across[known], ends[0][known], ends[1][known], colour, alpha=0.45, lw=1)
        axes.set(title=LASSO.scores[score].title, xlabel="Dots")
        axes.update_datalim([(centres[0], 0)])
        axes.grid(axis="y")
        set_ticks(axes.xaxis, integer=True)
        set_ticks(axes.yaxis, score_format(LASSO.scores[score]))
    figure.legend(axes.lines, map(label, colours), loc="outside lower center", ncols=2)
