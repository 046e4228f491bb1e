"""What the sections of tasks other than the lasso share."""

from dataclasses import replace

import numpy as np

from analysis.dataset import Answers
from analysis.report import ranking
from analysis.report.evidence import Evidence
from analysis.report.formats import thousandths
from analysis.report.result import Findings
from analysis.report.sections import comparisons
from analysis.standings import Standings
from analysis.tasks import Task


def first_answers(answers: Answers) -> np.ndarray:
    """One answer for each person, since raters must be independent."""
    return answers.values[np.unique(answers.person, return_index=True)[1]]


def agreement_text(alpha: float, scale: str) -> str:
    if np.isnan(alpha):
        return "Agreement is unknown: it needs two people on a pattern, and answers that vary."
    return f"Krippendorff's α between people is {thousandths(alpha)} ({scale} scale)."


def with_ranking(own: Findings, evidence: Evidence, standings: Standings, slug: str) -> Findings:
    """A task's own findings, followed by the ranking of the models that predict it."""
    if standings.leader is None:
        return replace(own, text=[*own.text, "No model has a prediction for these answers."])
    text, tables = [], ranking.ranking_tables(standings, slug)
    if ranking.can_compare(standings):
        text.append(comparisons.verdict(standings, standings.scored.task.scores[0]))
        tables.append(comparisons.leader_table(standings, standings.scored.task.scores[0]))
    return Findings(
        [*own.text, *text, *ranking.caveats(standings)],
        own.method,
        [ranking.ranking_chart(standings, slug), *own.figures],
        [*tables, *own.tables],
        {**own.files, **ranking.breakdown_files(standings, evidence.dataset, slug)},
    )


def plain_ranking(task: Task, evidence: Evidence) -> Findings:
    """For a task that brings no section of its own."""
    method = " ".join(f"{score.title}: {score.description}" for score in task.scores)
    return with_ranking(Findings([], method), evidence, evidence.tasks[task], f"{task.name}_scores")
