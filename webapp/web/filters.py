"""Whose data a dashboard's page shows, as its filter bar has it."""

from flask import g, request
from sqlalchemy import select

from webapp.definition.starters import DEMO_SLUG
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, Study


def chosen_selection(study: Study) -> Selection:
    """Also sets `g.selection` and `g.kinds`, for the filter bar.

    `--demo` asks for simulated participants, so that study shows them until a real one arrives.
    """
    kinds = select(Participant.kind).filter_by(study_id=study.id).distinct()
    g.kinds = set(db.session.scalars(kinds))
    showcase = study.slug == DEMO_SLUG and "real" not in g.kinds
    selection = Selection.from_query(request.args, "simulated" if showcase else "real")
    g.selection = selection
    return selection


def kind_to_show(study: Study) -> str | None:
    """For the address of a study that has participants, but no real ones."""
    kinds = set(
        db.session.scalars(select(Participant.kind).filter_by(study_id=study.id).distinct())
    )
    return None if "real" in kinds else max(kinds, default=None)
