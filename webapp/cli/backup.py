"""`dotlab backup`, `restore` and `move`."""

from pathlib import Path

import click

from webapp.cli.options import FILE
from webapp.cli.storage import DATABASE_VARIABLE, data_option, stored_studies


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path, data: Path | None) -> None:
    """Write everything to one new FILE, while studies go on."""
    from webapp.storage.copying import back_up

    with stored_studies(data):
        back_up(file)
    click.echo(f"Wrote {file}. It holds recruiters' IDs, so keep it private.")


@click.command()
@click.argument("file", type=FILE)
@data_option
def restore(file: Path, data: Path | None) -> None:
    """Load a backup into an empty folder or database."""
    from webapp.storage import copying

    with stored_studies(data, create=True):
        copying.restore(file)
    click.echo(f"Restored {file}.")


@click.command()
@click.argument("url")
@data_option
def move(url: str, data: Path | None) -> None:
    """Copy a stopped server's SQLite data into the empty PostgreSQL database at URL."""
    from webapp.settings import Settings
    from webapp.storage import copying

    with stored_studies(data):
        copying.move(Settings(Path(), url).url)
    click.echo(f"Copied. Set {DATABASE_VARIABLE}, and start dotlab without --data.")


COMMANDS = [backup, restore, move]
