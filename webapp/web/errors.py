"""Refusals, and how every error reaches a script (JSON) or a person (a page)."""

import logging

from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from webapp.refusals import Refusal
from webapp.storage import db

log = logging.getLogger(__name__)


def handle_errors(app: Flask) -> None:
    app.register_error_handler(Refusal, _respond)
    app.register_error_handler(HTTPException, _from_http)
    app.register_error_handler(OperationalError, _from_database)
    app.register_error_handler(IntegrityError, _from_clash)
    app.register_error_handler(PoolTimeout, _from_database)


def wants_json() -> bool:
    return (
        request.path.startswith("/api/")
        or request.is_json
        or (request.authorization is not None and request.authorization.type == "bearer")
        or request.accept_mimetypes.best == "application/json"
    )


def route() -> str:
    """The request, for the log. The address itself may hold a secret or a recruiter's ID."""
    return f"{request.method} {request.url_rule or '(no such route)'}"


def _respond(refusal: Refusal) -> ResponseReturnValue:
    if request.url_rule is not None:
        log.info("%s answered %d %s", route(), refusal.status, refusal.code)
    if wants_json():
        return jsonify(error=refusal.message, code=refusal.code), refusal.status
    return render_template("error.html", refusal=refusal), refusal.status


def _from_http(error: HTTPException) -> ResponseReturnValue:
    message = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        limit = (request.max_content_length or 0) / 2**20
        message = f"That is too large to send: the limit is {limit:,.0f} MiB."
    return _respond(Refusal(error.code or 500, error.name.lower().replace(" ", "_"), message))


def _from_clash(error: IntegrityError) -> ResponseReturnValue:
    """Of two requests that add or delete the same thing at once, the database refuses one."""
    db.session.rollback()
    log.warning("%s clashed with another request: %s", route(), type(error.orig).__name__)
    message = "Another request changed the same thing just now. Look again, and repeat if need be."
    return _respond(Refusal(503, "unavailable", message))


def _from_database(error: Exception) -> ResponseReturnValue:
    log.error("the database refused a request: %s", getattr(error, "orig", error))
    message = "The database is not available just now. Try again shortly."
    return _respond(Refusal(503, "unavailable", message))
