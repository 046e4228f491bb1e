"""The list of studies."""

from collections import defaultdict

from flask import Blueprint, render_template
from flask_login import current_user
from sqlalchemy import func, select

from analysis.pictures.canvas import grouping_picture
from webapp.participation.assignment import is_full
from webapp.storage import db
from webapp.storage.models import Participant, StoredStimulus, Study
from webapp.web.access import signed_in, visible_studies

blueprint = Blueprint("studies", __name__)


@blueprint.get("/")
@signed_in
def index() -> str:
    studies = db.session.scalars(visible_studies(current_user)).all()
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    kinds = select(Participant.study_id, Participant.kind, func.count())
    for study_id, kind, count in db.session.execute(
        kinds.group_by(Participant.study_id, Participant.kind)
    ):
        counts[study_id][kind] = count
    pictures = {study.id: _first_pattern(study) for study in studies}
    full = {study.id for study in studies if study.state == "open" and is_full(study)}
    return render_template(
        "studies/index.html", studies=studies, counts=counts, pictures=pictures, full=full
    )


def _first_pattern(study: Study) -> str:
    first = (
        select(StoredStimulus)
        .filter_by(study_id=study.id, purpose="trial")
        .order_by(StoredStimulus.name)
    )
    return grouping_picture(db.session.scalars(first.limit(1)).one().stimulus)
