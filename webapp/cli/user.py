"""`dotlab user`: accounts, from the server's command line."""

from pathlib import Path

import click

from webapp.cli.storage import data_option, stored_studies


@click.group()
def user() -> None:
    """Add accounts and reset passwords."""


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Let it see every study and manage accounts.")
@data_option
def add(name: str, admin: bool, data: Path | None) -> None:
    """Add an account, and print the link that sets its password."""
    from webapp.accounts import users

    with stored_studies(data, create=True):
        is_first = not users.any_account()
        _print_link(users.new_link(users.add_user(name, admin or is_first)))


@user.command()
@click.argument("name")
@data_option
def reset(name: str, data: Path | None) -> None:
    """Print a one-time link that sets a new password."""
    from webapp.accounts import users

    with stored_studies(data):
        found = users.find_user(name)
        if found is None:
            raise ValueError(f"there is no account {name!r}: `dotlab user list` shows them")
        _print_link(users.new_link(found))


@user.command("list")
@data_option
def list_users(data: Path | None) -> None:
    """List the accounts."""
    from sqlalchemy import select

    from webapp.storage import db
    from webapp.storage.models import User

    with stored_studies(data):
        for each in db.session.scalars(select(User).order_by(User.name)):
            click.echo(f"{each.name}\tadministrator" if each.is_admin else each.name)


def _print_link(secret: str) -> None:
    click.echo(f"Add this to the server's address, and open it within a week:\n/setup/{secret}")


COMMANDS = [user]
