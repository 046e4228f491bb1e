"""Every analysis of a data set, as one `Report` of text, tables and figures."""

from itertools import count

import numpy as np
import pandas as pd

from analysis.dataset import Dataset, Predictions
from analysis.leaderboard import score_task, tabulate
from analysis.predictions import Progress
from analysis.report import overview
from analysis.report.evidence import Entry, Evidence
from analysis.report.result import Report, Section, TooLittleDataError
from analysis.report.sections import contents
from analysis.standings import Standings
from analysis.statistics.threads import one_thread
from analysis.tasks import tasks

__all__ = ["Report", "Section", "build_report"]

# The sections are known only after the scoring, so they share a fixed part of the progress.
SECTION_STEPS = 30


def build_report(
    dataset: Dataset, predictions: Predictions, seed: int = 0, progress: Progress | None = None
) -> Report:
    """The same data, predictions and seed give the same report."""
    scorings = sum(len(each.answers) for each in dataset.patterns)
    done = count(1)

    def scored(*_: int) -> None:
        if progress:
            progress(next(done), scorings + SECTION_STEPS)

    by_task = {
        task: Standings(score_task(task, dataset, predictions, scored), rng)
        for task, rng in zip(tasks(), np.random.default_rng(seed).spawn(len(tasks())), strict=True)
    }
    evidence, sections = Evidence(dataset, predictions, seed, by_task), []
    entries = contents(evidence)
    for entry in entries:
        sections.append(_section(entry, evidence))
        if progress:
            progress(
                scorings + SECTION_STEPS * len(sections) // len(entries), scorings + SECTION_STEPS
            )
    facts, notices = overview.facts(evidence), overview.notices(evidence)
    return Report(dataset.title, seed, facts, notices, _scores(list(by_task.values())), sections)


def _section(entry: Entry, evidence: Evidence) -> Section:
    try:
        with one_thread():
            return Section(entry.slug, entry.title, entry.part, entry.analyse(evidence))
    except TooLittleDataError as reason:
        return Section(entry.slug, entry.title, entry.part, reason=str(reason))


def _scores(by_task: list[Standings]) -> pd.DataFrame:
    table = tabulate([each.scored.board for each in by_task])
    for standings in by_task:
        for score in standings.scored.task.score_names:
            if score in table:
                table = table.assign(**standings.of(list(table.index), score).columns(score))
    return table
