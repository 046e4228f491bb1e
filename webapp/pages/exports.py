"""Downloading a study's data."""

from flask import Blueprint, Response, abort, render_template, request
from flask_login import current_user
from sqlalchemy import func, select

from webapp.exporting import FORMATS
from webapp.participation.status import trials_done
from webapp.results.selection import PEOPLE, PROGRESS
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.web import transfers
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection

blueprint = Blueprint("exports", __name__, url_prefix="/studies/<slug>")


@blueprint.get("/export")
@study_role("viewer")
def show(study: Study) -> str:
    totals = select(func.count(), func.coalesce(func.sum(trials_done()), 0))
    counted = totals.where(chosen_selection(study).counted(study), trials_done() > 0)
    people, trials = db.session.execute(counted).one()
    excluded = select(func.count(Participant.exclusion_reason)).filter_by(study_id=study.id)
    return render_template(
        "exports/show.html",
        people=people,
        trials=int(trials),
        has_exclusions=bool(db.session.scalar(excluded)),
    )


@blueprint.get("/export.zip")
@study_role("viewer")
def download(study: Study) -> Response:
    form, people = choice("format", FORMATS), choice("people", tuple(PEOPLE))
    scope = {
        "people": people,
        "progress": choice("progress", PROGRESS),
        "with_excluded": choice("excluded", ("without", "with")) == "with",
    }
    name = "-".join([study.slug, *([] if people == "real" else [people]), form])
    arguments = {"study_id": study.id, "scope": scope, "form": form, "actor": current_user.name}
    return transfers.download("webapp.exporting.downloads:write_zip", f"{name}.zip", **arguments)


def choice(name: str, choices: tuple[str, ...]) -> str:
    """The first by default. A mistyped filter must not quietly give other data."""
    value = request.args.get(name, choices[0])
    if value not in choices:
        abort(400, f"{name} must be one of: {', '.join(choices)}.")
    return value
