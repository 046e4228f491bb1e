"""Removing a whole study, with all that was derived from it."""

import secrets

from sqlalchemy import delete, select, update

from webapp.results import scenes
from webapp.storage import db
from webapp.storage.gradual import delete_gradually
from webapp.storage.models import (
    Job,
    Membership,
    Participant,
    StoredPrediction,
    StoredStimulus,
    Study,
    Trial,
    now,
)
from webapp.storage.scrubbing import scrub_after_commit
from webapp.studies import audit
from webapp.studies.lifecycle import ABANDONED_AFTER, HIDDEN

# If a deletion is cut off, the worker takes it up after this long.
RESUME_DELETION_SECONDS = 60


def delete_study(study: Study) -> None:
    """Remove the study with all that it holds. It vanishes at once, and this commits as it goes."""
    audit.record(None, "deleted a study", study.slug)
    hidden = update(Study).filter_by(id=study.id).execution_options(synchronize_session=False)
    abandoned = now() - ABANDONED_AFTER + RESUME_DELETION_SECONDS
    db.session.execute(
        hidden.values(slug=HIDDEN + secrets.token_hex(8), state="closed", created_at=abandoned)
    )
    db.session.execute(delete(Membership).filter_by(study_id=study.id))
    db.session.commit()
    remove_hidden(study.id)


def remove_abandoned() -> None:
    """Delete what an import or a deletion left when its process was killed."""
    for study_id in abandoned_studies():
        remove_hidden(study_id)


def abandoned_studies() -> list[int]:
    cut_off = Study.slug.startswith(HIDDEN) & (Study.created_at < now() - ABANDONED_AFTER)
    return list(db.session.scalars(select(Study.id).where(cut_off).order_by(Study.id)))


def remove_hidden(study_id: int) -> None:
    """Delete a study, if it is hidden, in commits so short that other studies keep saving."""
    hidden = select(Study.id).where(Study.id == study_id, Study.slug.startswith(HIDDEN))
    people = select(Participant.id).where(Participant.study_id.in_(hidden))
    delete_gradually(Trial.id, Trial.participant_id.in_(people))
    for table in (Participant, StoredPrediction, StoredStimulus):
        delete_gradually(table.id, table.study_id.in_(hidden))
    # The explorer's scenes do not say whose dots they show. Its pages ask again for what they need.
    delete_gradually(Job.key, Job.handler == scenes.HANDLER)
    db.session.execute(delete(Study).where(Study.id.in_(hidden)))
    scrub_after_commit()
    db.session.commit()
