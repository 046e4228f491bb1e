"""The administrator's list of accounts."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from webapp import accounts, audit
from webapp.access import admin_only
from webapp.browsing import change, paged
from webapp.storage import db
from webapp.storage.models import User

blueprint = Blueprint("users", __name__, url_prefix="/accounts")

ONE = "/<int(max=2147483647):user_id>"


@blueprint.get("")
@admin_only
def index() -> str:
    return _page()


@blueprint.post("")
@admin_only
def add() -> str:
    user = None
    with change():
        user = accounts.add_user(request.form.get("name", ""), "admin" in request.form)
    return _page(user)


@blueprint.post(f"{ONE}/link")
@admin_only
def new_link(user_id: int) -> str:
    return _page(db.first_or_404(select(User).filter_by(id=user_id)))


@blueprint.post(f"{ONE}/delete")
@admin_only
def delete(user_id: int) -> ResponseReturnValue:
    user = db.first_or_404(select(User).filter_by(id=user_id))
    with change("The account is deleted. Its studies remain."):
        if user.id == current_user.id:
            raise ValueError("you cannot delete your own account.")
        audit.record(None, "deleted an account", user.name)
        db.session.delete(user)
    return redirect(url_for(".index"))


def _page(invited: User | None = None) -> str:
    """With a fresh password link for `invited`."""
    link = invited and url_for("accounts.setup", secret=accounts.new_link(invited), _external=True)
    page = paged(audit.event_ids(None), 50)
    return render_template(
        "accounts/users.html",
        users=db.session.scalars(select(User).order_by(User.name)).all(),
        invited=invited,
        link=link,
        page=page,
        events=audit.events(page.rows),
    )
