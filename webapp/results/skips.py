"""Why some models are missing from a study's live scores, or scored on only a part."""

from functools import lru_cache

from sqlalchemy import select

import grouping
from analysis.skips import skip_notices
from webapp.results.leaderboard import Standing
from webapp.results.predictions import basis_of
from webapp.storage import db
from webapp.storage.models import Stimulus, StoredPrediction, Study, Task


def skipped_models(study: Study, by_task: dict[Task, list[Standing]]) -> list[str]:
    """Notices to show beside these standings, or ahead of the first answer."""
    basis = basis_of(study)
    if by_task and not any(
        _falls_short(task, rows, basis.models) for task, rows in by_task.items()
    ):
        return []
    stimuli = select(Stimulus.id, Stimulus.name, Stimulus.predicted).order_by(Stimulus.name)
    rows = db.session.execute(stimuli.filter_by(study_id=study.id, purpose="trial")).all()
    return skip_notices(
        {
            name: _reasons(stimulus_id, study.version.uid, done) if done == basis.key else {}
            for stimulus_id, name, done in rows
        }
    )


def _falls_short(task: Task, rows: list[Standing], models: list[str]) -> bool:
    judgments = {each.model: each.judgments for each in rows}
    expected = judgments if task == "roles" else models  # most models predict no roles
    return len({judgments.get(model, 0) for model in expected}) > 1


@lru_cache(maxsize=4096)
def _reasons(stimulus_id: int, _version_uid: str, _basis_key: str) -> dict[str, str]:
    stimulus = db.session.get_one(Stimulus, stimulus_id)
    basis, points = basis_of(db.session.get_one(Study, stimulus.study_id)), stimulus.points
    names = {grouping.prediction_key(name, points, basis.options): name for name in basis.models}
    stored = select(StoredPrediction.key, StoredPrediction.skipped).where(
        StoredPrediction.study_id == stimulus.study_id, StoredPrediction.key.in_(names)
    )
    reasons = {key: reason for key, reason in db.session.execute(stored) if reason is not None}
    return {name: reasons[key] for key, name in names.items() if key in reasons}
