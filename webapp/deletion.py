"""Removing a participant's data, or a whole study, with all that was derived. Callers commit."""

import secrets

from sqlalchemy import delete, select, update

from webapp import audit
from webapp.jobs import INTERACTIVE
from webapp.participation.plans import encode_plan
from webapp.results.fits import fits_without, forget_in_weights
from webapp.storage import db
from webapp.storage.gradual import delete_gradually
from webapp.storage.models import (
    Draft,
    Event,
    Job,
    Membership,
    Participant,
    Stimulus,
    StoredPrediction,
    Study,
    Tally,
    Trial,
    now,
)
from webapp.storage.scrubbing import scrub_after_commit
from webapp.studies import ABANDONED_AFTER, HIDDEN, mark_changed

ERASED_REASON = "(reason erased on withdrawal)"
# If a deletion is cut off, the worker takes it up after this long.
RESUME_DELETION_SECONDS = 60


def erase(participant: Participant) -> None:
    """Delete all that they gave. The ID stays, for payment and to keep them from entering anew."""
    mark_changed(participant.study_id)
    participant.withdrawn_at = now()
    participant.token = participant.completed_at = None
    participant.answers, participant.device, participant.plan = {}, {}, encode_plan([])
    db.session.flush()  # from here on, a trial that is in flight is refused
    if db.session.scalar(select(Trial.id).filter_by(participant_id=participant.id).limit(1)):
        forget_in_weights(participant)
        _forget_analyses(participant)
    for table in (Trial, Draft, Tally):
        db.session.execute(delete(table).filter_by(participant_id=participant.id))
    _forget_exclusion_reasons(participant)
    scrub_after_commit()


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
    for table in (Participant, StoredPrediction, Stimulus):
        delete_gradually(table.id, table.study_id.in_(hidden))
    # The explorer's scenes do not say whose dots they show. Its pages ask again for what they need.
    delete_gradually(Job.key, Job.priority == INTERACTIVE)
    db.session.execute(delete(Study).where(Study.id.in_(hidden)))
    scrub_after_commit()
    db.session.commit()


def _forget_analyses(participant: Participant) -> None:
    """One that is running starts again, and what its present run finds is thrown away."""
    analyses = update(Job).where(Job.study_id == participant.study_id, Job.stamp != "")
    analyses = analyses.where(Job.key.not_in([fit.key for fit in fits_without(participant)]))
    db.session.execute(analyses.values(result=None, result_at=None, seconds=0))
    running = analyses.filter_by(state="running")
    db.session.execute(running.values(state="new", started_at=None, attempts=0, progress=0))


def _forget_exclusion_reasons(participant: Participant) -> None:
    """They may quote the person's answers."""
    if participant.exclusion_reason:
        participant.exclusion_reason = ERASED_REASON
    named = f"{participant.pseudonym}: "
    lines = update(Event).filter_by(study_id=participant.study_id, action="excluded a participant")
    lines = lines.where(Event.detail.startswith(named, autoescape=True))
    db.session.execute(lines.values(detail=named + ERASED_REASON))
