"""The page at a study's link. Its script does the rest through the participants' API."""

from typing import Any

from flask import Blueprint, Response, abort, render_template, request, send_file, url_for
from sqlalchemy import select

from analysis.tasks import Task, settable_tasks, tasks
from webapp.definition import Definition
from webapp.pages.participant_api import ENTRY_RATE
from webapp.participation import wording
from webapp.participation.arrival import turn_away
from webapp.participation.endings import without_code
from webapp.participation.identity import Visitor
from webapp.participation.links import Link, read_link
from webapp.participation.previews import is_preview_key
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Study
from webapp.studies.designs import design_of
from webapp.web.access import cookieless
from webapp.web.security import limiter

blueprint = Blueprint("study_page", __name__)


@blueprint.route("/s/<slug>", methods=["GET", "POST"])
@cookieless
@limiter.limit(ENTRY_RATE)
def show(slug: str) -> tuple[str, int]:
    """A browser that cannot run the script posts here to leave."""
    study = db.session.scalar(select(Study).filter_by(slug=slug))
    preview = request.args.get("preview")
    if study is None:
        return _page(None, notice="unknown_study"), 404
    if preview is not None and not is_preview_key(study, preview):
        return _page(None, notice="preview_expired"), 403
    if study.state == "draft" and preview is None:
        return _page(None, notice="study_not_open"), 403
    definition = design_of(study.version).definition
    link = read_link(study, request.query_string.decode(errors="replace"))
    if preview is not None:
        link = Link("id", request.args.get("id"), {}, admits=True)
    if link is None:
        way_back = without_code(definition.recruitment, "turned_away")
        return _page(definition, notice="broken_link", ending=way_back), 400
    if request.method == "POST":
        return _leave(study, definition, Visitor(link.participant_id, preview=preview)), 200
    config = {
        "api": f"{request.script_root}/api",
        "slug": slug,
        "tasks": {task.name: task_script(task) for task in settable_tasks()},
        "likelyTasks": [each.task or definition.task for each in definition.blocks]
        or [definition.task],
        # A draft's previews, or a deleted study's answers, must not be resumed in its successor.
        "scope": f"{slug} {study.version.uid if preview else study.created_at}",
        "preview": preview,
        "idParameter": link.id_parameter,
        "participantId": link.participant_id,
        "details": link.details,
        "admits": link.admits,
        "wayBack": without_code(definition.recruitment, "turned_away"),
        "title": definition.title,
        "consent": wording.consent_html(definition),
        "consentDigest": wording.consent_digest(definition),
        "device": definition.device.model_dump(),
    }
    return _page(definition, config=config), 200


@blueprint.get("/tasks/<name>.js")
@cookieless
def added_script(name: str) -> Response:
    """The ES module of a task from another package."""
    script = next((task.script for task in tasks() if task.name == name), None)
    return send_file(script or abort(404), "text/javascript")


def task_script(task: Task) -> str:
    if task.script:
        return url_for("study_page.added_script", name=task.name)
    return url_for("static", filename=f"js/study/tasks/{task.name}.js")


def _leave(study: Study, definition: Definition, visitor: Visitor) -> str:
    try:
        ending = turn_away(study, visitor, "incompatible_device")
    except Refusal:  # they have taken part in another browser
        ending = without_code(definition.recruitment, "turned_away")
    title = "incompatible_device_title"
    return _page(definition, notice="device_browser", notice_title=title, ending=ending)


def _page(definition: Definition | None, **context: Any) -> str:
    title = definition.title if definition else "dotlab"
    return render_template(
        "study_page.html", title=title, **wording.page_wording(definition), **context
    )
