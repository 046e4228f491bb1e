"""The protections that apply to every request."""

import threading
from collections.abc import Callable
from datetime import timedelta

from flask import Flask, Request, Response, abort, current_app, g, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_login import LoginManager, current_user, login_user
from flask_wtf.csrf import CSRFError, CSRFProtect
from limits.storage import MemoryStorage
from werkzeug.middleware.proxy_fix import ProxyFix

from webapp.accounts import users
from webapp.refusals import Refusal
from webapp.storage.models import User
from webapp.web.access import View, ask_to_sign_in

MAX_BODY_BYTES = 4 * 2**20
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # links hold recruiters' IDs
}


class _Counts(MemoryStorage):
    """Rate counts, in each process's memory so that no address is ever stored."""

    STORAGE_SCHEME = ["dotlab"]  # noqa: RUF012
    _turn = threading.Lock()

    def incr(self, key: str, expiry: float, amount: int = 1) -> int:
        with self._turn:  # or two threads may start the same expiry timer, and one request fails
            return super().incr(key, expiry, amount)


limiter = Limiter(get_remote_address, storage_uri="dotlab://")
limiter.request_filter(lambda: request.method != "POST")  # only posts have limits
csrf = CSRFProtect()


class _Sessions(SecureCookieSessionInterface):
    """The cookie follows the scheme and the prefix that the request came by."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if request.path.startswith("/api/participant/"):
            return None  # saving a trial reads no cookie, and need not wait for one
        return super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def protect(app: Flask, proxies: int) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
        PERMANENT_SESSION_LIFETIME=timedelta(days=users.SESSION_DAYS),
        SESSION_REFRESH_EACH_REQUEST=False,
        SESSION_COOKIE_NAME="dotlab",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # a dashboard stays open for hours
    )
    app.session_interface = _Sessions()
    if proxies:
        app.wsgi_app = ProxyFix(  # type: ignore[method-assign]
            app.wsgi_app, x_for=proxies, x_proto=1, x_host=1, x_prefix=1
        )
    logins = LoginManager(app)
    logins.session_protection = None  # it would put a hash of the address in the cookie
    logins.user_loader(lambda key: users.user_by_session(key, session.get("sign_in", "")))
    logins.request_loader(lambda _request: _token_user())
    limiter.init_app(app)
    csrf.init_app(app)
    app.before_request(_guard)
    app.after_request(_add_headers)


def accepts(max_bytes: int) -> Callable[[View], View]:
    """Let a view take larger bodies, from users who are signed in."""

    def decorate(view: View) -> View:
        view.max_bytes = max_bytes  # type: ignore[attr-defined]
        return view

    return decorate


def sign_in(user: User) -> None:
    sign_out()
    session.permanent = True
    session["sign_in"] = users.start_session(user)
    login_user(user)


def sign_out() -> None:
    """Ends this browser's session, in every copy of its cookie."""
    if "sign_in" in session:
        users.end_session(session["sign_in"])
    session.clear()


def bearer_token() -> str | None:
    given = request.authorization
    return given.token if given is not None and given.type == "bearer" else None


def _token_user() -> User | None:
    token = bearer_token()
    g.by_token = True  # this is asked only where no cookie names a user
    return users.user_by_api_token(token) if token else None


def _guard() -> ResponseReturnValue | None:
    if request.endpoint in (None, "static"):
        return None
    view = current_app.view_functions[request.endpoint]
    access = getattr(view, "access", None)
    if access is None:
        abort(403, "This page declares no access rule.")
    if "\0" in request.path or b"%00" in request.query_string:
        abort(400, "The address holds a null character.")
    if hasattr(view, "max_bytes") and current_user.is_authenticated:
        request.max_content_length = view.max_bytes
    if access == "cookieless" or request.method in ("GET", "HEAD", "OPTIONS"):
        return None
    if access != "public" and not current_user.is_authenticated:
        return ask_to_sign_in()
    if bearer_token() is None:  # another site cannot make a browser send that header
        _check_origin()
    if any("\0" in value for _, value in request.form.items(multi=True)):
        abort(400, "The form holds a null character.")
    return None


def _check_origin() -> None:
    try:
        csrf.protect()
    except CSRFError as error:
        message = "That page was out of date, so nothing was changed. Reload it, and try again."
        if "referrer" in str(error.description):
            message = "The request did not name this site as its origin, so nothing was changed."
            message += " Let your browser send referrers, or check the proxy's forwarded headers."
        raise Refusal(400, "outdated_page", message) from None


def _add_headers(response: Response) -> Response:
    response.headers.extend(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
