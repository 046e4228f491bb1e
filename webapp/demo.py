"""The study `demo`: Compton and Logan's (1993) design, with simulated participants to look at."""

from sqlalchemy import select

from webapp.definition import Definition, parse_definition
from webapp.jobs import request_job
from webapp.storage import db
from webapp.storage.models import Study
from webapp.studies import create_study, set_state

SLUG = "demo"
SIMULATED = 44


def demo_definition() -> Definition:
    patterns = {"name": "random", "generator": "random", "integer": True, "seed": 1993}
    return parse_definition(
        {
            "title": "Seeing groups in dots",
            "description": "The design of Compton and Logan (1993), on fresh random patterns.",
            "stimuli": [patterns | {"dots": list(range(6, 21, 2)), "count": 8}],
            "order": "blocked",
            "grid": (80, 80),
        }
    )


def add_demo() -> None:
    study = db.session.scalar(select(Study).filter_by(slug=SLUG))
    if study is None:
        study = create_study(SLUG, demo_definition())
        set_state(study, "open")
        db.session.commit()
    request_job("webapp.simulation.seeding:seed", {"slug": SLUG, "count": SIMULATED}, study.id)
