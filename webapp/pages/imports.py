"""Importing a data set from the browser, or by API token."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from analysis.files.sources import MAX_BYTES
from webapp.access import signed_in
from webapp.errors import Refusal, wants_json
from webapp.storage import db
from webapp.subcommands import CommandFailed, Subcommand

blueprint = Blueprint("imports", __name__)

FILES = ("export", "stimuli", "responses")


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
    if wants_json():
        return {"slug": slug}, 201
    flash("The data are imported. Scores appear as the models run.")
    return redirect(url_for("overview.show", slug=slug))


new.max_bytes = MAX_BYTES  # type: ignore[attr-defined]


def _run_import() -> str:
    given = [name for name in FILES if request.files.get(name)]
    if given not in (["export"], ["stimuli", "responses"]):
        raise CommandFailed("Choose either an export, or both a stimuli and a responses file.")
    fields = {name: request.form.get(name, "").strip() for name in ("title", "slug", "grid")}
    options = [f"--{name}={value[:1000]}" for name, value in fields.items() if value]
    options.append(f"--owner={current_user.name}")
    db.session.close()
    with (
        TemporaryDirectory() as folder,
        closing(Subcommand("import", *_saved(given, Path(folder)), *options)) as command,
    ):
        return b"".join(command.chunks()).decode().strip()


def _saved(fields: list[str], folder: Path) -> Iterator[str]:
    """Each upload as an argument. It keeps its name, as far as that is safe, for messages."""
    for field in fields:
        upload = request.files[field]
        name = re.sub(r"[/\\\x00-\x1f]", "_", upload.filename or "")[-60:].lstrip(".") or field
        path = folder / field / name
        path.parent.mkdir()
        upload.save(path)
        yield str(path) if field == "export" else f"--{field}={path}"
