"""The dashboard's facts and actions as JSON, for scripts with an API token."""

from dataclasses import asdict
from typing import Any

import msgspec
from flask import Blueprint, request
from flask_login import current_user
from sqlalchemy import select

from webapp.definition import parse_definition
from webapp.definition.limits import MAX_FILE_BYTES, check_bulk
from webapp.participation import exclusion
from webapp.participation.bodies import read_body
from webapp.participation.links import recruiting_link
from webapp.results.leaderboard import live_scores
from webapp.results.roster import roster
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, State, Study
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import create_study, revise, set_state
from webapp.web.access import signed_in, study_role, visible_studies
from webapp.web.security import accepts

blueprint = Blueprint("researcher_api", __name__, url_prefix="/api/studies")

LISTED = ("pseudonym", "kind", "condition", "status", "trials", "trial_count", "exclusion_reason")


@blueprint.errorhandler(ValueError)
def refuse(error: ValueError) -> tuple[dict[str, str], int]:
    return {"error": str(error), "code": "invalid_request"}, 422


class StudyBody(msgspec.Struct):
    slug: str
    definition: dict[str, Any]


class StateBody(msgspec.Struct):
    state: State


class ExclusionBody(msgspec.Struct):
    reason: str | None


@blueprint.get("")
@signed_in
def list_studies() -> dict[str, Any]:
    return {
        "studies": [_describe(each) for each in db.session.scalars(visible_studies(current_user))]
    }


@blueprint.post("")
@signed_in
@accepts(MAX_FILE_BYTES)
def post_study() -> tuple[dict[str, Any], int]:
    body = read_body(_study_sized_body(), StudyBody)
    study = create_study(body.slug, parse_definition(body.definition), current_user)
    db.session.commit()
    return _describe(study), 201


@blueprint.get("/<slug>/definition")
@study_role("editor")
def get_definition(study: Study) -> dict[str, Any]:
    return design_of(study.version).definition.to_dict()


@blueprint.put("/<slug>/definition")
@study_role("editor")
@accepts(MAX_FILE_BYTES)
def put_definition(study: Study) -> dict[str, Any]:
    revise(study, parse_definition(read_body(_study_sized_body(), dict)))
    db.session.commit()
    return _describe(study)


@blueprint.put("/<slug>/state")
@study_role("editor")
def put_state(study: Study) -> dict[str, Any]:
    set_state(study, read_body(request.get_data(), StateBody).state)
    db.session.commit()
    return _describe(study)


@blueprint.get("/<slug>/scores")
@study_role("viewer")
def scores(study: Study) -> dict[str, Any]:
    live = live_scores(study, Selection.from_query(request.args))
    rows = [
        {"task": board.task.name, "model": each.model, "judgments": each.judgments, **each.scores}
        for board in live.boards
        for each in board.standings()
    ]
    return {"scores": rows, "panel_as_of": live.panel_as_of, "skipped": live.skipped}


@blueprint.get("/<slug>/participants")
@study_role("viewer")
def participants(study: Study) -> dict[str, Any]:
    people = roster(study, Selection.from_query(request.args).listed(study))
    rows = [
        {name: getattr(each, name) for name in LISTED} | {"flags": list(map(asdict, each.flags))}
        for each in reversed(people)
    ]
    return {"participants": rows}


@blueprint.put("/<slug>/participants/<pseudonym>/exclusion")
@study_role("editor")
def put_exclusion(study: Study, pseudonym: str) -> dict[str, Any]:
    """A reason excludes; null restores."""
    reason = read_body(request.get_data(), ExclusionBody).reason
    participant = db.first_or_404(
        select(Participant).filter_by(study_id=study.id, pseudonym=pseudonym)
    )
    if reason is None:
        exclusion.restore(participant)
    else:
        exclusion.exclude(participant, reason)
    db.session.commit()
    return {"pseudonym": pseudonym, "exclusion_reason": participant.exclusion_reason}


def _study_sized_body() -> bytes:
    check_bulk(request.get_data())
    return request.get_data()


def _describe(study: Study) -> dict[str, Any]:
    return {
        "slug": study.slug,
        "title": study.title,
        "state": study.state,
        "version": study.version_number,
        "link": recruiting_link(study),
    }
