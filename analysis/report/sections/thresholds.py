"""Whether one threshold would do: for everyone, for a pattern, or for a person."""

from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.dataset import Pattern
from analysis.pairs import Floats, unique_rows
from analysis.pictures.canvas import MUTED
from analysis.report.drawing import ACCENT, Chart, panels
from analysis.report.evidence import Evidence, require
from analysis.report.formats import hundredths, p_phrase, p_value, percent, thousandths, whole
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.statistics.anova import one_way_anova
from analysis.wording import counted
from grouping import Prediction

ORIGINAL = "code"
MIN_ERROR_DF = 10
MAX_PEOPLE_DRAWN = 200
ANOVA_COLUMNS = [
    Column("ranks", "Ranks"),
    Column("df", "df", whole),
    Column("error_df", "Error df", whole),
    Column("f", "F", hundredths),
    Column("p", "p", p_value),
    Column("eta_squared", "η²", thousandths),
    Column("omega_squared", "ω²", thousandths),
]
PEOPLE_METHOD = (
    "A one-way ANOVA by person on the judgments that the best variant matches. A match is a range"
    " of thresholds, so it is given as the level's rank among the pattern's levels, from 0 (the"
    " highest threshold) to 1 (the lowest). The first row is the paper's analysis. People match on"
    " different patterns, and may repeat an answer, so the second row takes each person's mean"
    " rank on a pattern and enters patterns first; its effect sizes are partial. ω² is η² without"
    " its upward bias."
)


def _matched_levels(pattern: Pattern, prediction: Prediction, matched: np.ndarray) -> np.ndarray:
    """The level of each judgment that is known to be `matched`."""
    distinct, given, _ = unique_rows(pattern.groupings.values[matched])
    return np.array([prediction.index_of(labels) for labels in distinct], np.intp)[given]


def _matches(evidence: Evidence, model: str) -> pd.DataFrame:
    """A row for each judgment that a model matches."""
    scored = evidence.lasso.scored
    place = scored.models.index(model)
    matched = scored.values[:, place, scored.place("exact_match")] == 1
    levels, counts = [np.zeros(0, np.intp)], np.zeros(len(scored.patterns))
    for index, rows in enumerate(np.split(matched, np.cumsum(scored.sizes))[:-1]):
        if rows.any():
            prediction = evidence.prediction(scored.patterns[index], model)
            levels.append(_matched_levels(scored.patterns[index], prediction, rows))
            counts[index] = prediction.candidate_count
    pattern = scored.pattern[matched]
    return pd.DataFrame(
        {
            "person": scored.person[matched],
            "pattern": pattern,
            "level": np.concatenate(levels),
            "levels": counts[pattern],
            "guessed": scored.values[matched, place, scored.place("single_ari")] == 1,
        }
    )


def one_threshold(evidence: Evidence) -> Findings:
    scored = evidence.lasso.scored
    judgments = int(dict(zip(scored.models, scored.judgments, strict=True)).get(ORIGINAL, 0))
    require(judgments, 1, "judgment of a pattern that CODE ran on")
    found = _matches(evidence, ORIGINAL)
    best = found.groupby(["pattern", "level"]).size().groupby("pattern").max().sum()
    frame = pd.DataFrame(
        {
            "threshold": ["Fixed at 1", "The best one for each pattern", "Any"],
            "matches": [found.guessed.sum(), best, len(found)],
        }
    ).assign(judgments=judgments, share=lambda each: each.matches / judgments)
    fixed, tuned, free = map(percent, frame.share)
    text = (
        f"With its threshold fixed at 1, the original CODE matches {fixed} of"
        f" {counted(judgments, 'judgment')}. The best single threshold for each pattern matches"
        f" {tuned}, and any threshold {free}."
    )
    method = "The best threshold is chosen on the judgments that it is scored on: an upper bound."
    columns = [
        Column("threshold", "Threshold"),
        Column("matches", "Matches", whole),
        Column("share", "Share", percent),
    ]
    return Findings(
        [text], method, tables=[ReportTable("one_threshold", "Matches", frame, columns)]
    )


def by_person(evidence: Evidence) -> Findings:
    best = evidence.variants.best
    found = _matches(evidence, best).query("levels > 1")
    found = found.assign(rank=found.level / (found.levels - 1))
    people = found.person.nunique()
    require(people, 2, "person whom the best variant matches", "people whom a variant matches")
    require(len(found), people + MIN_ERROR_DF, "matched judgment")
    plain = one_way_anova(found["rank"].to_numpy(), found.person.to_numpy())
    if plain is None:
        raise TooLittleDataError("No person's matched thresholds vary, so there is no test.")
    rows = [{"ranks": "As matched", **asdict(plain)}]
    once = found.groupby(["pattern", "person"], as_index=False).agg(rank=("rank", "mean"))
    if adjusted := one_way_anova(once["rank"].to_numpy(), once.person, once.pattern):
        rows.append({"ranks": "Adjusted for pattern", **asdict(adjusted)})
    text = (
        f"Under {best}, differences between people account for {percent(plain.eta_squared)} of the"
        f" variance in {len(found):,} matched thresholds (ω² = {thousandths(plain.omega_squared)}),"
        f" F({plain.df}, {plain.error_df}) = {hundredths(plain.f)}, {p_phrase(plain.p)}."
        " The rest is variation within a person, which one threshold for each person cannot follow."
    )
    ranks = found.groupby("person")["rank"]
    spread = np.column_stack([ranks.mean(), ranks.quantile(0.25), ranks.quantile(0.75)])
    caption = "Each person's mean matched level, with the middle half of their matches."
    if people > MAX_PEOPLE_DRAWN:
        caption += f" {MAX_PEOPLE_DRAWN} people are shown, evenly spaced in this order."
    return Findings(
        [text],
        PEOPLE_METHOD,
        [Chart("thresholds", caption, partial(_draw, spread), 2.6)],
        [ReportTable("thresholds_by_person", "ANOVA by person", pd.DataFrame(rows), ANOVA_COLUMNS)],
    )


def _draw(spread: Floats, figure: Figure) -> None:
    (axes,), count = panels(figure, 1), min(len(spread), MAX_PEOPLE_DRAWN)
    chosen = np.argsort(spread[:, 0])[np.linspace(0, len(spread) - 1, count).round().astype(int)]
    means, low, high = spread[chosen].T
    axes.vlines(np.arange(count), low, high, MUTED, lw=1)
    axes.plot(means, "o", color=ACCENT, ms=4 if count < 100 else 2.5)
    axes.set(xticks=[], xlabel="People, in order of their mean", ylim=(-0.04, 1.04))
    axes.set_yticks([0, 0.5, 1], ["0: all strays", "0.5", "1: one group"])
    axes.set_ylabel("Rank of the matched level")
    axes.grid(axis="y")
