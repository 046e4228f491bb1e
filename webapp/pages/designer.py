"""Designing a study in the browser."""

import json
from itertools import islice
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from analysis.files.points import read_stimuli
from analysis.files.sources import Upload
from grouping.patterns.structured import KINDS
from webapp.access import signed_in, study_role
from webapp.browsing import change
from webapp.definition import Definition, DefinitionError, Problem, parse_definition
from webapp.definition.files import MAX_FILE_BYTES, read_definition, write_definition
from webapp.definition.patterns import set_patterns
from webapp.definition.starters import STARTERS
from webapp.participation.bodies import read_body
from webapp.participation.display import dot_size, stimulus_svg
from webapp.participation.texts import TEXTS
from webapp.security import accepts
from webapp.storage import db
from webapp.storage.models import Membership, Study
from webapp.studies import create_study, design_of, revise

blueprint = Blueprint("designer", __name__)

PREVIEWS_PER_SET = 4
PREVIEW_DOTS_PER_SET = 3_000


class Draft(msgspec.Struct):
    """Each set's `patterns` travel as JSON text: scripts would sort names that are numbers."""

    definition: dict[str, Any]
    version: str = ""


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
    page = render_template("designer/new.html", starters=STARTERS)
    return page, 422 if request.method == "POST" else 200


@blueprint.get("/studies/<slug>/design")
@study_role("editor")
def edit(study: Study) -> str:
    definition = design_of(study.version).definition.to_dict()
    for each in definition["stimuli"]:
        each["patterns"] = json.dumps(each["patterns"])
    setup = {
        "definition": definition,
        "version": study.version.uid,
        "schema": Definition.model_json_schema(),
        "generators": {"random": "Random dots, from dispersed to clustered", **KINDS},
        "texts": TEXTS,
        "urls": {
            name: url_for(f".{name}", slug=study.slug) for name in ("check", "save", "upload")
        },
    }
    return render_template("designer/edit.html", study=study, setup=setup)


@blueprint.post("/studies/<slug>/design/check")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def check(study: Study) -> dict[str, Any]:
    definition = _definition(read_body(request.get_data(), Draft))
    return {
        "patterns": [len(each.sizes) for each in definition.stimuli],
        "trials": sorted(
            {definition.in_condition(name).trial_count for name in definition.condition_names}
        ),
        "previews": [_previews(definition, index) for index in range(len(definition.stimuli))],
    }


@blueprint.post("/studies/<slug>/design")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def save(study: Study) -> dict[str, Any]:
    draft = read_body(request.get_data(), Draft)
    revise(study, _definition(draft), expected_version=draft.version)
    db.session.commit()
    flash(
        "The draft is saved."
        if study.state == "draft"
        else f"Version {study.version_number} is in use."
    )
    return {"version": study.version.uid}


@blueprint.post("/studies/<slug>/design/upload")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def upload(study: Study) -> dict[str, Any]:
    """Read the tables that the user chose. Nothing is stored until the design is saved."""
    patterns: dict[str, Any] = {}
    for file in request.files.getlist("files"):
        try:
            found = read_stimuli(Upload(file.filename or "the file", file.read()))
        except ValueError as error:
            abort(422, str(error))
        for name in found.keys() & patterns.keys():
            abort(422, f"Two of the files hold a pattern named {name!r}: rename one.")
        patterns |= {name: points.tolist() for name, points in found.items()}
    return {"patterns": json.dumps(patterns)}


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
        return read_definition(Upload(file.filename or "the file", file.read()))
    starter = STARTERS.get(request.form.get("starter", ""), STARTERS["lasso"])
    return starter.definition(request.form.get("title", ""))


def _definition(draft: Draft) -> Definition:
    sets = draft.definition.get("stimuli")
    for each in sets if isinstance(sets, list) else ():
        if isinstance(each, dict) and isinstance(each.get("patterns"), str):
            each["patterns"] = read_body(each["patterns"].encode(), dict)
    return parse_definition(draft.definition)


def _previews(definition: Definition, index: int) -> list[dict[str, str]]:
    source, size = definition.stimuli[index], dot_size(definition)
    count = max(min(PREVIEWS_PER_SET, PREVIEW_DOTS_PER_SET // max(source.sizes)), 1)
    try:
        patterns = list(islice(set_patterns(source), count))
    except ValueError as error:
        raise DefinitionError([Problem(("stimuli", index), str(error))]) from None
    return [
        {"name": each.name, "svg": stimulus_svg(each.points, each.box, size)} for each in patterns
    ]
