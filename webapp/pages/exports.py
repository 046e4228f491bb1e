"""Downloading a study's data."""

from itertools import chain

from flask import Blueprint, Response, abort, render_template, request
from flask_login import current_user
from sqlalchemy import func, select

from webapp.exporting import FORMATS
from webapp.participation.status import trials_done
from webapp.refusals import Refusal
from webapp.results.selection import PEOPLE, PROGRESS
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.subcommands import CommandFailed, Subcommand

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
    """A failure after the first bytes breaks the connection, so the client reports it."""
    chosen = {
        "format": choice("format", FORMATS),
        "people": choice("people", tuple(PEOPLE)),
        "progress": choice("progress", PROGRESS),
    }
    options = [f"--{name}={value}" for name, value in chosen.items()]
    if choice("excluded", ("without", "with")) == "with":
        options.append("--with-excluded")
    marks = [] if chosen["people"] == "real" else [chosen["people"]]
    name = "-".join([study.slug, *marks, chosen["format"]])
    command = Subcommand("export", study.slug, "--out=-", f"--actor={current_user.name}", *options)
    db.session.close()
    chunks = command.chunks()
    try:
        first = next(chunks)
    except CommandFailed as failure:
        command.close()
        raise Refusal(500, "export_failed", f"The export failed: {failure}") from None
    response = Response(chain([first], chunks), mimetype="application/zip")
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.zip")
    response.headers["X-Accel-Buffering"] = "no"
    response.call_on_close(command.close)
    return response


def choice(name: str, choices: tuple[str, ...]) -> str:
    """The first by default. A mistyped filter must not quietly give other data."""
    value = request.args.get(name, choices[0])
    if value not in choices:
        abort(400, f"{name} must be one of: {', '.join(choices)}.")
    return value
