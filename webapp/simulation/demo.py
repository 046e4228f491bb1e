"""The study `demo`: Compton and Logan's (1993) design, with simulated participants to look at."""

from sqlalchemy import select

from webapp.definition.starters import DEMO_SLUG, started_from
from webapp.jobs import request_job
from webapp.storage import db
from webapp.storage.models import Event, Study
from webapp.studies.lifecycle import create_study, set_state

SIMULATED = 44


def add_demo() -> bool:
    """Only once: a study of that name is left as it is, or deleted. Returns whether it is open."""
    study = db.session.scalar(select(Study).filter_by(slug=DEMO_SLUG))
    deleted = select(Event.id).filter_by(study_id=None, action="deleted a study", detail=DEMO_SLUG)
    if study is None and db.session.scalar(deleted) is None:
        study = create_study(DEMO_SLUG, started_from("1993", "Seeing groups in dots"))
        set_state(study, "open")
        request_job(
            "webapp.simulation.seeding:seed", {"slug": DEMO_SLUG, "count": SIMULATED}, study.id
        )
        db.session.commit()
    return study is not None and study.state == "open"
