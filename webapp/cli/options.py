"""The kinds of value that several commands take."""

import re
from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
PEOPLE = click.Choice(["real", "simulated", "preview", "all"])


def parse_grid(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise click.BadParameter(f"give a width and a height, such as 80x80, not {text!r}")
    return int(sides[1]), int(sides[2])
