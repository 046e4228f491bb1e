"""The replies to the questions on each trial, and how choices follow a numeric factor."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.files.numbers import is_number
from analysis.observations import SECONDS, Observations
from analysis.pictures.canvas import PALETTE
from analysis.report.drawing import Chart, label, panels, set_ticks
from analysis.report.evidence import Evidence
from analysis.report.formats import hundredths, p_value, percent, thousandths, whole, with_interval
from analysis.report.result import Column, Findings, ReportTable
from analysis.statistics.bootstrap import Bootstrap
from analysis.wording import counted

MOST_FIGURES = 3
METHOD = (
    "Means have bootstrap intervals over people and patterns. An error is the reply less the right"
    " answer, as a share of that answer. Each choice is set against the commonest one, by logistic"
    " regression on a factor's value among the trials with either. The slope is that of the natural"
    " log odds, averaged over people, and its interval treats people and patterns as random."
)
SLOPE_COLUMNS = [
    *(Column(name, name.capitalize()) for name in ("question", "factor", "choice", "against")),
    Column("trials", "Trials", whole),
    Column("intercept", "Intercept", hundredths),
    Column("slope", "Slope", hundredths),
    Column("p", "Uncorrected p", p_value),
]


def analyse(evidence: Evidence) -> Findings:
    text, slopes = [], []
    figures: list[Chart] = []
    for each in (each for each in evidence.observations if each.task is None):
        text.append(_summary(each, np.random.default_rng(evidence.seed)))
        for factor, levels in each.design.factors.items() if each.choices else ():
            if all(map(is_number, levels.categories)) and (found := list(_slopes(each, factor))):
                slopes += found
                text.append(_stated(max(found, key=lambda row: row["trials"])))
                caption = (
                    f"{each.title}: shares of each choice by {factor}, and their log odds against"
                    f" {found[0]['against']}."
                )
                figures.append(
                    Chart(
                        f"choices_{len(figures) + 1}",
                        caption,
                        partial(_draw, each, factor, found),
                        3,
                    )
                )
    tables = (
        [
            ReportTable(
                "choice_slopes", "Slopes of the log odds", pd.DataFrame(slopes), SLOPE_COLUMNS
            )
        ]
        if slopes
        else []
    )
    return Findings(text, METHOD, figures[:MOST_FIGURES], tables)


def _summary(observed: Observations, rng: np.random.Generator) -> str:
    rows, means = observed.rows, []
    bootstrap = Bootstrap(rows.person.to_numpy(), rows.pattern.to_numpy(), rng)
    for measure, values in observed.measures.items():
        form = percent if measure.is_share else hundredths if measure is SECONDS else thousandths
        means.append(f"{measure.title}: {with_interval(bootstrap.estimate(values), form)}.")
    people = counted(rows.person.nunique(), "person", "people")
    replies = counted(len(rows), "reply", "replies")
    return f"{observed.title} has {replies} from {people}. {' '.join(means)}"


def _chosen(observed: Observations) -> dict[str, np.ndarray]:
    """The measures begin with one for each choice."""
    return dict(zip(observed.choices, observed.measures.values(), strict=False))


def _slopes(observed: Observations, factor: str) -> Iterator[dict[str, Any]]:
    chosen = _chosen(observed)
    usual = max(chosen, key=lambda name: chosen[name].sum())
    for choice in (name for name in chosen if name != usual):
        rows = (chosen[choice] + chosen[usual]) > 0
        design = observed.design.of(rows)
        if factor in design.factors and (
            found := design.log_odds_slope(factor, chosen[choice][rows])
        ):
            intercept, slope, test = found
            yield {
                "question": observed.name,
                "factor": factor,
                "choice": choice,
                "against": usual,
                "trials": int(rows.sum()),
                "intercept": intercept,
                "slope": slope.value[0],
                "slope_low": slope.low[0],
                "slope_high": slope.high[0],
                "p": test.p[0],
            }


def _stated(row: dict[str, Any]) -> str:
    interval = f"95% CI {hundredths(row['slope_low'])} to {hundredths(row['slope_high'])}"
    return (
        f"The log odds of {row['choice']} against {row['against']} change by"
        f" {hundredths(row['slope'])} ({interval}) with each unit of {row['factor']}."
    )


def _draw(
    observed: Observations, factor: str, slopes: list[dict[str, Any]], figure: Figure
) -> None:
    levels, (shares, odds) = observed.design.factors[factor], panels(figure, 2)
    x = levels.categories.to_numpy(float)
    counts = {name: np.bincount(levels.codes, values) for name, values in _chosen(observed).items()}
    lines = {row["choice"]: row for row in slopes}
    for number, (name, own) in enumerate(counts.items()):
        colour = PALETTE[number % len(PALETTE)]
        shares.plot(x, own / np.bincount(levels.codes), "o-", color=colour, lw=1.2, clip_on=False)
        if line := lines.get(name):
            seen = own * counts[line["against"]] > 0
            odds.plot(x[seen], np.log(own[seen] / counts[line["against"]][seen]), "o", color=colour)
            odds.plot(x, line["intercept"] + line["slope"] * x, color=colour, lw=1)
    shares.set(title="Share of choices", xlabel=label(factor), ylim=(0, 1))
    odds.set(title="Log odds", xlabel=label(factor))
    set_ticks(shares.yaxis, percent)
    figure.legend(shares.lines, map(label, counts), loc="outside right upper")
