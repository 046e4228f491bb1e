"""Who may call a view. Each one carries one of these decorators, or it is refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast, get_args
from urllib.parse import urlsplit

from flask import abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import Select

from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Membership, Study, TeamRole, User
from webapp.studies.lifecycle import all_studies
from webapp.web.errors import wants_json

View = TypeVar("View", bound=Callable[..., Any])
ROLES: tuple[TeamRole, ...] = get_args(TeamRole)


def _marked(view: View, access: str) -> View:
    view.access = access  # type: ignore[attr-defined]
    return view


def public(view: View) -> View:
    """Open to anyone. Its forms are still protected against cross-site requests."""
    return _marked(view, "public")


def cookieless(view: View) -> View:
    """For participants and monitors: it uses no cookie, and checks any token itself."""
    return _marked(view, "cookieless")


def ask_to_sign_in() -> ResponseReturnValue:
    if wants_json():
        raise Refusal(401, "unauthorized", "Sign in, or send a valid API token.")
    wanted = request.full_path
    if request.method != "GET":  # return to the form's page: its action may take only posts
        flash("You were signed out, so nothing was changed. Sign in, then try again.", "error")
        page = urlsplit(request.referrer or "")
        wanted = f"{page.path.removeprefix(request.script_root)}?{page.query}"
    return redirect(url_for("accounts.login", next=wanted.rstrip("?") or None))


def signed_in(view: View) -> View:
    @wraps(view)
    def checked(**arguments: Any) -> Any:
        return view(**arguments) if current_user.is_authenticated else ask_to_sign_in()

    return _marked(cast(View, checked), "signed_in")


def in_person(view: View) -> View:
    """For managing accounts. With an API token, a leak of it could outlast its revocation."""

    @wraps(view)
    def checked(**arguments: Any) -> Any:
        if g.get("by_token"):
            abort(403, "An API token cannot manage accounts or tokens: sign in with a password.")
        return view(**arguments)

    return signed_in(cast(View, checked))


def admin_only(view: View) -> View:
    @wraps(view)
    def checked(**arguments: Any) -> Any:
        if not current_user.is_admin:
            abort(403, "Only an administrator can do this.")
        return view(**arguments)

    return _marked(cast(View, in_person(checked)), "admin")


def study_role(needed: TeamRole) -> Callable[[View], View]:
    """Replace the route's `slug` by `study`, for users with at least the `needed` role in it."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(slug: str, **arguments: Any) -> Any:
            return view(study=require_study(slug, needed), **arguments)

        return _marked(cast(View, signed_in(checked)), needed)

    return decorate


def require_study(slug: str, needed: TeamRole) -> Study:
    """The study, also as `g.study`. Outsiders cannot tell that it exists."""
    study = db.session.scalar(visible_studies(current_user).where(Study.slug == slug))
    if study is None:
        abort(404, "There is no such study, or you are not on its team.")
    g.study = study
    g.role = (
        "owner"
        if current_user.is_admin
        else db.session.get_one(Membership, (study.id, current_user.id)).role
    )
    if not can(needed):
        abort(403, f"This needs the {needed} role in this study, and yours is {g.role}.")
    return study


def can(needed: TeamRole) -> bool:
    """Whether the user has at least this role in `g.study`."""
    return ROLES.index(g.role) >= ROLES.index(needed)


def visible_studies(user: User) -> Select[Study]:
    studies = all_studies()
    return studies if user.is_admin else studies.join(Membership).filter_by(user_id=user.id)
