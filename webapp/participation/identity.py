"""Who a visitor is, and which earlier attempt their visit continues, if any."""

import re
import secrets
from typing import Annotated

import msgspec
from sqlalchemy import select

from webapp.accounts.users import digest
from webapp.participation.bodies import Line
from webapp.participation.previews import is_preview_key
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Participant, ParticipantKind, Study
from webapp.storage.models.participants import SUBMISSION_PARAMETERS
from webapp.studies.designs import design_of

UNFILLED_PLACEHOLDER = re.compile(r"[{}]|^%.*%$|^\[.*\]$|^<.*>$|%7B", re.IGNORECASE)
# Some sites add their own query to a link that already has one.
APPENDED_QUERY = re.compile(r"[?&][\w-]+=")
BROKEN_LINK = (422, "broken_link", "The link is broken: its ID is missing, empty or unfilled.")


class Visitor(msgspec.Struct):
    """`entry_key` is the page's own secret. Repeating it shows that this is who first entered."""

    participant_id: Line | None = None
    simulated: bool = False
    preview: Line | None = None
    entry_key: Annotated[str, msgspec.Meta(min_length=16, max_length=200)] | None = None
    details: Annotated[dict[Line, Line], msgspec.Meta(max_length=10)] = {}


def clean_id(given: str) -> str | None:
    """None if it is no ID at all, such as a placeholder that the recruiter left unfilled."""
    found = APPENDED_QUERY.split(given)[0].strip()
    is_id = 0 < len(found) <= 200 and found.isprintable()
    return found if is_id and not UNFILLED_PLACEHOLDER.search(found) else None


def id_of(visitor: Visitor) -> str | None:
    if visitor.participant_id is None:
        return None
    if (found := clean_id(visitor.participant_id)) is None:
        raise Refusal(*BROKEN_LINK)
    return found


def kind_of(study: Study, visitor: Visitor) -> ParticipantKind:
    if visitor.preview is None:
        return "simulated" if visitor.simulated else "real"
    if not is_preview_key(study, visitor.preview):
        raise Refusal(403, "preview_expired", "This preview link has expired. Make a new one.")
    return "preview"


def attempts_by(
    study_id: int, kind: ParticipantKind, recruiter_id: str | None
) -> list[Participant]:
    """The earliest first."""
    if recruiter_id is None:
        return []
    same = select(Participant).filter_by(study_id=study_id, kind=kind, recruiter_id=recruiter_id)
    return list(db.session.scalars(same.order_by(Participant.attempt)))


def attempts_of(study: Study, visitor: Visitor) -> list[Participant]:
    return attempts_by(study.id, kind_of(study, visitor), id_of(visitor))


def all_attempts(participant: Participant) -> list[Participant]:
    """Imported people have no ID, and so one attempt each."""
    same_id = attempts_by(participant.study_id, participant.kind, participant.recruiter_id)
    return same_id or [participant]


def continued(study: Study, visitor: Visitor, attempts: list[Participant]) -> Participant | None:
    """None if the visit would begin a new attempt. Refuses those who can do neither."""
    if not attempts:
        return None
    latest, submission = attempts[-1], submission_in(visitor.details)
    if latest.withdrawn_at is not None:
        raise Refusal(403, "withdrawn", "This participant has withdrawn from the study.")
    if latest.replaced:
        return None
    for attempt in reversed(attempts):
        if submission_in(attempt.recruiter_details) == submission and not attempt.replaced:
            return attempt
    if latest.outcome is None or not (submission and submission_in(latest.recruiter_details)):
        return latest
    if latest.outcome == "completed" and design_of(study.version).definition.annotation:
        return None
    raise Refusal(403, "already_taken_part", "This participant has taken part already.")


def submission_in(details: dict[str, str]) -> str | None:
    given = (clean_id(details.get(name, "")) for name in SUBMISSION_PARAMETERS)
    return next(filter(None, given), None)


def withdrawal_secret(entry_key: str | None) -> str:
    return digest(f"withdrawal {entry_key or secrets.token_urlsafe()}")[:32]


def owns(attempts: list[Participant], secret: str) -> bool:
    return any(
        secrets.compare_digest(digest(secret), each.withdrawal_digest or "") for each in attempts
    )
