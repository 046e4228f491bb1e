"""`dotlab import`."""

from pathlib import Path

import click

from webapp.cli.export import clean_up_when_terminated
from webapp.cli.options import FILE, parse_grid
from webapp.cli.storage import data_option, stored_studies


@click.command("import")
@click.argument("export", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--stimuli", type=FILE, help="A table of stimulus, dot, x and y.")
@click.option("--responses", type=FILE, help="A table of participant, stimulus, dot and group.")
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
    responses: Path | None,
    slug: str | None,
    title: str | None,
    grid: tuple[int, int] | None,
    owner: str | None,
    data: Path | None,
) -> None:
    """Make a closed study from a data set, and print its short name.

    Give EXPORT, a folder or zip file with stimuli.csv and responses.csv, or the two tables.
    """
    from dataclasses import replace

    from analysis.files.datasets import read_dataset, read_package
    from analysis.files.packages import open_package
    from webapp.accounts import find_user
    from webapp.importing.names import free_slug
    from webapp.importing.storing import import_study

    clean_up_when_terminated()
    package = None
    if export and not (stimuli or responses):
        dataset, source = read_package(package := open_package(export)), export
    elif stimuli and responses and not export:
        dataset, source = read_dataset(stimuli, responses), responses
    else:
        raise click.UsageError("give either EXPORT, or both --stimuli and --responses")
    if grid:
        dataset = replace(dataset, options=replace(dataset.options, grid=grid))
    title = title or dataset.title or source.resolve().stem
    with stored_studies(data, create=True):
        user = find_user(owner) if owner else None
        if owner and user is None:
            raise ValueError(f"there is no account {owner!r}")
        click.echo(import_study(slug or free_slug(title), title, dataset, package, user).slug)


COMMANDS = [import_data]
