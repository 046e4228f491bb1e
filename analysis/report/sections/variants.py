"""The paper's tables of the 48 CODE variants: levels, chance, matches and the signed ranks."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis.pairs import Floats, Indices
from analysis.pictures.canvas import INK
from analysis.report.drawing import ACCENT, Chart, panels
from analysis.report.evidence import Evidence, require
from analysis.report.formats import (
    Format,
    hundredths,
    p_value,
    percent,
    points,
    span,
    tenths,
    whole,
)
from analysis.report.result import Column, Findings, ReportTable
from analysis.statistics.significance import chance_p, holm, signed_ranks
from analysis.wording import counted
from grouping.code.variants import FACTORS, ORIGINAL, VARIANTS

DOWN, ACROSS = ("peaks", "intersection", "coefficient"), ("neighbour", "distribution")
CHANCE_ALPHA, ORIGINAL_ALPHA = 0.0001, 0.001
MIN_PEOPLE_FOR_CHANCE = 2
# With fewer, hardly any outcome could reach ORIGINAL_ALPHA.
MIN_PATTERNS_FOR_RANKS = 14
ORIGINAL_PLACE = list(VARIANTS).index(ORIGINAL.name)


def as_grid(values: ArrayLike) -> np.ndarray:
    """A value for each variant, in the paper's layout of 12 rows and 4 columns."""
    cube = np.reshape(values, [len(each) for each in FACTORS.values()])
    laid_out = cube.transpose([list(FACTORS).index(factor) for factor in DOWN + ACROSS])
    return laid_out.reshape(len(_levels(DOWN)), -1)


def _levels(factors: tuple[str, ...]) -> list[tuple[str, ...]]:
    return list(product(*(FACTORS[factor] for factor in factors)))


def grid_table(slug: str, title: str, values: ArrayLike, form: Format) -> ReportTable:
    keys = ["_".join(each) for each in _levels(ACROSS)]
    frame = pd.DataFrame(_levels(DOWN), columns=list(DOWN))
    frame[keys] = as_grid(values)
    columns = [Column(factor, factor.capitalize()) for factor in DOWN]
    columns += [Column(key, key.replace("_", ", "), form) for key in keys]
    return ReportTable(slug, title, frame, columns, folded=True)


def _level_counts(evidence: Evidence) -> Indices:
    """(patterns, 48)."""
    patterns = evidence.variants.patterns
    return np.array(
        [[evidence.prediction(p, v).candidate_count for v in VARIANTS] for p in patterns]
    )


def levels(evidence: Evidence) -> Findings:
    found, totals = evidence.variants, _level_counts(evidence).sum(axis=0)
    text = (
        f"Over {counted(len(found.patterns), 'pattern')}, a variant yields {span(totals)}"
        f" groupings, of at most {sum(len(each.points) for each in found.patterns):,}."
    )
    method = (
        "Table 3 of the paper. Lowering the threshold gives at most one grouping for each dot, and"
        " fewer where two merges happen at one height."
    )
    table = grid_table("levels", "Groupings yielded", totals, whole)
    return Findings([text, found.caveat], method, tables=[table])


def against_chance(evidence: Evidence) -> Findings:
    found, scored = evidence.variants, evidence.lasso.scored
    people = evidence.patterns.people.to_numpy()[found.places]
    require(people.max(), MIN_PEOPLE_FOR_CHANCE, "judge of one pattern", "judges of one pattern")
    starts, passed = np.cumsum(scored.sizes) - scored.sizes, np.zeros(len(VARIANTS), int)
    for start, pattern, counts in zip(
        starts[found.places], found.patterns, _level_counts(evidence), strict=True
    ):
        firsts = start + np.unique(pattern.groupings.person, return_index=True)[1]
        matched = scored.values[firsts, :, scored.place("exact_match")].sum(axis=0)[found.models]
        passed += chance_p(matched, len(firsts), counts, len(pattern.points)) < CHANCE_ALPHA
    text = (
        f"A variant beats chance on {span(passed)} of {counted(len(people), 'pattern')}"
        f" (mean {tenths(passed.mean())}), at α = .0001."
    )
    method = (
        "Table 4 of the paper. For each pattern and variant, a one-sided binomial test of the"
        " matches, with the variant's levels divided by all possible groupings (the Bell number) as"
        " the chance of one. Only each person's first judgment counts, since repeats are not"
        " independent. This is a weak standard: on a large pattern, one match is enough."
    )
    table = grid_table("chance", "Patterns on which the variant beats chance", passed, whole)
    return Findings([text, found.caveat], method, tables=[table])


def matches(evidence: Evidence) -> Findings:
    found = evidence.variants
    totals, judgments = found.matches.sum(axis=0), found.judgments.sum()
    shares = totals / judgments
    text = f"Of {counted(judgments, 'judgment')}, the variants match {span(shares, percent)}."
    if np.ptp(totals):
        tied = int((totals == totals.max()).sum()) - 1
        text += f" The best is {found.best}, with {whole(totals.max())}"
        text += f" (tied with {counted(tied, 'other')})" * bool(tied)
        text += f". The original matches {whole(totals[ORIGINAL_PLACE])}"
        text += f" ({percent(shares[ORIGINAL_PLACE])})."
    method = (
        "Table 5 of the paper. Only 26 variants differ: with the same neighbour distance for all"
        " dots, peaks do not matter; the 12 max-same variants are all single linkage; and the six"
        " rescaled-max-unique variants are one. The best of many is flattered by being picked."
    )
    caption = "The share of judgments that equal one of each variant's levels."
    return Findings(
        [text, found.caveat],
        method,
        [Chart("matches", caption, partial(_draw_matches, shares), 3.7)],
        [grid_table("matches", f"Judgments matched, of {judgments:,}", totals, whole)],
    )


def _draw_matches(shares: Floats, figure: Figure) -> None:
    (axes,), grid = panels(figure, 1), as_grid(shares)
    shades = LinearSegmentedColormap.from_list("accent", ["#ffffff", ACCENT])
    depth = (grid - grid.min()) / (np.ptp(grid) or 1)
    axes.pcolormesh(0.04 + 0.56 * depth, cmap=shades, vmin=0, vmax=1, ec="white", lw=1.5)
    for (row, column), place in np.ndenumerate(as_grid(np.arange(len(shares)))):
        text = percent(shares[place]) + " (original)" * int(place == ORIGINAL_PLACE)
        weight = "bold" if shares[place] == shares.max() > shares.min() else "normal"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=INK, weight=weight)
    for axis, factors in ((axes.xaxis, ACROSS), (axes.yaxis, DOWN)):
        names = [", ".join(each) for each in _levels(factors)]
        axis.set_ticks(np.arange(len(names)) + 0.5, names)
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_frame_on(False)


def against_original(evidence: Evidence) -> Findings:
    found = evidence.variants
    require(len(found.patterns), MIN_PATTERNS_FOR_RANKS, "pattern")
    gains = found.shares - found.shares[:, [ORIGINAL_PLACE]]
    distinct, kind = np.unique(gains.T, axis=0, return_inverse=True)
    tests = pd.DataFrame(map(signed_ranks, distinct), columns=["w", "p", "rank_biserial"])
    table = tests.assign(p_holm=holm(tests.p.to_numpy())).iloc[kind].reset_index(drop=True)
    table.insert(0, "model", list(VARIANTS))
    table.insert(1, "difference", gains.mean(axis=0))
    table = table.drop(ORIGINAL_PLACE).sort_values("difference", ascending=False, kind="stable")
    signs = table.rank_biserial[table.p < ORIGINAL_ALPHA]
    text = (
        f"Of the other {len(table)} variants, {(signs > 0).sum() or 'none'} matched significantly"
        f" more judgments than the original at α = .001, and {(signs < 0).sum() or 'none'} fewer."
    )
    method = (
        "Two-sided Wilcoxon signed-rank tests over patterns, on the share of judgments matched, at"
        " the paper's α. Patterns with no difference are dropped. Holm's correction over the"
        " distinct variants is given beside it. The test takes the people as fixed."
    )
    columns = [
        Column("model", "Variant"),
        Column("difference", "Difference, points", points),
        Column("w", "W", tenths),
        Column("rank_biserial", "Rank-biserial r", hundredths),
        Column("p", "p", p_value),
        Column("p_holm", "Corrected p", p_value),
    ]
    shown = ReportTable(
        "against_original", "Each variant minus the original", table, columns, folded=True
    )
    return Findings([text, found.caveat], method, tables=[shown])
