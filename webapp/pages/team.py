"""Who works on a study, the log of what they did, and deleting the study."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from webapp.accounts import users
from webapp.erasure.deletion import delete_study
from webapp.storage import db
from webapp.storage.models import Membership, Study
from webapp.studies import audit
from webapp.studies.lifecycle import lock
from webapp.web.access import ROLES, study_role, visible_studies
from webapp.web.forms import change
from webapp.web.paging import paged

blueprint = Blueprint("team", __name__, url_prefix="/studies/<slug>")


@blueprint.get("/team")
@study_role("viewer")
def show(study: Study) -> str:
    page = paged(audit.event_ids(study), 50)
    return render_template(
        "studies/team.html",
        members=_members(study),
        roles=ROLES,
        page=page,
        events=audit.events(page.rows),
    )


@blueprint.post("/team")
@study_role("owner")
def set_role(study: Study) -> ResponseReturnValue:
    with change("The team is changed."):
        _set_role(study, request.form.get("name", ""), request.form.get("role", ""))
    has_left = db.session.scalar(visible_studies(current_user).where(Study.id == study.id)) is None
    return redirect(url_for("studies.index") if has_left else url_for(".show", slug=study.slug))


@blueprint.post("/delete")
@study_role("owner")
def delete(study: Study) -> ResponseReturnValue:
    after = url_for(".show", slug=study.slug)
    with change("The study and its data are deleted."):
        if request.form.get("slug") != study.slug:
            raise ValueError(f"type {study.slug} to confirm.")
        if study.state in ("open", "paused"):
            raise ValueError("close the study before deleting it.")
        delete_study(study)
        after = url_for("studies.index")
    return redirect(after)


def _members(study: Study) -> list[Membership]:
    return list(
        db.session.scalars(
            select(Membership).filter_by(study_id=study.id).order_by(Membership.user_id)
        )
    )


def _set_role(study: Study, name: str, role: str) -> None:
    """Any `role` that is not one removes the user from the team."""
    user = users.find_user(name)
    if user is None:
        raise ValueError("there is no account with that name. An administrator can add one.")
    lock(study)
    members = {member.user_id: member for member in _members(study)}
    owners = [member.user_id for member in members.values() if member.role == "owner"]
    if owners == [user.id] and role != "owner":
        raise ValueError("a study keeps at least one owner: name another first.")
    if role in ROLES:
        db.session.merge(Membership(study_id=study.id, user_id=user.id, role=role))
        audit.record(study, "set a role", f"{user.name}: {role}")
    elif user.id in members:
        db.session.delete(members[user.id])
        audit.record(study, "removed a member", user.name)
