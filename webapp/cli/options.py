"""The kinds of value that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from analysis import wording

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
PEOPLE = click.Choice(["real", "simulated", "preview", "all"])

Command = Callable[..., Any]
_TABLE_OPTIONS = (
    click.option("--stimuli", type=FILE, help="A table of stimulus, dot, x and y."),
    click.option(
        "--responses",
        type=FILE,
        multiple=True,
        help="A table of participant and stimulus, with dot and group, dot and role, or count."
        " Repeat it for each task.",
    ),
    click.option(
        "--stray-label",
        metavar="LABEL",
        help="The group that marks a dot in no group, such as 0 or -1.  [default: from the table]",
    ),
    click.option("--missing-as-stray", is_flag=True, help="A dot without a row is in no group."),
)


def table_options(command: Command) -> Command:
    """Adds the options for tables of stimuli and responses."""
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return command


def show_notice(text: str) -> None:
    click.echo(text, err=True)


def parse_grid(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[int, int] | None:
    try:
        return None if text is None else wording.parse_grid(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
