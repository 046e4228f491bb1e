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
    from dataclasses import replace

    from analysis.files.datasets import Reading, read_dataset, read_package
    from analysis.files.packages import open_package
    from analysis.files.strays import Strays
    from webapp.importing.limits import dot_limit

    if bool(stimuli) != bool(responses) or bool(export) == bool(stimuli):
        raise click.UsageError("give either EXPORT, or both --stimuli and --responses")
    clean_up_when_terminated()
    package = open_package(export) if export else None
    notices: list[str] = []
    reading = Reading(Strays(stray_label, missing_as_stray), dot_limit(package), notices.append)
    dataset = (
        read_package(package, reading)
        if package
        else read_dataset(stimuli or "", responses, reading=reading)
    )

    # Only now, so that a bad file is refused without waiting for them.
    from analysis.skips import grid_notices, require_usable_grid
    from webapp.accounts.users import find_user
    from webapp.importing.names import free_slug
    from webapp.importing.notices import import_notices
    from webapp.importing.storing import import_study

    if grid:
        dataset = replace(dataset, options=replace(dataset.options, grid=grid))
        require_usable_grid(dataset)
    notices += grid_notices(dataset)
    title = title or dataset.title or (export or responses[0]).resolve().stem
    with stored_studies(data, create=True):
        user = find_user(owner) if owner else None
        if owner and user is None:
            raise ValueError(f"there is no account {owner!r}")
        study = import_study(slug or free_slug(title), title, dataset, package, user, notices)
        click.echo(study.slug)
        for notice in import_notices(study.slug):
            show_notice(notice)


COMMANDS = [import_data]
