"""How far people agree with each other, and with themselves."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.pictures.canvas import PALETTE
from analysis.report.drawing import ACCENT, Chart, panels, set_ticks
from analysis.report.evidence import Evidence
from analysis.report.formats import change, p_phrase, thousandths, whole, with_interval
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.statistics.bootstrap import Difference

KINDS = {"between_ari": "Between people", "within_ari": "Within a person"}
METHOD = (
    "Each judgment's adjusted Rand index is averaged over other people's judgments of the same"
    " pattern, and over the same person's repeats of it. These are then averaged over judgments."
    " For the interval between people, a judgment's departure from its pattern's mean counts"
    " twice, since each person is on both sides of the pairs."
)


def analyse(evidence: Evidence) -> Findings:
    standings, patterns = evidence.lasso, evidence.patterns
    judgments = np.isfinite(evidence.agreement).sum(axis=0)
    if not judgments.any():
        raise TooLittleDataError("No pattern has been judged more than once.")
    influence = evidence.agreement.copy()
    influence[:, 0] += influence[:, 0] - patterns.between_ari.to_numpy()[standings.scored.pattern]
    found = standings.bootstrap.estimate(np.column_stack([influence, np.diff(influence)]))
    np.minimum(found.draws[0], 1, out=found.draws[0])  # doubled departures can pass the maximum
    between, within = (with_interval(found[kind], thousandths) for kind in (0, 1))
    text = [
        f"Two people's groupings of a pattern have a mean ARI of {between}."
        if judgments[0]
        else "No pattern has two people's judgments, so agreement between people is unknown.",
        f"One person's repeated groupings have a mean ARI of {within}."
        if judgments[1]
        else "Nobody saw a pattern twice, so agreement within a person is unknown.",
    ]
    gap = Difference(**vars(found[2]))
    if np.isfinite(p := float(gap.p_value())):
        text.append(f"Within minus between is {with_interval(gap, change)}, {p_phrase(p)}.")
    frame = pd.DataFrame(
        {"agreement": list(KINDS.values()), **found[:2].columns("ari"), "judgments": judgments}
    )
    columns = [
        Column("agreement", "Agreement"),
        Column("ari", "Mean ARI", thousandths),
        Column("judgments", "Judgments", whole),
    ]
    caption = "Mean agreement on each pattern, by its number of dots."
    return Findings(
        [" ".join(text)],
        METHOD,
        [Chart("agreement", caption, partial(_draw, patterns), 2.8)],
        [ReportTable("agreement", "Agreement", frame, columns)],
    )


def _draw(patterns: pd.DataFrame, figure: Figure) -> None:
    (axes,) = panels(figure, 1)
    for (key, name), colour, marker in zip(KINDS.items(), (ACCENT, PALETTE[1]), "oD", strict=True):
        if len(shown := patterns[["dots", key]].dropna().round(2).drop_duplicates()):
            fill = colour if marker == "o" else "none"
            axes.plot(shown.dots, shown[key], marker, mec=colour, mfc=fill, alpha=0.7, label=name)
    axes.update_datalim([(patterns.dots.min(), 0), (patterns.dots.min(), 1)])
    axes.set(xlabel="Dots", ylabel="Mean ARI")
    axes.grid(axis="y")
    set_ticks(axes.xaxis, integer=True)
    figure.legend(loc="outside right center")
