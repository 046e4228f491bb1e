"""Downloading a study's data, its payment list and its booklet."""

import io
from itertools import chain

from flask import Blueprint, Response, abort, render_template, request, send_file
from flask_login import current_user
from sqlalchemy import func, select

from webapp.access import study_role
from webapp.browsing import chosen_selection, paged
from webapp.cli.export import FORMATS
from webapp.errors import Refusal
from webapp.exporting.booklet import booklet_steps, leaf, paper_instructions
from webapp.participation.status import trials_done
from webapp.results.selection import PEOPLE, PROGRESS
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.studies import design_of
from webapp.subcommands import CommandFailed, Subcommand

blueprint = Blueprint("exports", __name__, url_prefix="/studies/<slug>")

BOOKLET_DOTS = 10_000
PER_PAGE = ("1", "2", "6")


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
        "format": _choice("format", FORMATS),
        "people": _choice("people", tuple(PEOPLE)),
        "progress": _choice("progress", PROGRESS),
    }
    options = [f"--{name}={value}" for name, value in chosen.items()]
    if _choice("excluded", ("without", "with")) == "with":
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


@blueprint.get("/payments.csv")
@study_role("editor")
def payments(study: Study) -> Response:
    from webapp.exporting.payments import write_payment_list  # Arrow is slow to load

    write_payment_list(study, file := io.BytesIO())
    file.seek(0)
    return send_file(file, "text/csv", True, f"{study.slug}-payments-private.csv")


@blueprint.get("/booklet")
@study_role("viewer")
def booklet(study: Study) -> str:
    design = design_of(study.version)
    condition = _choice("condition", tuple(design.definition.condition_names))
    copy, per_page = max(request.args.get("copy", 1, int), 1), int(_choice("per_page", PER_PAGE))
    steps, is_key = booklet_steps(design, condition, copy), "key" in request.args
    densest = max(step.dots for _, step in steps)
    part = paged(steps, min(max(BOOKLET_DOTS // (densest * per_page), 1), 200) * per_page)
    return render_template(
        "exports/booklet.html",
        definition=design.definition.in_condition(condition),
        instructions=paper_instructions(design.definition.in_condition(condition)),
        condition=condition,
        copy=copy,
        per_page=per_page,
        is_key=is_key,
        part=part,
        leaves=[leaf(design, number, step, is_key) for number, step in part.rows],
    )


def _choice(name: str, choices: tuple[str, ...]) -> str:
    """The first by default. A mistyped filter must not quietly give other data."""
    value = request.args.get(name, choices[0])
    if value not in choices:
        abort(400, f"{name} must be one of: {', '.join(choices)}.")
    return value
