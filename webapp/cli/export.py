"""`dotlab export` and `dotlab payments`."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import click

from webapp.cli.options import PEOPLE
from webapp.cli.storage import data_option, stored_studies
from webapp.exporting import FORMATS

# Arrow's own allocator holds on to tens of MB that an export has finished with.
LEAN_ARROW = ("ARROW_DEFAULT_MEMORY_POOL", "system")


@click.command()
@click.argument("slug")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, allow_dash=True),
    help="A folder, a file that ends in .zip, or - for a zip on standard output.",
)
@click.option("--format", "form", type=click.Choice(FORMATS), default="csv", show_default=True)
@click.option(
    "--people",
    type=PEOPLE,
    default="real",
    show_default=True,
)
@click.option(
    "--progress",
    type=click.Choice(["all", "finished", "unfinished"]),
    default="all",
    show_default=True,
)
@click.option("--with-excluded", is_flag=True, help="Keep excluded participants' answers too.")
@data_option
def export(
    slug: str,
    out: Path,
    form: str,
    people: str,
    progress: str,
    with_excluded: bool,
    data: Path | None,
) -> None:
    """Write a study's data as a data package, with pseudonyms only."""
    os.environ.setdefault(*LEAN_ARROW)
    from webapp.exporting.destinations import into_folder, into_zip
    from webapp.exporting.package import export_study
    from webapp.exporting.scope import Scope
    from webapp.studies.lifecycle import find_study

    clean_up_when_terminated()
    scope = Scope(people, progress, with_excluded)
    with stored_studies(data), ExitStack() as stack:
        study = find_study(slug)
        if str(out) == "-" or out.suffix.lower() == ".zip":
            destination = stack.enter_context(into_zip(stack.enter_context(_output(out))))
        else:
            destination = stack.enter_context(into_folder(out))
        counted = export_study(study, scope, form, destination)
    click.echo(f"Exported {scope}. Participants with answers: {counted:,}.", err=True)


@click.command()
@click.argument("slug")
@click.option(
    "--out",
    default="-",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True),
    help="A CSV file.  [default: standard output]",
)
@data_option
def payments(slug: str, out: Path, data: Path | None) -> None:
    """List who took part, with recruiters' IDs. Keep it private."""
    from webapp.exporting.payments import write_payment_list
    from webapp.studies.lifecycle import find_study

    with stored_studies(data), _output(out) as file:
        write_payment_list(find_study(slug), file)


def clean_up_when_terminated() -> None:
    """Make SIGTERM unwind the command as Ctrl-C does."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, previous))


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    from analysis.files.writing import replacing

    if str(path) == "-":
        yield sys.stdout.buffer
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            yield file


COMMANDS = [export, payments]
