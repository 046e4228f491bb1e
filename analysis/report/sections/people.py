"""Each person's style of grouping, agreement with the rest, and fit to the leading model."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.report import ranking
from analysis.report.drawing import ACCENT, Chart, label, panels, set_ticks
from analysis.report.evidence import Evidence
from analysis.report.formats import hundredths, percent, span, thousandths, whole
from analysis.report.result import Column, Findings, ReportTable
from analysis.scores import SCORES

MIN_PEOPLE_TO_PLOT = 5
METHOD = (
    "Means over each person's own judgments. People who saw different patterns differ partly for"
    " that reason. Low agreement may be carelessness or an honest way of seeing: it is no ground"
    " for exclusion by itself."
)


def analyse(evidence: Evidence) -> Findings:
    standings = evidence.lasso
    leader = ranking.leader_of(standings)
    name, table = ranking.marked_name(standings, leader), _by_person(evidence, leader)
    columns = [
        Column("participant", "Person"),
        *[Column("condition", "Condition")] * ("condition" in table),
        Column("judgments", "Judgments", whole),
        Column("groups", "Groups", hundredths),
        Column("strays", "Strays", percent),
        Column("between_ari", "ARI with others", thousandths),
        Column("within_ari", "ARI with self", thousandths),
        *ranking.score_columns(standings.scored.task.scores),
    ]
    text = (
        f"Depending on the person, a judgment has {span(table.groups, hundredths)} groups on"
        f" average, and {name} matches {span(table.exact_match.dropna(), percent)} of judgments."
    )
    chart = Chart("people", "How people differ.", partial(_draw, table, name), 2.4)
    return Findings(
        [text],
        METHOD,
        [chart] * (len(table) >= MIN_PEOPLE_TO_PLOT),
        [
            ReportTable(
                "people", "Person by person", table, columns, f"Scores are for {name}.", True
            )
        ],
    )


def _by_person(evidence: Evidence, leader: int) -> pd.DataFrame:
    scored, dataset = evidence.lasso.scored, evidence.dataset
    grouped = pd.DataFrame(
        np.hstack([evidence.style, evidence.agreement, scored.values[:, leader]]),
        columns=["groups", "strays", "between_ari", "within_ari", *SCORES],
    ).groupby(scored.person)
    table = grouped.mean()
    table.insert(0, "judgments", grouped.size())
    if dataset.conditions:
        table.insert(0, "condition", [dataset.conditions[person] for person in table.index])
    table.insert(0, "participant", [dataset.people[person] for person in table.index])
    return table.assign(model=scored.models[leader]).reset_index(drop=True)


def _draw(table: pd.DataFrame, leader: str, figure: Figure) -> None:
    titles = {
        "groups": "Mean number of groups",
        "between_ari": "Mean ARI with other people",
        "exact_match": f"Matched by {label(leader)}",
    }
    shown = [key for key in titles if table[key].notna().any()]
    axes = panels(figure, len(shown), sharey=True)
    for each, key in zip(axes, shown, strict=True):
        counts, edges = np.histogram(table[key].dropna().round(6), "sturges")
        each.bar(edges[:-1], counts, np.diff(edges), align="edge", color=ACCENT, alpha=0.75, ec="w")
        each.set_xlabel(titles[key])
        set_ticks(each.xaxis, percent if key == "exact_match" else None)
    axes[0].set_ylabel("People")
    set_ticks(axes[0].yaxis, integer=True)
