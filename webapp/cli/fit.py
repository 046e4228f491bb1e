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
@click.option("--model", help="A model that can be fitted.  [default: cohesion]")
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
    model: str | None,
    slug: str | None,
    people: str,
    out: Path,
    folds: int,
    from_scratch: bool,
    credit: str | None,
    data: Path | None,
) -> None:
    """Fit a model to an EXPORT, a stored study, or two files."""
    if bool(export) + bool(slug) + bool(stimuli) != 1 or bool(stimuli) != bool(responses):
        raise click.UsageError("give one of: an export, --study, or --stimuli with --responses")
    if out.suffix.lower() != ".json":
        raise click.UsageError("--out must name a file that ends in .json")

    from tqdm import tqdm

    import grouping
    from analysis import fitting
    from analysis.files.datasets import Reading, read_dataset, read_export
    from analysis.files.strays import Strays
    from analysis.files.weights import to_json
    from analysis.files.writing import replacing
    from analysis.fitting import summarise

    reading = Reading(Strays(stray_label, missing_as_stray), notify=show_notice)
    if stimuli:
        dataset = read_dataset(stimuli, responses, reading=reading)
    else:
        dataset = read_export(export, reading) if export else _stored(str(slug), people, data)
    out.parent.mkdir(parents=True, exist_ok=True)
    bar = tqdm(total=1, bar_format="Fitting {percentage:3.0f}% {bar}", leave=False, disable=None)
    with replacing(out) as file, bar:
        fitted = fitting.fit(
            model or grouping.fittable()[0],
            dataset,
            folds,
            lambda share: bar.update(share - bar.n),
            from_scratch=from_scratch,
        )
        origin = {"credit": credit} if credit else {}
        file.write(to_json({**origin, "command": _command(), **fitted.weights}).encode())
    _print(summarise(fitted))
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
    weights, scores = summary["weights"], summary["scores"]
    click.echo(f"Fitted to {weights['fitted_to']}.")
    if "used" in summary:
        click.echo(f"{summary['used']:,} of them are among the groupings that the model considers.")
    if "margins" in weights:
        _row("\nWeights, ± 95%", weights["terms"])
        for name, margins in weights["margins"].items():
            pairs = zip(weights["weights"][name], margins, strict=True)
            _row(f"  {name}", [f"{value:+z.2f} ± {margin:.2f}" for value, margin in pairs])
    if facts := [fact for fact in summary["people"][0] if fact != "name"]:
        _row("\nParticipants", facts)
        for person in summary["people"]:
            _row(f"  {person['name']}", [f"{person[fact]:z.2f}" for fact in facts])
    _row("\nCross-validated by pattern", list(scores["refitted"]))
    for name, means in scores.items():
        _row(f"  {name} weights", [f"{mean:.3f}" for mean in means.values()])


def _row(title: str, cells: list[str]) -> None:
    click.echo(title.ljust(27 + title.count("\n")) + "".join(cell.rjust(15) for cell in cells))


COMMANDS = [fit]
