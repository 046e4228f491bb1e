"""`dotlab import`."""

from pathlib import Path

import click

from webapp.cli.export import clean_up_when_terminated
from webapp.cli.options import parse_grid, show_notice, table_options
from webapp.cli.storage import data_option, stored_studies


@click.command("import")
@click.argument("export", required=False, type=click.Path(exists=True, path_type=Path))
@table_options
@click.option("--slug", help="The study's short name.  [default: from its title]")
@click.option("--title", help="[default: the export's, else the folder's or the file's name]")
@click.option(
    "--grid", metavar="WxH", callback=parse_grid, help="Compute CODE on this grid, such as 80x80."
)
@click.option("--owner", help="The account that owns it. Else only administrators see it.")
@data_option
def import_data(
    export: Path | None,
    stimuli: Path | None,
    responses: tuple[Path, ...],
    stray_label: str | None,
    missing_as_stray: bool,
    slug: str | None,
    title: str | None,
    grid: tuple[int, int] | None,
    owner: str | None,
    data: Path | None,
) -> None:
    """Make a closed study from a data set, and print its short name.

    Give EXPORT, a folder or zip file with stimuli.csv and responses.csv, or the tables.
    """
    from webapp.importing.files import read_incoming

    if bool(stimuli) != bool(responses) or bool(export) == bool(stimuli):
        raise click.UsageError("give either EXPORT, or both --stimuli and --responses")
    clean_up_when_terminated()
    incoming = read_incoming(export, stimuli, responses, stray_label, missing_as_stray, grid)
    with stored_studies(data, create=True):
        stored = incoming.store(slug, title, owner)
    click.echo(stored["slug"])
    for notice in stored.get("notices", []):
        show_notice(notice)


COMMANDS = [import_data]
