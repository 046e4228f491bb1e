"""Removing what a participant gave, with all that was derived from it."""

from sqlalchemy import delete, select, update

from webapp.jobs.requests import discard_results
from webapp.participation import identity
from webapp.participation.plans import encode_plan
from webapp.refusals import Refusal
from webapp.results.fits import fits_without, forget_in_weights
from webapp.storage import db
from webapp.storage.models import (
    Draft,
    Event,
    Job,
    Participant,
    Tally,
    Trial,
    now,
)
from webapp.storage.scrubbing import scrub_after_commit
from webapp.studies import audit
from webapp.studies.lifecycle import mark_changed

ERASED_REASON = "(reason erased on withdrawal)"


def erase(participant: Participant) -> None:
    """Delete all that they gave. The ID stays, for payment and to keep them from entering anew.

    The caller commits.
    """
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


def _forget_analyses(participant: Participant) -> None:
    innocent = [fit.key for fit in fits_without(participant)]
    analyses = (Job.study_id == participant.study_id) & (Job.stamp != "")
    discard_results(analyses & Job.key.not_in(innocent))


def _forget_exclusion_reasons(participant: Participant) -> None:
    """They may quote the person's answers."""
    if participant.exclusion_reason:
        participant.exclusion_reason = ERASED_REASON
    named = f"{participant.pseudonym}: "
    lines = update(Event).filter_by(study_id=participant.study_id, action="excluded a participant")
    lines = lines.where(Event.detail.startswith(named, autoescape=True))
    db.session.execute(lines.values(detail=named + ERASED_REASON))


def withdraw_attempts(attempts: list[Participant], secret: str) -> None:
    """All of one person's attempts. Repeating this changes nothing."""
    if not identity.owns(attempts, secret):
        raise Refusal(403, "wrong_secret", "That is not this participant's withdrawal secret.")
    for participant in attempts:
        if participant.withdrawn_at is None:
            erase(participant)
            audit.record(participant.study, "withdrew", actor=participant.pseudonym)
    db.session.commit()
