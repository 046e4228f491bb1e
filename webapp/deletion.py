"""Removing a participant's data, or a whole study, with all that was derived. Callers commit."""

from sqlalchemy import delete, update

from webapp import audit
from webapp.participation.plans import encode_plan
from webapp.storage import db
from webapp.storage.models import Job, Participant, Study, Tally, Trial, now
from webapp.studies import mark_changed


def erase(participant: Participant) -> None:
    """Delete all that they gave. The ID stays, for payment and to keep them from entering anew."""
    mark_changed(participant.study_id)
    participant.withdrawn_at = now()
    participant.token = participant.completed_at = None
    participant.answers, participant.device, participant.plan = {}, {}, encode_plan([])
    db.session.flush()  # from here on, a trial that is in flight is refused
    for table in (Trial, Tally):
        db.session.execute(delete(table).filter_by(participant_id=participant.id))
    analyses = update(Job).where(Job.study_id == participant.study_id, Job.stamp != "")
    db.session.execute(analyses.values(result=None, result_at=None, seconds=0))


def delete_study(study: Study) -> None:
    """Remove the study with all its versions, participants and trials."""
    audit.record(None, "deleted a study", study.slug)
    db.session.execute(delete(Study).filter_by(id=study.id))
