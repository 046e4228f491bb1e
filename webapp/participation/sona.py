"""Granting SONA credit from the server, so that participants never see the token.

A credit's state is `sona_credit` among the participant's recruiter details: `granted`,
`granted: by hand`, `waiting`, `retrying: REASON` or `failed: REASON`.
"""

from dataclasses import dataclass

from huey import RetryTask
from sqlalchemy import delete, func, select

from webapp.jobs import job_key, request_job
from webapp.participation.finishing import recruitment_of
from webapp.participation.sona_service import Failure, ask_for_credit
from webapp.storage import db
from webapp.storage.models import Job, Participant, QueueEntry, Study
from webapp.studies import audit
from webapp.studies.lifecycle import lock

HANDLER = "webapp.participation.sona:grant_credit"
# The pause, in seconds, doubles with each try. Together they take just over a day.
MAX_TRIES, FIRST_PAUSE, LONGEST_PAUSE = 36, 2, 3_600

_STATE = Participant.recruiter_details["sona_credit"].as_string()


@dataclass(frozen=True)
class Credit:
    participant: Participant
    state: str
    reason: str


def grant_credit(participant_id: int) -> None:
    """The job. Each try reads the settings anew, so a corrected token is used."""
    participant = db.session.get(Participant, participant_id, populate_existing=True)
    if participant is None or _is_credited(participant):
        return
    sona = recruitment_of(participant).sona
    db.session.commit()  # no transaction should wait for SONA
    failure = (
        ask_for_credit(sona, participant.recruiter_id or "")
        if sona
        else Failure("the study no longer has SONA's site and token")
    )
    if _is_credited(_locked(participant)):
        return
    if failure is None:
        _record(participant, "granted")
        return
    tries = int(participant.recruiter_details.get("sona_tries", 0)) + 1
    if tries == 1:  # viewers read the log, and SONA's reason may name the student
        detail = f"{participant.pseudonym}: the Payment tab has the reason"
        audit.record(participant.study, "could not grant SONA credit", detail, actor="dotlab")
    if tries >= MAX_TRIES:
        _record(participant, f"failed: {failure.reason}")
        return
    _record(participant, f"retrying: {failure.reason}", sona_tries=str(tries))
    db.session.commit()
    pause = max(FIRST_PAUSE * 2 ** (tries - 1), failure.wait)
    raise RetryTask(delay=min(pause, LONGEST_PAUSE))


def credits(study: Study) -> list[Credit]:
    """One for each student who completed, however often they started."""
    completed = select(Participant).filter_by(study_id=study.id, kind="real", outcome="completed")
    found: dict[str, Credit] = {}
    for person in db.session.scalars(completed.order_by(Participant.id)):
        stored, student = person.recruiter_details.get("sona_credit"), person.recruiter_id
        if student and (stored or recruitment_of(person).sona):
            state, _, reason = (stored or "waiting").partition(": ")
            if student not in found or found[student].state != "granted":
                found[student] = Credit(person, state, reason)
    return list(found.values())


def failed_credit_count(study: Study) -> int:
    """The students whose credit failed at its last try. Quick enough for a live page."""
    students = select(Participant.recruiter_id).filter_by(study_id=study.id, kind="real")
    failed = students.where(_STATE.startswith("failed") | _STATE.startswith("retrying"))
    owed = failed.except_(students.where(_STATE.startswith("granted")))
    return db.session.scalars(select(func.count()).select_from(owed.subquery())).one()


def retry_credit(participant: Participant) -> None:
    """Ask now, and for another day if need be. This commits."""
    arguments = {"participant_id": participant.id}
    if not _is_credited(_locked(participant)):
        _record(participant, "waiting")
        audit.record(participant.study, "asked SONA again for a credit", participant.pseudonym)
        running = select(QueueEntry.key).where(QueueEntry.receipt.is_not(None))
        idle = (Job.key == job_key(HANDLER, arguments)) & Job.key.not_in(running)
        db.session.execute(delete(Job).where(idle))
        request_job(HANDLER, arguments, participant.study_id)
    db.session.commit()


def mark_granted(participant: Participant) -> None:
    """For a credit that the researcher gave on SONA's own pages. This commits."""
    if not _is_credited(_locked(participant)):
        _record(participant, "granted: by hand")
        audit.record(participant.study, "marked a SONA credit as granted", participant.pseudonym)
    db.session.commit()


def _is_credited(participant: Participant) -> bool:
    attempts = select(Participant.id).filter_by(
        study_id=participant.study_id, kind="real", recruiter_id=participant.recruiter_id
    )
    return db.session.scalar(attempts.where(_STATE.startswith("granted")).limit(1)) is not None


def _locked(participant: Participant) -> Participant:
    """The job and the researcher's buttons write the same details."""
    lock(participant.study)
    db.session.refresh(participant)
    return participant


def _record(participant: Participant, state: str, **more: str) -> None:
    details = participant.recruiter_details | {"sona_credit": state}
    details.pop("sona_tries", None)
    participant.recruiter_details = details | more
