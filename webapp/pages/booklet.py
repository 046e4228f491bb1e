"""A study on paper: the booklet, its key, and the tables that bring its answers back."""

from tempfile import TemporaryFile

from flask import Blueprint, Response, render_template, request, send_file
from flask.typing import ResponseReturnValue

from webapp.exporting.booklet import Booklet
from webapp.exporting.editions import Edition, editions
from webapp.pages.exports import choice
from webapp.storage.models import Study
from webapp.web.access import study_role
from webapp.web.paging import paged

blueprint = Blueprint("booklet", __name__, url_prefix="/studies/<slug>/booklet")

PART_DOTS, PART_SHEETS = 10_000, 200
PER_PAGE = ("1", "2", "6")


@blueprint.get("")
@study_role("viewer")
def show(study: Study) -> ResponseReturnValue:
    known = editions(study)
    edition = _chosen_edition(known)
    design, per_page = edition.design(), int(choice("per_page", PER_PAGE))
    conditions, is_key = design.definition.condition_names, "key" in request.args
    condition = request.args.get("condition", conditions[0])
    controls = {
        "editions": known.values(),
        "edition": edition,
        "conditions": conditions,
        "condition": condition,
        "copy": _copy(),
        "per_page": per_page,
        "is_key": is_key,
    }
    if condition not in conditions:  # as after a change of version, so the form is shown again
        return render_template("exports/booklet_controls.html", **controls), 400
    booklet = Booklet(edition, design, condition, _copy())
    steps = booklet.steps()
    densest = max(step.dots for _, step in steps)
    part = paged(steps, min(max(PART_DOTS // (densest * per_page), 1), PART_SHEETS) * per_page)
    return render_template(
        "exports/booklet.html",
        booklet=booklet,
        part=part,
        leaves=[booklet.leaf(number, step, is_key) for number, step in part.rows],
        **controls,
    )


@blueprint.get("/<any(answers, stimuli):table>.csv")
@study_role("viewer")
def download(study: Study, table: str) -> Response:
    from webapp.exporting import booklet_tables  # Arrow is slow to load

    edition = _chosen_edition(editions(study))
    design = edition.design()
    condition = choice("condition", tuple(design.definition.condition_names))
    booklet = Booklet(edition, design, condition, _copy())
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    if table == "answers":
        booklet_tables.write_blank_answers(booklet, file)
    else:
        booklet_tables.write_stimuli(booklet, file)
    file.seek(0)
    scope = booklet.participant if table == "answers" else edition.name.replace(" ", "-")
    return send_file(file, "text/csv", True, f"{study.slug}-{scope}-{table}.csv")


def _chosen_edition(known: dict[str, Edition]) -> Edition:
    return known[choice("version", tuple(known))]


def _copy() -> int:
    return max(request.args.get("copy", 1, int), 1)
