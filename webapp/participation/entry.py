"""Entering a study, for the first time or again."""

import re
import secrets
from typing import Annotated

import msgspec
import numpy as np
from flask import current_app
from itsdangerous import BadData, URLSafeTimedSerializer
from sqlalchemy import func, select

from webapp import audit
from webapp.accounts import digest
from webapp.errors import Refusal
from webapp.participation.bodies import Amount, Line
from webapp.participation.links import link_parameters
from webapp.participation.places import next_place
from webapp.participation.plans import encode_plan, make_plan
from webapp.participation.saving import CLOSED
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Kind, Participant, Study, Turnaway, now
from webapp.studies import design_of, lock

PREVIEW_SECONDS = 7 * 86_400
PSEUDONYM_PREFIXES: dict[Kind, str] = {"real": "p", "simulated": "simulated", "preview": "preview"}
UNFILLED_PLACEHOLDER = re.compile(r"[{}]|^%.*%$|^\[.*\]$|^<.*>$|%7B", re.IGNORECASE)


class DeviceFacts(msgspec.Struct, omit_defaults=True):
    pointer: Line | None = None
    window_width: Amount | None = None
    window_height: Amount | None = None
    pixel_ratio: Amount | None = None


class EntryBody(msgspec.Struct):
    """`entry_key` is the page's own secret. Repeating it shows that this is who first entered."""

    participant_id: Line | None = None
    consent: bool = False
    simulated: bool = False
    preview: Line | None = None
    entry_key: Annotated[str, msgspec.Meta(min_length=16, max_length=200)] | None = None
    details: Annotated[dict[Line, Line], msgspec.Meta(max_length=10)] = {}
    device: DeviceFacts = msgspec.field(default_factory=DeviceFacts)


def enter(study: Study, body: EntryBody) -> tuple[Participant, str | None]:
    """The participant and, at first entry only, the secret with which they can withdraw."""
    kind = _kind(study, body)
    recruiter_id = checked_id(body.participant_id)
    if not body.consent:
        raise Refusal(422, "no_consent", "Entering needs the participant's consent.")
    secret = digest(f"withdrawal {body.entry_key or secrets.token_urlsafe()}")[:32]
    lock(study)
    participant = db.session.scalar(
        select(Participant).filter_by(study_id=study.id, kind=kind, recruiter_id=recruiter_id)
    )
    if participant is None:
        participant = _admit(study, kind, recruiter_id, body, secret)
    else:
        _resume(participant)
    db.session.commit()
    return participant, secret if participant.withdrawal_digest == digest(secret) else None


def checked_id(given: str | None) -> str:
    """Without an ID, the participant is anonymous and gets a random one."""
    if given is None:
        return secrets.token_urlsafe(12)
    if not given.strip() or UNFILLED_PLACEHOLDER.search(given.strip()):
        message = "The link is broken: it holds an empty ID or an unfilled placeholder."
        raise Refusal(422, "broken_link", message)
    return given.strip()


def preview_key(study: Study) -> str:
    """Lets its holder take the study as a preview, in any state, for a week."""
    return _previews().dumps(study.id)


def is_preview_key(study: Study, key: str) -> bool:
    try:
        return bool(_previews().loads(key, max_age=PREVIEW_SECONDS) == study.id)
    except BadData:
        return False


def count_turnaway(study: Study, reason: str) -> None:
    row = upsert(Turnaway).values(study_id=study.id, reason=reason, count=1)
    db.session.execute(
        row.on_conflict_do_update(
            index_elements=["study_id", "reason"], set_={"count": Turnaway.count + 1}
        )
    )
    db.session.commit()


def _previews() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="preview")


def _kind(study: Study, body: EntryBody) -> Kind:
    if body.preview is None:
        return "simulated" if body.simulated else "real"
    if not is_preview_key(study, body.preview):
        raise Refusal(403, "preview_expired", "This preview link has expired. Make a new one.")
    return "preview"


def _resume(participant: Participant) -> None:
    if participant.withdrawn_at is not None:
        raise Refusal(403, "withdrawn", "This participant has withdrawn from the study.")
    participant.seen_at = now()
    participant.resumes += 1
    audit.record(participant.study, "entered again", actor=participant.pseudonym)


def _admit(
    study: Study, kind: Kind, recruiter_id: str, body: EntryBody, secret: str
) -> Participant:
    if kind != "preview" and study.state == "closed":
        raise Refusal(*CLOSED)
    if kind != "preview" and study.state != "open":
        raise Refusal(403, "study_not_open", "This study is not taking participants just now.")
    design, rng = design_of(study.version), np.random.default_rng()
    place = next_place(study, design, kind, rng)
    plan = make_plan(design, place.items, place.sequence, rng)
    settings = design.definition.in_condition(place.condition)
    expected = link_parameters(settings.recruitment)
    last = select(func.max(Participant.number)).filter_by(study_id=study.id, kind=kind)
    number = (db.session.scalar(last) or 0) + 1
    participant = Participant(
        study=study,
        version=study.version,
        kind=kind,
        number=number,
        pseudonym=f"{PSEUDONYM_PREFIXES[kind]}{number:04}",
        condition=place.condition,
        sequence=place.sequence,
        task=settings.task,
        group_every_dot=settings.group_every_dot,
        trial_count=len(plan),
        patience=settings.patience,
        token=secrets.token_urlsafe(24),
        withdrawal_digest=digest(secret),
        recruiter_id=recruiter_id,
        recruiter_details={name: body.details[name] for name in expected if name in body.details},
        device=msgspec.to_builtins(body.device),
        plan=encode_plan(plan),
    )
    db.session.add(participant)
    return participant
