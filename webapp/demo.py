"""The study `demo`: Compton and Logan's (1993) design, with simulated participants to look at."""

from sqlalchemy import select

from webapp.definition.starters import STARTERS
from webapp.jobs import request_job
from webapp.storage import db
from webapp.storage.models import Study
from webapp.studies import create_study, set_state

SLUG = "demo"
SIMULATED = 44


def add_demo() -> None:
    study = db.session.scalar(select(Study).filter_by(slug=SLUG))
    if study is None:
        study = create_study(SLUG, STARTERS["1993"].definition("Seeing groups in dots"))
        set_state(study, "open")
        db.session.commit()
    request_job("webapp.simulation.seeding:seed", {"slug": SLUG, "count": SIMULATED}, study.id)
