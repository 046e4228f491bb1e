"""The administrator's list of accounts."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from webapp.accounts import users
from webapp.storage import db
from webapp.storage.models import AccountLink, User, now
from webapp.studies import audit
from webapp.web.access import admin_only
from webapp.web.forms import change
from webapp.web.paging import paged

blueprint = Blueprint("users", __name__, url_prefix="/accounts")

ONE = "/<int(max=2147483647):user_id>"


@blueprint.get("")
@admin_only
def index() -> str:
    invited, secret = session.pop("new_link", (None, None))
    page = paged(audit.event_ids(None), 50)
    waiting = select(AccountLink.user_id).where(AccountLink.expires_at > now())
    return render_template(
        "accounts/users.html",
        users=db.session.scalars(select(User).order_by(User.name)).all(),
        with_link=set(db.session.scalars(waiting)),
        invited=invited,
        link=secret and url_for("accounts.setup", secret=secret, _external=True),
        page=page,
        events=audit.events(page.rows),
    )


@blueprint.post("")
@admin_only
def add() -> ResponseReturnValue:
    with change():
        _invite(users.add_user(request.form.get("name", ""), "admin" in request.form))
    return redirect(url_for(".index"))


@blueprint.post(f"{ONE}/link")
@admin_only
def new_link(user_id: int) -> ResponseReturnValue:
    _invite(_user(user_id))
    return redirect(url_for(".index"))


@blueprint.post(f"{ONE}/delete")
@admin_only
def delete(user_id: int) -> ResponseReturnValue:
    with change():
        inherited = ", ".join(each.slug for each in users.delete_user(_user(user_id), current_user))
        rest = (
            f"You now own what it owned alone: {inherited}." if inherited else "Its studies remain."
        )
        flash(f"The account is deleted. {rest}")
    return redirect(url_for(".index"))


def _user(user_id: int) -> User:
    return db.get_or_404(User, user_id, description="That account has been deleted.")


def _invite(user: User) -> None:
    """The next page shows the link, so that reloading it makes no other."""
    session["new_link"] = user.name, users.new_link(user, current_user.id)
