"""Why some models are missing from a study's live scores, or scored on only a part."""

from functools import lru_cache

from sqlalchemy import select

import grouping
from analysis.scoreboard import Scoreboard
from analysis.skips import skip_notices
from webapp.results.predictions import basis_of
from webapp.storage import db
from webapp.storage.models import StoredPrediction, StoredStimulus, Study


def skipped_models(study: Study, boards: list[Scoreboard]) -> list[str]:
    """Notices to show beside these boards, or ahead of the first answer."""
    basis = basis_of(study)
    if boards and not any(map(_falls_short, boards)):
        return []
    stimuli = select(StoredStimulus.id, StoredStimulus.name, StoredStimulus.predicted).order_by(
        StoredStimulus.name
    )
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
    row = db.session.get_one(StoredStimulus, stimulus_id)
    basis = basis_of(db.session.get_one(Study, row.study_id))
    names = {
        grouping.prediction_key(name, row.stimulus, basis.options): name for name in basis.models
    }
    stored = select(StoredPrediction.key, StoredPrediction.skipped).where(
        StoredPrediction.study_id == row.study_id, StoredPrediction.key.in_(names)
    )
    reasons = {key: reason for key, reason in db.session.execute(stored) if reason is not None}
    return {name: reasons[key] for key, name in names.items() if key in reasons}
