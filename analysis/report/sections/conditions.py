"""Differences between the study's conditions, within each task."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.credit import shown_name
from analysis.report import ranking
from analysis.report.drawing import Chart, draw_estimates, name_rows, panels, set_ticks
from analysis.report.evidence import Evidence
from analysis.report.formats import change, hundredths, p_phrase, p_value, percent, whole
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.report.sections.comparisons import ALPHA
from analysis.standings import Standings
from analysis.statistics.bootstrap import MIN_UNITS, Estimate
from analysis.statistics.significance import holm
from analysis.wording import counted

MAX_COMPARED = 24
METHOD = (
    "Conditions are compared within a task, by the same bootstrap over people and patterns. Holm's"
    " correction covers every pair of conditions and every measure of a task. Where conditions"
    " showed different patterns, a difference may be due to the patterns. Where they showed the"
    " same ones, a difference can be significant although the conditions' intervals overlap."
)


def analyse(evidence: Evidence) -> Findings:
    parts = [_of_task(evidence, standings) for standings in evidence.tasks.values()]
    found = [part for part in parts if part]
    if not found:
        raise TooLittleDataError("No task has answers from two conditions.")
    return Findings(
        [text for part in found for text in part.text],
        METHOD,
        [figure for part in found for figure in part.figures],
        [table for part in found for table in part.tables],
        {slug: build for part in found for slug, build in part.files.items()},
    )


def _of_task(evidence: Evidence, standings: Standings) -> Findings | None:
    scored, task = standings.scored, standings.scored.task.noun
    listing = np.array([name or "(none)" for name in evidence.dataset.conditions], object)
    group, uniques = pd.factorize(listing[scored.person], sort=True)
    everything = uniques.tolist()
    if len(everything) < 2 or standings.leader is None:
        return None
    compared = np.sort(np.argsort(-np.bincount(group), kind="stable")[:MAX_COMPARED])
    names, (columns, values) = uniques[compared].tolist(), _measures(evidence, standings)
    found = Estimate.stack([standings.bootstrap.estimate(values, group == c) for c in compared])
    people = [len(np.unique(scored.person[group == each])) for each in compared]
    frame = pd.DataFrame({"condition": names, "people": people})
    for place, column in enumerate(columns):
        frame = frame.assign(**found[:, place].columns(column.key))
    note = f"Scores are for {shown_name(standings.names[standings.leader])}."
    if len(names) < len(everything):
        note += f" These are the {len(names)} largest of {len(everything):,} conditions."
    heads = [Column("condition", "Condition"), Column("people", "People", whole)]
    differences = _differences(names, columns, found, task)
    caption = f"The {task} by condition, with 95% intervals where the data allow them. {note}"
    draw = partial(_draw, names, columns, found)
    return Findings(
        [_verdict(differences.frame, task)],
        figures=[Chart(f"conditions_{task}", caption, draw, 0.8 + 0.3 * len(names))],
        tables=[
            ReportTable(f"conditions_{task}", f"Means for {task}", frame, heads + columns, note),
            differences,
        ],
        files={
            f"conditions_{task}_scores": partial(
                ranking.breakdown, scored, "condition", everything, group
            )
        },
    )


def _measures(evidence: Evidence, standings: Standings) -> tuple[list[Column], np.ndarray]:
    """What people did, and the leader's first and last scores."""
    scored, task = standings.scored, standings.scored.task
    measures, done = evidence.measures(task)
    scores = list(dict.fromkeys([task.scores[0], task.scores[-1]]))
    own = [Column(m.name, m.title, percent if m.is_share else hundredths) for m in measures]
    values = scored.values[:, ranking.leader_of(standings), [scored.place(s.name) for s in scores]]
    return own + ranking.score_columns(scores), np.hstack([done, values])


def _differences(
    names: list[str], measures: list[Column], found: Estimate, task: str
) -> ReportTable:
    first, second = np.array(list(combinations(range(len(names)), 2))).T
    difference = found[first] - found[second]
    frame = pd.DataFrame(
        [
            (names[a], names[b], each.heading)
            for a, b in zip(first, second, strict=True)
            for each in measures
        ],
        columns=["condition", "other", "measure"],
    ).assign(
        **{key: each.ravel() for key, each in difference.columns("difference").items()},
        p=difference.p_value().ravel(),
    )
    frame["p_holm"] = holm(frame.p.to_numpy())
    columns = [
        Column("condition", "Condition"),
        Column("other", "Minus"),
        Column("measure", "Measure"),
        Column("difference", "Difference", change),
        Column("p", "p", p_value),
        Column("p_holm", "Corrected p", p_value),
    ]
    note = "Differences of shares are fractions."
    return ReportTable(
        f"conditions_{task}_tests", f"Differences in {task}", frame, columns, note, True
    )


def _verdict(tests: pd.DataFrame, task: str) -> str:
    if tests.difference_low.isna().all():
        return (
            f"For {task}, there are too few data to test: each condition needs {MIN_UNITS} people"
            f" and {MIN_UNITS} patterns."
        )
    found = [
        f"{row['measure']}: {'higher' if row['difference'] > 0 else 'lower'} in"
        f" “{row['condition']}” than in “{row['other']}” ({p_phrase(row['p_holm'])})."
        for row in tests[tests.p_holm < ALPHA].sort_values("p").to_dict("records")
    ]
    if not found:
        return f"For {task}, no difference between conditions is significant after correction."
    return f"For {task}, {counted(len(found), 'difference')} survived correction. " + " ".join(
        found[:4]
    )


def _draw(names: list[str], measures: list[Column], found: Estimate, figure: Figure) -> None:
    axes = panels(figure, len(measures))
    for place, (each, measure) in enumerate(zip(axes, measures, strict=True)):
        draw_estimates(each, found[:, place])
        each.set_title(measure.heading)
        set_ticks(each.xaxis, measure.format)
    name_rows(axes, names)
