"""Whether the leading model's advantage would hold for other people and patterns."""

import pandas as pd

from analysis.panel import PANEL
from analysis.report import ranking
from analysis.report.evidence import Evidence
from analysis.report.formats import (
    SCORE_TITLES,
    counted,
    difference_format,
    listed,
    p_phrase,
    p_value,
    whole,
)
from analysis.report.result import Column, Findings, Table, TooLittleDataError
from analysis.standings import LOWER_IS_BETTER, Standings
from analysis.statistics.bootstrap import MIN_UNITS

ALPHA = 0.05
METHOD = (
    "Each difference is taken on the judgments that both models were scored on, and tested with"
    " its bootstrap standard error. The leader was picked from these data, so Holm's correction"
    " covers every pair of models on a score, not only the pairs shown; models with equal scores"
    " on every pattern count once. The intervals are not corrected. A difference that is not"
    " significant is no evidence that two models are equal."
)


def analyse(evidence: Evidence) -> Findings:
    standings = evidence.lasso
    ranking.leader_of(standings)
    if not can_compare(standings):
        raise TooLittleDataError(
            f"This needs two models, {MIN_UNITS} people and {MIN_UNITS} patterns."
        )
    text = [verdict(standings, place) for place in range(len(standings.scored.task.scores))]
    return Findings(text, METHOD, tables=[leader_table(standings, "leader_comparisons")])


def can_compare(standings: Standings) -> bool:
    contenders = [*standings.ranked(), *standings.with_panel]
    return bool((standings.estimate.units[contenders, 0] >= MIN_UNITS).sum() > 1)


def verdict(standings: Standings, place: int) -> str:
    score, leader = standings.scored.task.scores[place], standings.ranked(place)[0]
    table = standings.against(leader, score)
    if score in LOWER_IS_BETTER:
        table = table.assign(difference=-table.difference)
    models = table.drop(PANEL, errors="ignore")
    unbeaten = models[~((models.p_holm < ALPHA) & (models.difference > 0))]
    text = f"{SCORE_TITLES[score]}: {standings.names[leader]}"
    if models.empty:
        text += " is the only model."
    elif unbeaten.empty:
        text += " is significantly ahead of every other model."
    else:
        rivals = listed(unbeaten.sort_values("difference").index.tolist(), 4)
        text += (
            f" is significantly ahead of {len(models) - len(unbeaten) or 'none'} of the"
            f" {counted(len(models), 'other model')}"
        ) + (f", but not of {rivals}." if len(unbeaten) < len(models) else ".")
    if PANEL in table.index and pd.notna(p := table.p_holm[PANEL]):
        side = "is ahead of" if table.difference[PANEL] > 0 else "falls short of"
        text += f" It {side if p < ALPHA else 'does not differ significantly from'} the panel"
        text += f" (corrected {p_phrase(p)})."
    return text


def leader_table(standings: Standings, slug: str) -> Table:
    leader = ranking.leader_of(standings)
    others = [standings.names[m] for m in [*standings.with_panel, *standings.featured[1:]]]
    frame, columns = pd.DataFrame({"other": others}), [Column("other", "Against")]
    for score in standings.scored.task.scores:
        found = standings.against(leader, score).loc[others]
        for end in ("", "_low", "_high"):
            frame[score + end] = found["difference" + end].to_numpy()
        frame[f"{score}_p_holm"] = found.p_holm.to_numpy()
        heading = SCORE_TITLES[score] + ", points" * score.endswith("_match")
        columns += [
            Column(score, heading, difference_format(score)),
            Column(f"{score}_p_holm", "p", p_value),
        ]
    frame["judgments"] = found.judgments.to_numpy()
    if frame.judgments.nunique() > 1:
        columns.append(Column("judgments", "Judgments", whole))
    note = "Brackets hold 95% intervals, and p values have Holm's correction."
    return Table(slug, f"{standings.names[leader]} minus each other model", frame, columns, note)
