"""Whether the leading model's advantage would hold for other people and patterns."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.credit import shown_name
from analysis.panel import PANEL
from analysis.pictures.canvas import INK
from analysis.report import ranking
from analysis.report.drawing import (
    ACCENT,
    Chart,
    draw_estimates,
    label,
    name_rows,
    panels,
    set_ticks,
)
from analysis.report.evidence import Evidence
from analysis.report.formats import difference_format, p_phrase, p_value, whole
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.standings import Standings
from analysis.statistics.bootstrap import MIN_UNITS, Estimate
from analysis.tasks import Score
from analysis.wording import counted, listed

ALPHA = 0.05
METHOD = (
    "Each difference is taken on the judgments that both models were scored on, and tested with"
    " its bootstrap standard error. The leader was picked from these data, so Holm's correction"
    " covers every pair of the models that were run, on each score. Tests against the panel are"
    " a family of their own, and models with equal scores on every pattern count once. Intervals"
    " are not corrected, so one can exclude zero where the corrected test is not significant. A"
    " difference that is not significant is no evidence that two models are equal."
)


def analyse(evidence: Evidence) -> Findings:
    standings = evidence.lasso
    ranking.leader_of(standings)
    scores = standings.scored.task.scores
    if not ranking.can_compare(standings):
        raise TooLittleDataError(
            f"This needs two models, {MIN_UNITS} people and {MIN_UNITS} patterns."
        )
    caption = (
        "How far each score's leader is ahead of the others, with 95% intervals. A filled dot is"
        " significant after correction."
    )
    height = 1 + 0.25 * len(_rivals(standings, -1))
    return Findings(
        [*(verdict(standings, score) for score in scores), *ranking.caveats(standings)],
        METHOD,
        [Chart("comparisons", caption, partial(_draw, standings), height)],
        [leader_table(standings, score) for score in scores],
    )


def verdict(standings: Standings, score: Score) -> str:
    leader = standings.ranked(score.name)[0]
    table = standings.against(leader, score.name)
    if score.lower_is_better:
        table = table.assign(difference=-table.difference)
    models = table.drop(PANEL, errors="ignore")
    unbeaten = models[~((models.p_holm < ALPHA) & (models.difference > 0))]
    text = f"{score.title}: {ranking.marked_name(standings, leader)}"
    if models.empty:
        text += " is the only model with predictions."
    elif unbeaten.empty:
        text += " is significantly ahead of every other model."
    elif len(unbeaten) == len(models):
        text += " leads, but not significantly over any other model."
    else:
        rivals = listed([shown_name(name) for name in unbeaten.sort_values("difference").index], 4)
        text += (
            f" is significantly ahead of {len(models) - len(unbeaten)} of the"
            f" {counted(len(models), 'other model')}, but not of {rivals}."
        )
    if PANEL in table.index and pd.notna(p := table.p_holm[PANEL]):
        side = "is ahead of" if table.difference[PANEL] > 0 else "falls short of"
        text += f" It {side if p < ALPHA else 'does not differ significantly from'} the panel"
        text += f" ({p_phrase(table.p[PANEL])}; corrected, {p_phrase(p)})."
    return text


def _rivals(standings: Standings, leader: int) -> list[int]:
    return [model for model in [*standings.with_panel, *standings.featured] if model != leader]


def leader_table(standings: Standings, score: Score) -> ReportTable:
    leader = standings.ranked(score.name)[0]
    others = [standings.names[model] for model in _rivals(standings, leader)]
    unit = ", points" * score.is_share
    columns = [
        ranking.name_column(standings, "other", "Against"),
        Column("difference", f"Difference{unit}", difference_format(score)),
        Column("p", "p", p_value),
        Column("p_holm", "Corrected p", p_value),
        Column("judgments", "Judgments", whole),
    ]
    title = f"{score.title}: {ranking.marked_name(standings, leader)} minus the others"
    frame = standings.against(leader, score.name).loc[others].reset_index()
    return ReportTable(f"leader_{score.name}", title, frame, columns, folded=True)


def _draw(standings: Standings, figure: Figure) -> None:
    scores, models = standings.scored.task.scores, _rivals(standings, -1)
    names, axes = [standings.names[model] for model in models], panels(figure, len(scores))
    colours = [INK if model == standings.panel else ACCENT for model in models]
    for each, score in zip(axes, scores, strict=True):
        leader = standings.ranked(score.name)[0]
        gaps = [
            standings.difference(np.array([leader]), np.array([m]), score.name)[0] for m in models
        ]
        significant = standings.against(leader, score.name).p_holm.reindex(names) < ALPHA
        fills = np.where(significant, colours, "white").tolist()
        draw_estimates(each, Estimate.stack(gaps), colours, fills)
        each.axvline(0, color=INK, linewidth=0.7)
        name = label(shown_name(standings.names[leader]), 30)
        each.set_title(f"{score.title}{', points' * score.is_share}: lead of\n{name}")
        set_ticks(each.xaxis, difference_format(score))
    name_rows(axes, [ranking.marked_name(standings, model) for model in models])
