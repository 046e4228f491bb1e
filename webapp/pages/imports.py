"""Importing a data set from the browser, or by API token."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from analysis.files.sources import MAX_BYTES
from webapp.importing.notices import import_notices
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.web.access import signed_in
from webapp.web.errors import wants_json
from webapp.web.subcommands import CommandFailed, Subcommand

blueprint = Blueprint("imports", __name__)

# How many files each field takes.
FILES = {"export": 1, "stimuli": 1, "responses": 3}
TEXT_FIELDS = ("title", "slug", "grid", "stray-label")
# Flashed messages travel in a cookie.
MOST_FLASHED, FLASH_CHARACTERS = 4, 400


@blueprint.route("/import", methods=["GET", "POST"])
@signed_in
def new() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("imports/new.html")
    try:
        slug = _run_import()
    except CommandFailed as failure:
        if wants_json():
            raise Refusal(422, "invalid_data", str(failure)) from None
        return render_template("imports/new.html", problem=str(failure)), 422
    notices, url = import_notices(slug), url_for("overview.show", slug=slug)
    if request.authorization and request.authorization.type == "bearer":
        return {"slug": slug} | ({"notices": notices} if notices else {}), 201
    _announce(notices)
    return ({"slug": slug, "url": url}, 201) if wants_json() else redirect(url)


new.max_bytes = MAX_BYTES  # type: ignore[attr-defined]


def _announce(notices: list[str]) -> None:
    flash("The data are imported. Scores appear as the models run.")
    for notice in notices[:MOST_FLASHED]:
        flash(textwrap.shorten(notice, FLASH_CHARACTERS, placeholder="…"), "warning")
    if notices[MOST_FLASHED:]:
        flash("There are more notes on this import in the study's log, under Team.", "warning")


def _run_import() -> str:
    given = [name for name in FILES if request.files.get(name)]
    if given not in (["export"], ["stimuli", "responses"]):
        raise CommandFailed("Choose either an export, or both a stimuli and a responses file.")
    if any(len(request.files.getlist(name)) > most for name, most in FILES.items()):
        raise CommandFailed("Choose one file of each kind, and of responses one for each task.")
    options = [f"--{name}={value}" for name in TEXT_FIELDS if (value := _field(name))]
    if _field("missing-as-stray").lower() not in ("", "0", "false", "no", "off"):
        options.append("--missing-as-stray")
    options.append(f"--owner={current_user.name}")
    db.session.close()
    with (
        TemporaryDirectory() as folder,
        closing(Subcommand("import", *_saved(given, Path(folder)), *options)) as command,
    ):
        return b"".join(command.chunks()).decode().strip()


def _field(option: str) -> str:
    """A field may be spelt as its option is, or with underscores."""
    value = request.form.get(option.replace("-", "_")) or request.form.get(option, "")
    return value.replace("\0", "").strip()[:1000]


def _saved(fields: list[str], folder: Path) -> Iterator[str]:
    """Each upload as an argument. It keeps its name, as far as that is safe, for messages."""
    uploads = [(field, each) for field in fields for each in request.files.getlist(field) if each]
    for number, (field, upload) in enumerate(uploads):
        name = re.sub(r"[/\\\x00-\x1f]", "_", upload.filename or "")[-60:].lstrip(".") or field
        path = folder / str(number) / name
        path.parent.mkdir()
        upload.save(path)
        yield str(path) if field == "export" else f"--{field}={path}"
