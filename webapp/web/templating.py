"""Filters and globals for the templates."""

import math
from datetime import UTC, datetime
from typing import Any

from flask import Flask, request, url_for

from webapp.storage.models import now
from webapp.web.access import can


def add_template_helpers(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.policies["json.dumps_kwargs"] = {}  # Jinja would sort the keys
    app.jinja_env.filters.update(utc=utc, ago=ago, percent=percent, decimal=decimal, plural=plural)
    app.jinja_env.globals.update(can=can, url_with=url_with)


def utc(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M UTC")


def ago(moment: float) -> str:
    seconds = now() - moment
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1)):
        if seconds >= max(length, 10):
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"


def percent(fraction: float | None, places: int = 1) -> str:
    return "–" if fraction is None or math.isnan(fraction) else f"{fraction:.{places}%}"


def decimal(value: float | None, places: int = 3) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:.{places}f}"


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def url_with(**changes: Any) -> str:
    """This page's address, with some query parameters replaced."""
    query = {name: value for name, value in request.args.items() if not name.startswith("_")}
    query.pop("endpoint", None)
    return url_for(str(request.endpoint), **{**query, **(request.view_args or {}), **changes})
