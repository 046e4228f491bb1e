"""Entering a study, for the first time or again."""

import secrets

import msgspec
import numpy as np
from sqlalchemy import func, select

from webapp.accounts.users import digest
from webapp.participation import identity, wording
from webapp.participation.assignment import next_place
from webapp.participation.bodies import Amount, Line
from webapp.participation.links import link_parameters
from webapp.participation.plans import encode_plan, make_plan
from webapp.participation.saving import CLOSED
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Participant, ParticipantKind, Study, now
from webapp.studies import audit
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import lock

PSEUDONYM_PREFIXES: dict[ParticipantKind, str] = {
    "real": "p",
    "simulated": "simulated",
    "preview": "preview",
}


class DeviceFacts(msgspec.Struct, omit_defaults=True):
    pointer: Line | None = None
    window_width: Amount | None = None
    window_height: Amount | None = None
    pixel_ratio: Amount | None = None


class EntryBody(identity.Visitor):
    """`consent_digest` says which text they agreed to."""

    consent: bool = False
    consent_digest: Line | None = None
    device: DeviceFacts = msgspec.field(default_factory=DeviceFacts)


def enter(study: Study, body: EntryBody) -> tuple[Participant, str | None]:
    """The participant and, for whoever first entered, the secret with which they can withdraw."""
    if not body.consent:
        raise Refusal(422, "no_consent", "Entering needs the participant's consent.")
    secret = identity.withdrawal_secret(body.entry_key)
    lock(study)
    attempts = identity.attempts_of(study, body)
    participant = identity.continued(study, body, attempts)
    if participant is None:
        participant = _admit(study, body, attempts, secret)
    else:
        _resume(participant, body)
    db.session.commit()
    return participant, secret if identity.owns([*attempts, participant], secret) else None


def require_open(study: Study, kind: ParticipantKind) -> None:
    if kind != "preview" and study.state == "closed":
        raise Refusal(*CLOSED)
    if kind != "preview" and study.state != "open":
        raise Refusal(403, "study_not_open", "This study is not taking participants just now.")


def _resume(participant: Participant, body: EntryBody) -> None:
    participant.seen_at = now()
    participant.resumes += 1
    if participant.outcome is None and identity.submission_in(body.details):
        participant.recruiter_details = participant.recruiter_details | _details(participant, body)
    audit.record(participant.study, "entered again", actor=participant.pseudonym)


def _admit(study: Study, body: EntryBody, attempts: list[Participant], secret: str) -> Participant:
    kind, recruiter_id = identity.kind_of(study, body), identity.id_of(body)
    design, rng = design_of(study.version), np.random.default_rng()
    definition = design.definition
    if recruiter_id is None and kind == "real" and definition.recruitment.service != "anonymous":
        raise Refusal(*identity.BROKEN_LINK)
    require_open(study, kind)
    place = next_place(study, kind, rng, [each for each in attempts if not each.replaced])
    if body.consent_digest not in (None, wording.consent_digest(definition)):
        raise Refusal(409, "consent_changed", "The consent text has changed. Show the new one.")
    plan = make_plan(design, place.condition, place.sequence, rng, place.share)
    settings = design.settings(place.condition, plan[0].block)
    last = select(func.max(Participant.number)).filter_by(study_id=study.id, kind=kind)
    number = (db.session.scalar(last) or 0) + 1
    participant = Participant(
        study=study,
        version=study.version,
        kind=kind,
        number=number,
        pseudonym=f"{PSEUDONYM_PREFIXES[kind]}{number:04}",
        attempt=len(attempts) + 1,
        condition=place.condition,
        sequence=place.sequence,
        task=settings.task,
        trial_count=len(plan),
        owes_answers=kind != "simulated" and any(q.required for q in settings.questionnaire),
        patience=settings.patience,
        token=secrets.token_urlsafe(24),
        withdrawal_digest=digest(secret),
        recruiter_id=recruiter_id or secrets.token_urlsafe(12),
        device=msgspec.to_builtins(body.device),
        plan=encode_plan(plan),
    )
    participant.recruiter_details = _details(participant, body)
    db.session.add(participant)
    return participant


def _details(participant: Participant, body: EntryBody) -> dict[str, str]:
    expected = link_parameters(design_of(participant.version).definition.recruitment)
    given = {name: identity.clean_id(body.details.get(name, "")) for name in expected}
    return {name: value for name, value in given.items() if value}
