"""Signing in and out, setting a password, and one's own API tokens."""

import re

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from webapp.accounts import users
from webapp.storage import db
from webapp.storage.models import ApiToken
from webapp.studies import audit
from webapp.web.access import in_person, public
from webapp.web.security import limiter, sign_in, sign_out

blueprint = Blueprint("accounts", __name__)

TOO_MANY = "Too many wrong passwords. Wait a few minutes, then try again."


def _typed_name() -> str:
    return request.form.get("name", "").strip().lower()[:100]


@blueprint.route("/login", methods=["GET", "POST"])
@public
@limiter.limit("60 per 5 minutes", methods=["POST"], error_message=TOO_MANY)
@limiter.limit("10 per 5 minutes", key_func=_typed_name, methods=["POST"], error_message=TOO_MANY)
def login() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("accounts/login.html", any_account=users.any_account())
    user = users.check_password(_typed_name(), request.form.get("password", ""))
    if user is None:
        flash("The name or the password is wrong.", "error")
        return render_template("accounts/login.html", any_account=True), 401
    for limit in limiter.current_limits:  # only failures count towards a lock-out
        limiter.limiter.clear(limit.limit, *limit.request_args)
    sign_in(user)
    wanted = request.args.get("next", "")
    is_local = re.fullmatch(r"/(?![/\\])[^\s\\]*", wanted)
    return redirect(request.script_root + wanted if is_local else url_for("studies.index"))


@blueprint.post("/logout")
@in_person
def logout() -> ResponseReturnValue:
    sign_out()
    return redirect(url_for(".login"))


@blueprint.route("/setup/<secret>", methods=["GET", "POST"])
@public
def setup(secret: str) -> ResponseReturnValue:
    link = users.find_link(secret)
    if link is None:
        abort(404, "This link is used up or out of date. Ask an administrator for a new one.")
    if request.method == "POST":
        try:
            sign_in(users.use_link(link, _typed_name(), request.form.get("password", "")))
            return redirect(url_for("studies.index"))
        except ValueError as error:
            db.session.rollback()
            flash(str(error), "error")
    page = render_template("accounts/setup.html", user=link.user)
    return page, 422 if request.method == "POST" else 200


@blueprint.get("/account")
@in_person
def show() -> ResponseReturnValue:
    tokens = db.session.scalars(select(ApiToken).filter_by(user_id=current_user.id)).all()
    new_token = session.pop("new_token", None)
    return render_template("accounts/show.html", tokens=tokens, new_token=new_token)


@blueprint.post("/account/password")
@in_person
@limiter.limit("10 per 5 minutes", key_func=lambda: str(current_user.id), error_message=TOO_MANY)
def change_password() -> ResponseReturnValue:
    user = users.check_password(current_user.name, request.form.get("current", ""))
    try:
        if user is None:
            raise ValueError("The current password is wrong.")
        users.set_password(user, request.form.get("password", ""))
        sign_in(user)
        flash("Your password is changed, your tokens are revoked, and other browsers signed out.")
    except ValueError as error:
        flash(str(error), "error")
    return redirect(url_for(".show"))


@blueprint.post("/account/tokens")
@in_person
def add_token() -> ResponseReturnValue:
    session["new_token"] = users.new_api_token(current_user, request.form.get("label", ""))
    return redirect(url_for(".show"))


@blueprint.post("/account/tokens/<int(max=2147483647):token_id>/revoke")
@in_person
def revoke_token(token_id: int) -> ResponseReturnValue:
    token = db.first_or_404(select(ApiToken).filter_by(id=token_id, user_id=current_user.id))
    db.session.delete(token)
    audit.record(None, "revoked an API token", token.label)
    db.session.commit()
    flash("The token is revoked.")
    return redirect(url_for(".show"))
