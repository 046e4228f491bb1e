"""Why some models are missing from a study's live scores, or scored on only a part."""

from functools import lru_cache

from sqlalchemy import select

import grouping
from analysis.scoreboard import Scoreboard
from analysis.skips import skip_notices
from webapp.results.predictions import basis_of
from webapp.storage import db
from webapp.storage.models import Stimulus, StoredPrediction, Study


def skipped_models(study: Study, boards: list[Scoreboard]) -> list[str]:
    """Notices to show beside these boards, or ahead of the first answer."""
    basis = basis_of(study)
    if boards and not any(map(_falls_short, boards)):
        return []
    stimuli = select(Stimulus.id, Stimulus.name, Stimulus.predicted).order_by(Stimulus.name)
    rows = db.session.execute(stimuli.filter_by(study_id=study.id, purpose="trial")).all()
    return skip_notices(
        {
            name: _reasons(stimulus_id, study.version.uid, done) if done == basis.key else {}
            for stimulus_id, name, done in rows
        }
    )


def _falls_short(board: Scoreboard) -> bool:
    """If so, the stored predictions say whether a model was skipped, or has none for this task."""
    return len(set(board.judgments[:-1].tolist())) > 1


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
