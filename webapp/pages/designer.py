"""Designing a study in the browser."""

from typing import Any

import msgspec
from flask import Blueprint, Response, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select
from werkzeug.datastructures import FileStorage

import grouping
from analysis.files.points import DotLimit, read_patterns
from analysis.files.sources import Upload
from analysis.tasks import settable_tasks
from grouping.code.variants import VARIANTS
from grouping.stimulus import Stimulus
from webapp.definition import Definition, DefinitionError, parse_definition
from webapp.definition.files import read_definition, write_definition
from webapp.definition.limits import MAX_FILE_BYTES, check_bulk
from webapp.definition.looks import MAX_DOTS, as_given
from webapp.definition.starters import STARTERS, started_from, starter
from webapp.definition.stimuli import GENERATORS, MAX_STUDY_DOTS
from webapp.definition.texts import TEXTS
from webapp.participation.bodies import read_body
from webapp.storage import db
from webapp.storage.models import Membership, Study
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import OutdatedEdit, create_study, edit_problems, revise
from webapp.studies.versions import parts_in_use
from webapp.web.access import signed_in, study_role
from webapp.web.forms import change
from webapp.web.outline import outline
from webapp.web.security import accepts
from webapp.web.set_pictures import previews

blueprint = Blueprint("designer", __name__)


class Draft(msgspec.Struct):
    """Each set's `patterns` travel as JSON text: scripts would sort names that are numbers."""

    definition: dict[str, Any]
    version: str = ""
    combined: bool = False


@blueprint.errorhandler(DefinitionError)
def explain(error: DefinitionError) -> ResponseReturnValue:
    return {"error": str(error), "problems": msgspec.to_builtins(error.problems)}, 422


@blueprint.route("/new", methods=["GET", "POST"])
@signed_in
@accepts(MAX_FILE_BYTES)
def new() -> ResponseReturnValue:
    if request.method == "POST":
        with change():
            return redirect(url_for(".edit", slug=_create(_starting_point()).slug))
    page = render_template("designer/new.html", starters={name: starter(name) for name in STARTERS})
    return page, 422 if request.method == "POST" else 200


@blueprint.get("/studies/<slug>/design")
@study_role("editor")
def edit(study: Study) -> str:
    setup = {
        "saved": _saved(study),
        "key": f"{current_user.id} {study.id} {study.created_at}",
        "names_in_use": {
            kind: sorted({each["name"] for each in parts_in_use(study, kind)})
            for kind in ("questionnaire", "conditions")
        },
        "schema": Definition.model_json_schema(),
        "generators": GENERATORS,
        "tasks": {
            task.name: {
                "label": task.label,
                "ms": task.default_exposure_ms,
                "groups": task.is_grouping,
                "is_number": bool(task.scores) and not task.per_dot,
            }
            for task in settable_tasks()
        },
        "models": [*(name for name in grouping.names() if name not in VARIANTS), "code-*"],
        "texts": TEXTS,
        "urls": {
            **{name: url_for(f".{name}", slug=study.slug) for name in ("check", "save", "upload")},
            "login": url_for("accounts.login"),
        },
    }
    return render_template("designer/edit.html", study=study, setup=setup)


@blueprint.post("/studies/<slug>/design/check")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def check(study: Study) -> dict[str, Any]:
    draft = _sent()
    definition = _definition(draft)
    if draft.version == study.version.uid and (problems := edit_problems(study, definition)):
        raise DefinitionError(problems)
    return {
        "patterns": [len(each.sizes) for each in definition.stimuli],
        "trials": sorted({definition.trial_count(name) for name in definition.condition_names}),
        "previews": previews(definition),
        "outline": list(outline(definition)),
    }


@blueprint.post("/studies/<slug>/design")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def save(study: Study) -> ResponseReturnValue:
    """If somebody else has saved meanwhile, the page gets their version to combine with its own."""
    draft = _sent()
    try:
        revise(study, _definition(draft), expected_version=draft.version)
    except OutdatedEdit as error:
        db.session.rollback()
        return {"error": str(error), "code": "outdated_edit", "saved": _saved(study)}, 409
    db.session.commit()
    flash(
        "The draft is saved."
        if study.state == "draft"
        else f"Version {study.version_number} is in use."
    )
    if draft.combined:
        flash(
            "Someone else had changed the study meanwhile. Their changes are combined with yours."
        )
    return {"version": study.version.uid}


@blueprint.post("/studies/<slug>/design/upload")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def upload(study: Study) -> dict[str, Any]:
    """Add the tables that the user chose to the set's `earlier` patterns. Nothing is stored."""
    sent = request.files["earlier"].read() if "earlier" in request.files else b"{}"
    check_bulk(sent)
    earlier = read_body(sent, dict[str, list[Any]])
    stimuli: dict[str, Stimulus] = {}
    notices: list[str] = []
    for file in request.files.getlist("files"):
        limit = DotLimit(
            MAX_STUDY_DOTS - sum(len(each.points) for each in stimuli.values()), MAX_DOTS
        )
        try:
            found = read_patterns(_upload(file), limit=limit, notify=notices.append)
        except ValueError as error:
            abort(422, str(error))
        for name in found.keys() & stimuli.keys():
            abort(422, f"Two of the files hold a pattern named {name!r}: rename one.")
        stimuli |= found
    given = as_given(stimuli)
    patterns = given["patterns"]
    return {
        "details": {name: given["details"].get(name) for name in patterns},
        "patterns": _as_text(earlier | patterns),
        "added": len(patterns.keys() - earlier.keys()),
        "kept": len(earlier),
        "replaced": [name for name, dots in patterns.items() if earlier.get(name, dots) != dots],
        "notices": notices,
    }


@blueprint.get("/studies/<slug>/design.yaml")
@study_role("editor")
def download(study: Study) -> Response:
    response = Response(
        write_definition(design_of(study.version).definition), mimetype="application/yaml"
    )
    response.headers.set("Content-Disposition", "attachment", filename=f"{study.slug}.yaml")
    return response


@blueprint.post("/studies/<slug>/duplicate")
@study_role("editor")
def duplicate(study: Study) -> ResponseReturnValue:
    shown = study.slug
    with change("This is the copy: a draft with the same design, and no data."):
        shown = _create(design_of(study.version).definition.model_copy(update={"sample": 1})).slug
    return redirect(url_for(".edit", slug=shown))


def _create(definition: Definition) -> Study:
    """A form that is sent twice leads to the same draft."""
    slug = request.form.get("slug", "").strip()
    try:
        return create_study(slug, definition, current_user)
    except ValueError:
        own = select(Study).filter_by(slug=slug, state="draft").join(Membership)
        study = db.session.scalar(own.filter_by(user_id=current_user.id, role="owner"))
        if study is None or study == g.get("study"):
            raise
        if design_of(study.version).definition != definition:
            raise
        return study


def _starting_point() -> Definition:
    if file := request.files.get("file"):
        return read_definition(_upload(file))
    return started_from(request.form.get("starter", STARTERS[0]), request.form.get("title", ""))


def _upload(file: FileStorage) -> Upload:
    return Upload(file.filename or "the file", file.read())


def _as_text(patterns: dict[str, Any]) -> str:
    return msgspec.json.encode(patterns).decode()


def _saved(study: Study) -> dict[str, Any]:
    definition = design_of(study.version).definition.model_dump()
    for each in definition["stimuli"]:
        each["patterns"] = _as_text(each["patterns"])
        if each["seed"] >= 2**53:  # a script would round it, and so change the patterns
            each["seed"] = str(each["seed"])
    return {"definition": definition, "version": study.version.uid}


def _sent() -> Draft:
    check_bulk(request.get_data())
    return read_body(request.get_data(), Draft)


def _definition(draft: Draft) -> Definition:
    sets = draft.definition.get("stimuli")
    given = [
        each
        for each in (sets if isinstance(sets, list) else ())
        if isinstance(each, dict) and isinstance(each.get("patterns"), str)
    ]
    check_bulk("".join(each["patterns"] for each in given).encode())
    for each in given:
        each["patterns"] = read_body(each["patterns"].encode(), dict)
    return parse_definition(draft.definition)
