"""The live scores: the selected people's tallies, and the panel as a job last found it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from analysis.panel import PANEL
from analysis.scoreboard import Scoreboard
from analysis.tasks import tasks
from webapp.results.predictions import basis_of
from webapp.results.reports import panel_job
from webapp.results.selection import Selection
from webapp.results.skips import skipped_models
from webapp.results.tallies import unpack_sums
from webapp.storage import db
from webapp.storage.models import Participant, Study, Tally


@dataclass(frozen=True)
class LiveScores:
    """A board for each task that has answers, and a notice for each model that was `skipped`."""

    boards: list[Scoreboard]
    skipped: list[str]
    panel_as_of: float | None


def live_scores(study: Study, selection: Selection) -> LiveScores:
    basis, stored = basis_of(study), defaultdict(list)
    tallies = select(Participant.task, Tally.sums).join(Tally).where(Tally.basis == basis.key)
    for name, sums in db.session.connection().execute(tallies.where(selection.counted(study))):
        stored[name].append(sums)
    job = panel_job(study, selection) if stored else None
    panels, boards = (job and job.result) or {}, []
    for task in tasks():
        totals = unpack_sums(stored[task.name], task, basis).sum(axis=0)
        if totals[:, -1].any():
            totals = np.vstack([totals, panels.get(task.name, 0 * totals[0])])
            judgments = totals[:, -1].astype(np.intp)
            boards.append(Scoreboard(task, [*basis.models, PANEL], totals[:, :-1], judgments))
    return LiveScores(boards, skipped_models(study, boards), job.result_at if job else None)
