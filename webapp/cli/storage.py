"""The options of every command that uses stored studies."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from flask import Flask

Command = TypeVar("Command", bound=Callable[..., Any])
DATABASE_VARIABLE = "DOTLAB_DATABASE_URL"


def data_option(command: Command) -> Command:
    return click.option(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        envvar="DOTLAB_DATA",
        help=f"The data folder.  [default: {DATABASE_VARIABLE} if it is set, else ./dotlab-data]",
    )(command)


def database_url(data: Path | None) -> str | None:
    return None if data else os.environ.get(DATABASE_VARIABLE)


def open_app(
    data: Path | None, create: bool = False, with_pages: bool = False, proxies: int = 0
) -> "Flask":
    """Only with `create` does a folder without a database get one."""
    from webapp.app import create_app
    from webapp.settings import DATABASE_FILE, Settings

    url = database_url(data)
    settings = Settings(data or Path("dotlab-data"), url, proxies)
    if not (create or url or (settings.data / DATABASE_FILE).exists()):
        raise ValueError(f"{settings.data} holds no dotlab data: name the right folder with --data")
    with _database_errors():
        return create_app(settings, with_pages)


@contextmanager
def stored_studies(data: Path | None, create: bool = False) -> Iterator[None]:
    """Make `db.session` usable, and commit it at the end."""
    from webapp.storage import db

    with open_app(data, create).app_context(), _database_errors():
        try:
            yield
            db.session.commit()
        finally:
            db.session.close()
            db.engine.dispose()


@contextmanager
def _database_errors() -> Iterator[None]:
    from sqlalchemy.exc import DatabaseError

    try:
        yield
    except DatabaseError as error:
        raise ValueError(f"the database failed: {error.orig}") from None
