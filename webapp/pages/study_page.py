"""The page at a study's link. Its script does the rest through the participants' API."""

from typing import Any

from flask import Blueprint, render_template, request
from sqlalchemy import select

from webapp.access import cookieless
from webapp.definition import Definition
from webapp.errors import Refusal
from webapp.participation import wording
from webapp.participation.entry import checked_id, is_preview_key
from webapp.participation.links import link_parameters
from webapp.storage import db
from webapp.storage.models import Study
from webapp.studies import design_of

blueprint = Blueprint("study_page", __name__)

RIGHT_TO_LEFT = ("ar", "dv", "fa", "he", "ps", "ur", "yi")


@blueprint.get("/s/<slug>")
@cookieless
def show(slug: str) -> tuple[str, int]:
    study = db.session.scalar(select(Study).filter_by(slug=slug))
    preview = request.args.get("preview")
    if study is None:
        return _notice(None, "unknown_study"), 404
    if preview is not None and not is_preview_key(study, preview):
        return _notice(None, "preview_expired"), 403
    if study.state == "draft" and preview is None:
        return _notice(None, "study_not_open"), 403
    definition = design_of(study.version).definition
    id_parameter, *others = link_parameters(definition.recruitment)
    given = request.args.get(id_parameter)
    if preview is None and _is_broken(given, definition):
        return _notice(definition, "broken_link"), 400
    config = {
        "api": f"{request.script_root}/api",
        "slug": slug,
        # A draft's previews, or a deleted study's answers, must not be resumed in its successor.
        "scope": f"{slug} {study.version.uid if preview else study.created_at}",
        "state": "open" if preview else study.state,
        "preview": preview,
        "idParameter": id_parameter,
        "participantId": given.strip() if given else None,
        "details": {name: request.args[name][:200] for name in others if name in request.args},
        "title": definition.title,
        "consent": wording.consent_html(definition),
        "device": definition.device.model_dump(),
    }
    return _page(definition, config=config), 200


def _is_broken(given: str | None, definition: Definition) -> bool:
    try:
        checked_id(given)
    except Refusal:
        return True
    return given is None and definition.recruitment.service != "anonymous"


def _notice(definition: Definition | None, key: str) -> str:
    return _page(definition, notice=key)


def _page(definition: Definition | None, **context: Any) -> str:
    language = definition.language if definition else "en"
    return render_template(
        "study_page.html",
        title=definition.title if definition else "dotlab",
        language=language,
        direction="rtl" if language.split("-")[0] in RIGHT_TO_LEFT else "ltr",
        texts=wording.plain_texts(definition),
        **context,
    )
