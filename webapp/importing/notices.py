"""What an import passed over or assumed. The study's log keeps it."""

from sqlalchemy import select

from webapp.storage import db
from webapp.storage.models import Event, Study

NOTICE_ACTION = "noted on import"


def import_notices(slug: str) -> list[str]:
    noted = (
        select(Event.detail).join(Study).where(Study.slug == slug, Event.action == NOTICE_ACTION)
    )
    return list(db.session.scalars(noted.order_by(Event.id)))
