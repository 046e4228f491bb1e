"""`dotlab fit`."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webapp.cli.options import PEOPLE, show_notice, table_options
from webapp.cli.storage import data_option, stored_studies

if TYPE_CHECKING:
    from analysis.dataset import Dataset


@click.command()
@click.argument("export", required=False, type=click.Path(exists=True, path_type=Path))
@table_options
@click.option("--study", "slug", metavar="SLUG", help="A stored study.")
@click.option(
    "--people",
    type=PEOPLE,
    default="real",
    show_default=True,
    help="Whose trials of a stored study to use.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The weights file to write, ending in .json.",
)
@click.option(
    "--folds",
    type=click.IntRange(2, 100),
    default=10,
    show_default=True,
    help="How many sets of patterns to hold out in turn.",
)
@click.option("--from-scratch", is_flag=True, help="Do not start from the shipped weights.")
@click.option("--credit", help="Who collected and gave the judgments, for the weights file.")
@data_option
def fit(
    export: Path | None,
    stimuli: Path | None,
    responses: tuple[Path, ...],
    stray_label: str | None,
    missing_as_stray: bool,
    slug: str | None,
    people: str,
    out: Path,
    folds: int,
    from_scratch: bool,
    credit: str | None,
    data: Path | None,
) -> None:
    """Fit the cohesion model to an EXPORT, a stored study, or two files."""
    if bool(export) + bool(slug) + bool(stimuli) != 1 or bool(stimuli) != bool(responses):
        raise click.UsageError("give one of: an export, --study, or --stimuli with --responses")
    if out.suffix.lower() != ".json":
        raise click.UsageError("--out must name a file that ends in .json")

    from tqdm import tqdm

    from analysis.files.datasets import Reading, read_dataset, read_export
    from analysis.files.strays import Strays
    from analysis.files.writing import replacing
    from analysis.planning import fitting
    from analysis.planning.summary import summarise
    from grouping.cohesion.weights import to_json

    reading = Reading(Strays(stray_label, missing_as_stray), notify=show_notice)
    if stimuli:
        dataset = read_dataset(stimuli, responses, reading=reading)
    else:
        dataset = read_export(export, reading) if export else _stored(str(slug), people, data)
    out.parent.mkdir(parents=True, exist_ok=True)
    bar = tqdm(total=1, bar_format="Fitting {percentage:3.0f}% {bar}", leave=False, disable=None)
    with replacing(out) as file, bar:
        fitted = fitting.fit(
            dataset, folds, from_scratch, on_progress=lambda share: bar.update(share - bar.n)
        )
        origin = {"credit": credit} if credit else {}
        file.write(to_json({**origin, "command": _command(), **fitted.weights}).encode())
    _print(summarise(dataset, fitted))
    click.echo(f"\nThe weights are in {out}.")


def _stored(slug: str, people: str, data: Path | None) -> "Dataset":
    from webapp.results.datasets import load_dataset
    from webapp.results.selection import Selection
    from webapp.storage.connections import snapshot
    from webapp.studies.lifecycle import find_study

    with stored_studies(data), snapshot():
        return load_dataset(find_study(slug), Selection(people))


def _command() -> str:
    """This command with the options that decide the weights, and files without their folders."""
    context, words = click.get_current_context(), ["dotlab", "fit"]
    for parameter in context.command.params:
        given = context.params[str(parameter.name)]
        if given in (None, False, parameter.default) or parameter.name in ("credit", "data"):
            continue
        for value in given if parameter.multiple else [given]:
            words += parameter.opts if isinstance(parameter, click.Option) else []
            words += [] if value is True else [value.name if isinstance(value, Path) else value]
    return shlex.join(map(str, words))


def _print(summary: Mapping[str, Any]) -> None:
    from grouping.cohesion.cues import CUES

    weights, scores = summary["weights"], summary["scores"]
    click.echo(f"Fitted to {weights['fitted_to']}.")
    click.echo(f"{summary['used']:,} of them are among the groupings that the model considers.")
    _row("\nWeights, ± 95%", weights["terms"])
    for cue, features in CUES.items():
        click.echo(cue)
        for name in features:
            pairs = zip(weights["weights"][name], weights["margins"][name], strict=True)
            _row(f"  {name}", [f"{value:+z.2f} ± {margin:.2f}" for value, margin in pairs])
    _row("\nParticipants, ± 95%", ["coarseness"])
    for person in summary["people"]:
        _row(f"  {person['name']}", [f"{person['coarseness']:+.2f} ± {person['margin']:.2f}"])
    _row("\nCross-validated by pattern", list(scores["refitted"]))
    for name, means in scores.items():
        _row(f"  {name} weights", [f"{mean:.3f}" for mean in means.values()])


def _row(title: str, cells: list[str]) -> None:
    click.echo(title.ljust(27 + title.count("\n")) + "".join(cell.rjust(15) for cell in cells))


COMMANDS = [fit]
