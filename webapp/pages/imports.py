"""Importing a data set from the browser, or by API token."""

import re
import textwrap
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.datastructures import FileStorage

from analysis.files.sources import MAX_BYTES
from analysis.wording import parse_grid
from webapp.refusals import Refusal
from webapp.studies.lifecycle import find_study
from webapp.web.access import signed_in
from webapp.web.errors import wants_json
from webapp.web.filters import kind_to_show
from webapp.web.transfers import Transfer, TransferFailed

blueprint = Blueprint("imports", __name__)

# How many files each field takes.
FILES = {"export": 1, "stimuli": 1, "responses": 3}
NO = ("", "0", "false", "no", "off")
# Flashed messages travel in a cookie.
MOST_FLASHED, FLASH_CHARACTERS = 4, 400


@blueprint.route("/import", methods=["GET", "POST"])
@signed_in
def new() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("imports/new.html")
    try:
        stored = _run_import()
    except (TransferFailed, ValueError) as failure:
        if wants_json():
            raise Refusal(422, "invalid_data", str(failure)) from None
        return render_template("imports/new.html", problem=str(failure)), 422
    if request.authorization and request.authorization.type == "bearer":
        return stored, 201
    _announce(stored.get("notices", []))
    url = url_for(
        "overview.show", slug=stored["slug"], people=kind_to_show(find_study(stored["slug"]))
    )
    return ({"slug": stored["slug"], "url": url}, 201) if wants_json() else redirect(url)


new.max_bytes = MAX_BYTES  # type: ignore[attr-defined]


def _announce(notices: list[str]) -> None:
    flash("The data are imported. Scores appear as the models run.")
    for notice in notices[:MOST_FLASHED]:
        flash(textwrap.shorten(notice, FLASH_CHARACTERS, placeholder="…"), "warning")
    if notices[MOST_FLASHED:]:
        flash("There are more notes on this import in the study's log, under Team.", "warning")


def _run_import() -> Any:
    uploads = {name: [each for each in request.files.getlist(name) if each] for name in FILES}
    if [name for name in FILES if uploads[name]] not in (["export"], ["stimuli", "responses"]):
        raise ValueError("Choose either an export, or both a stimuli and a responses file.")
    if any(len(uploads[name]) > most for name, most in FILES.items()):
        raise ValueError("Choose one file of each kind, and of responses one for each task.")
    with ExitStack() as cleanup:
        transfer = Transfer(cleanup)
        paths = {name: [_saved(each, transfer.folder) for each in uploads[name]] for name in FILES}
        transfer.start(
            "webapp.importing.files:import_upload",
            **{name: _field(name) or None for name in ("slug", "title", "stray_label")},
            **{name: next(iter(paths[name]), None) for name in ("export", "stimuli")},
            responses=paths["responses"],
            missing_as_stray=_field("missing_as_stray").lower() not in NO,
            grid=parse_grid(_field("grid")) if _field("grid") else None,
            owner=current_user.name,
        )
        return transfer.result()


def _field(name: str) -> str:
    """A field may also be spelt as its option is, with hyphens."""
    value = request.form.get(name) or request.form.get(name.replace("_", "-"), "")
    return value.replace("\0", "").strip()[:1000]


def _saved(upload: FileStorage, folder: Path) -> str:
    """It keeps its name, as far as that is safe, for messages."""
    name = re.sub(r"[/\\\x00-\x1f]", "_", upload.filename or "")[-60:].lstrip(".") or "upload"
    path = Path(mkdtemp(dir=folder), name)
    upload.save(path)
    return str(path)
