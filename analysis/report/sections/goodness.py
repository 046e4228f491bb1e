"""Pattern goodness, and whether models do better on good patterns."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import rankdata

from analysis.pairs import Floats
from analysis.report.drawing import ACCENT, Chart, panels, set_ticks
from analysis.report.evidence import Evidence, require
from analysis.report.formats import hundredths, p_value, percent, span, whole
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.report.sections.factors import ALPHA, MIN_PATTERNS, variant_anova
from analysis.report.sections.size import size_classes
from analysis.report.sections.variants import grid_table
from analysis.statistics.association import correlation
from analysis.wording import listed
from grouping.code.variants import VARIANTS

SHARED = "pattern that two people judged", "patterns that two people judged"
FIT_METHOD = (
    "Table 14 of the paper: Pearson's r over patterns between goodness and the share matched. Both"
    " come from the same judgments and both tend to fall with size, so r is also given with the"
    " number of dots held fixed. The factor ANOVA is then repeated on the better and the worse half"
    " of the patterns; an effect that is significant in only one need not differ between them."
)


def describe(evidence: Evidence) -> Findings:
    patterns = evidence.patterns.dropna(subset="goodness")
    require(len(patterns), 1, *SHARED)
    classes, names = size_classes(patterns.dots)
    by_size = patterns.groupby(classes)
    frame = pd.DataFrame(
        {
            "dots": names,
            "patterns": by_size.size(),
            "goodness": by_size.judgments.sum() / by_size.distinct.sum(),
            "lowest": by_size.goodness.min(),
            "highest": by_size.goodness.max(),
        }
    )
    text = (
        "On average, one distinct grouping of a pattern was given"
        f" {hundredths(patterns.judgments.sum() / patterns.distinct.sum())} times. For single"
        f" patterns this index of goodness is {span(patterns.goodness, hundredths)}."
    )
    if patterns.judgments.nunique() > 1:
        text += f" Patterns had {span(patterns.judgments)} judgments, which also moves it."
    method = (
        "Table 2 of the paper: judgments divided by distinct groupings, pooled within each size."
        " The index grows with the number of judgments, repeats included, so it does not compare"
        " across studies of different size; mean ARI does. The table under “What people saw” has"
        " each pattern's."
    )
    columns = [Column("dots", "Dots"), Column("patterns", "Patterns", whole)]
    columns += [Column(k, k.capitalize(), hundredths) for k in ("goodness", "lowest", "highest")]
    return Findings(
        [text], method, tables=[ReportTable("goodness", "Goodness by size", frame, columns)]
    )


def relate_to_fit(evidence: Evidence) -> Findings:
    found = evidence.variants
    patterns = evidence.patterns.iloc[found.places]
    known = patterns.goodness.notna().to_numpy()
    require(int(known.sum()), 2 * MIN_PATTERNS, *SHARED)
    goodness, dots = patterns.goodness.to_numpy()[known], patterns.dots.to_numpy()[known]
    shares = found.shares[known]
    plain = np.array([correlation(goodness, each) for each in shares.T])
    held = np.array([correlation(goodness, each, dots) for each in shares.T])
    ranked = np.array([correlation(rankdata(goodness), rankdata(each)) for each in shares.T])
    if np.isnan(plain).all():
        raise TooLittleDataError("Goodness or the matches do not vary, so nothing can correlate.")
    text = (
        f"Over {len(goodness):,} patterns, goodness correlates with a variant's matches at"
        f" r = {_spread(plain)}."
    )
    if np.isfinite(held).any():
        text += f" With size held fixed, it is {_spread(held)}."
    text += f" On ranks, which an extreme pattern moves less, it is {_spread(ranked)}."
    order, matches = np.argsort(-goodness, kind="stable"), found.evened[known]
    better, worse = (matches[half] for half in np.array_split(order, 2))
    verdict, halves = _halves(better, worse)
    best = shares[:, list(VARIANTS).index(found.best)]
    caption = f"Each point is a pattern: its goodness, and the share that {found.best} matches."
    return Findings(
        [text, verdict, found.caveat],
        FIT_METHOD,
        [Chart("goodness", caption, partial(_draw, goodness, best), 2.8)],
        [
            grid_table("goodness_correlations", "Correlation with goodness", plain, hundredths),
            grid_table("goodness_partial", "The same with size held fixed", held, hundredths),
            grid_table("goodness_ranks", "The same on ranks", ranked, hundredths),
            halves,
        ],
    )


def _spread(correlations: Floats) -> str:
    return span(correlations[np.isfinite(correlations)], hundredths)


def _halves(better: Floats, worse: Floats) -> tuple[str, ReportTable]:
    anovas = {"better": variant_anova(better), "worse": variant_anova(worse)}
    frame = pd.concat(
        [each.set_index("effect").add_prefix(f"{half}_") for half, each in anovas.items()], axis=1
    ).reset_index()
    columns = [Column("effect", "Effect")]
    for half in anovas:
        columns += [
            Column(f"{half}_f", f"{half.capitalize()}: F", hundredths),
            Column(f"{half}_p_holm", "Corrected p", p_value),
            Column(f"{half}_pooled_f", "1993 F", hundredths),
            Column(f"{half}_pooled_p", "1993 p", p_value),
        ]
    high, low = frame.better_p_holm < ALPHA, frame.worse_p_holm < ALPHA
    text = (
        f"Of {len(frame)} effects in the factor ANOVA, {high.sum() or 'none'} reached corrected"
        " significance on the"
        f" {len(better)} better patterns and {low.sum() or 'none'} on the {len(worse)} worse ones."
    )
    if (high & low).any():
        text += f" Both halves show {listed(frame.effect[high & low].tolist(), 4)}."
    if np.isfinite(r := correlation(better.mean(axis=0), worse.mean(axis=0))):
        text += f" The 48 variants' means in the two halves correlate at r = {hundredths(r)}."
    return text, ReportTable("anova_halves", "The ANOVA on each half", frame, columns, folded=True)


def _draw(goodness: Floats, shares: Floats, figure: Figure) -> None:
    (axes,) = panels(figure, 1)
    shown = np.unique(np.column_stack([goodness, shares]).round(3), axis=0)
    axes.plot(*shown.T, "o", color=ACCENT, alpha=0.7, mew=0)
    axes.set(xlabel="Goodness: judgments for each distinct grouping", ylabel="Matched")
    axes.grid(axis="y")
    set_ticks(axes.yaxis, percent)
