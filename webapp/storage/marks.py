"""When something last happened, kept where every process can read it."""

from sqlalchemy import select

from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Setting, now


def marked_at(name: str) -> float:
    """0 if never."""
    return float(db.session.scalar(select(Setting.value).filter_by(name=name)) or 0)


def mark(name: str, moment: float) -> None:
    value = {"value": str(moment)}
    row = upsert(Setting).values(name=name, **value)
    db.session.execute(row.on_conflict_do_update(index_elements=["name"], set_=value))


def renew_mark(name: str, after_seconds: float) -> None:
    """Mark the present and commit, unless that was done lately."""
    if abs(now() - marked_at(name)) > after_seconds:
        mark(name, now())
        db.session.commit()
