"""Every analysis of a data set, as one `Report` of text, tables and figures."""

import numpy as np
import pandas as pd

from analysis.dataset import Dataset, Predictions
from analysis.leaderboard import TASKS, score_task, tabulate
from analysis.predictions import Progress
from analysis.report import overview
from analysis.report.evidence import Evidence
from analysis.report.result import Report, Section, TooLittleDataError
from analysis.report.sections import Entry, contents
from analysis.standings import Standings

__all__ = ["Report", "Section", "build_report"]


def build_report(
    dataset: Dataset, predictions: Predictions, seed: int = 0, progress: Progress | None = None
) -> Report:
    """The same data, predictions and seed give the same report."""
    entries = contents(dataset)
    scorings = sum(bool(len(task.answers(each))) for task in TASKS for each in dataset.patterns)
    done = iter(range(1, scorings + len(entries) + 1))

    def advance(*_: int) -> None:
        if progress:
            progress(next(done), scorings + len(entries))

    tasks = {
        task: Standings(score_task(task, dataset, predictions, advance), rng)
        for task, rng in zip(TASKS, np.random.default_rng(seed).spawn(len(TASKS)), strict=True)
    }
    evidence, sections = Evidence(dataset, predictions, seed, tasks), []
    for entry in entries:
        sections.append(_section(entry, evidence))
        advance()
    facts, notices = overview.facts(dataset), overview.notices(evidence)
    return Report(dataset.title, seed, facts, notices, _scores(list(tasks.values())), sections)


def _section(entry: Entry, evidence: Evidence) -> Section:
    try:
        return Section(entry.slug, entry.title, entry.part, entry.analyse(evidence))
    except TooLittleDataError as reason:
        return Section(entry.slug, entry.title, entry.part, reason=str(reason))


def _scores(tasks: list[Standings]) -> pd.DataFrame:
    table = tabulate([each.scored for each in tasks])
    for standings in tasks:
        for place, score in enumerate(standings.scored.task.scores):
            if score in table:
                table = table.assign(**standings.estimate[:, place].columns(score))
    return table
