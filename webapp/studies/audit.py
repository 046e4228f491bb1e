"""The log of who changed, excluded or exported what."""

from collections.abc import Sequence
from functools import cache

from flask import has_request_context
from flask_login import current_user
from sqlalchemy import select

from webapp.storage import db
from webapp.storage.models import Event, Study
from webapp.studies.redaction import Redactor


def record(study: Study | None, action: str, detail: str = "", actor: str | None = None) -> None:
    """Add a line to the current transaction, so that it commits with the change itself."""
    if actor is None:
        actor = getattr(current_user, "name", "setup") if has_request_context() else "command line"
    study_id = study.id if study else None
    db.session.add(Event(study_id=study_id, actor=actor, action=action, detail=detail))


def event_ids(study: Study | None) -> Sequence[int]:
    """Newest first. Without a study: the events that concern accounts and the whole site."""
    ids = select(Event.id).filter_by(study_id=study.id if study else None)
    return db.session.scalars(ids.order_by(Event.id.desc())).all()


def events(ids: Sequence[int]) -> list[Event]:
    """Copies for display, in which a reason holds no recruiter's ID."""
    found = select(Event).where(Event.id.in_(ids)).order_by(Event.id.desc())
    redactor, shown = cache(Redactor), []
    for event in db.session.scalars(found).all():
        subject, colon, reason = event.detail.partition(": ")
        if event.study_id is not None:
            reason = redactor(event.study_id).note(reason) or ""
        detail = subject + colon + reason
        shown.append(Event(at=event.at, actor=event.actor, action=event.action, detail=detail))
    return shown
