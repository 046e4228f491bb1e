"""The live scores: the selected people's tallies, and the panel as a job last found it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from analysis.panel import PANEL
from analysis.scoreboard import Scoreboard
from analysis.skips import blind_notices
from analysis.tasks import tasks
from webapp.results.predictions import basis_of
from webapp.results.reports import panel_job
from webapp.results.selection import Selection
from webapp.results.skips import skipped_models
from webapp.results.tallies import unpack_sums
from webapp.storage import db
from webapp.storage.models import Participant, Study, Tally
from webapp.studies.designs import design_of


@dataclass(frozen=True)
class LiveScores:
    """A board for each task that has answers, and notices of what models `skipped`."""

    boards: list[Scoreboard]
    skipped: list[str]
    panel_as_of: float | None
    panel_is_current: bool


def live_scores(study: Study, selection: Selection) -> LiveScores:
    basis, stored = basis_of(study), defaultdict(list)
    tallies = select(Tally.tasks, Tally.sums).join(Participant).where(Tally.basis == basis.key)
    for name, sums in db.session.connection().execute(tallies.where(selection.counted(study))):
        stored[name].append(sums)
    job = panel_job(study, selection) if stored else None
    panels, boards = (job and job.result) or {}, []
    parts = [unpack_sums(sums, done, basis) for done, sums in stored.items()]
    for task in tasks():
        totals = np.sum([part[task] for part in parts if task in part], axis=0)
        if totals.any():
            totals = np.vstack([totals, panels.get(task.name, 0 * totals[0])])
            judgments = totals[:, -1].astype(np.intp)
            boards.append(Scoreboard(task, [*basis.models, PANEL], totals[:, :-1], judgments))
    varied = (name for item in design_of(study.version).items.values() for name in item.varied)
    notices = skipped_models(study, boards) + blind_notices(varied, basis.models)
    return LiveScores(boards, notices, job.result_at if job else None, not job or job.is_current)
