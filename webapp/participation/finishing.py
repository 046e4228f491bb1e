"""Finishing a study."""

from typing import cast

from sqlalchemy import select

from analysis.tasks import task_named
from webapp.accounts.users import digest
from webapp.definition.people import Outcome, Recruitment
from webapp.jobs import request_job
from webapp.participation.answers import passes_check
from webapp.participation.drafts import drop_finished_drafts
from webapp.participation.endings import Farewell, farewell
from webapp.participation.questionnaire import unanswered
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Participant, Trial, now
from webapp.studies.designs import design_of


def missing_trials(participant: Participant) -> list[int]:
    stored = db.session.scalars(select(Trial.position).filter_by(participant_id=participant.id))
    return sorted(set(range(participant.trial_count)) - set(stored))


def finish(participant: Participant) -> Farewell:
    """No code is given until everything is stored. Repeating this changes nothing."""
    recruitment = recruitment_of(participant)
    if participant.outcome is None:
        _require_everything(participant)
        drop_finished_drafts(participant)
        failed = "failed_attention" in recruitment.endings and _failed_attention(participant)
        participant.outcome = "failed_attention" if failed else "completed"
        participant.completed_at = participant.completed_at or now()
    outcome = cast(Outcome, participant.outcome)
    ending = farewell(recruitment, outcome, participant.recruiter_id or "")
    if participant.kind != "real":  # anyone can claim to be simulated, and previews get passed on
        ending = Farewell(outcome, participant.kind.upper())
    elif outcome == "completed" and not (ending.code or ending.redirect):
        ending = Farewell(outcome, digest(f"code {participant.token}")[:8].upper())
    participant.completion_code = ending.code
    if outcome == "completed" and participant.kind == "real" and recruitment.sona:
        credit = "webapp.participation.sona:grant_credit"
        request_job(credit, {"participant_id": participant.id}, participant.study_id)
    db.session.commit()
    return ending


def recruitment_of(participant: Participant) -> Recruitment:
    """The current settings, so that a corrected code reaches those who have already started."""
    own = design_of(participant.version).definition.recruitment
    current = design_of(participant.study.version).definition.recruitment
    return current if current.service == own.service else own


def _require_everything(participant: Participant) -> None:
    if missing := missing_trials(participant):
        raise Refusal(409, "trials_missing", f"Trial {missing[0]} is not stored yet.")
    required = [question.name for question in unanswered(participant) if question.required]
    if required and participant.kind != "simulated":
        raise Refusal(409, "answers_missing", f"The question {required[0]!r} is not answered yet.")


def _failed_attention(participant: Participant) -> bool:
    design = design_of(participant.version)
    checks = {item.id: item.expected for item in design.items.values() if item.purpose == "check"}
    answers = select(Trial.stimulus_id, Trial.answer, Trial.task).filter_by(spoilt=None)
    answers = answers.filter_by(participant_id=participant.id)
    failures = sum(
        not passes_check(answer, task_named(task), checks[stimulus_id])
        for stimulus_id, answer, task in db.session.execute(answers)
        if stimulus_id in checks
    )
    return failures > design.definition.attention.allowed_failures
