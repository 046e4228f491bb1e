"""`dotlab group` and `dotlab models`."""

import decimal
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from webapp.cli.options import FILE, parse_grid


def _parse_weights(_context: click.Context, _option: click.Parameter, file: Path | None) -> Any:
    try:
        return file and json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"give a JSON file that `dotlab fit` wrote: {error}") from None


weights_option = click.option(
    "--weights",
    type=FILE,
    callback=_parse_weights,
    help="Weights from `dotlab fit`, in place of those that the model ships with.",
)


def _parse_log(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    """Thresholds can be too small for a float, so the log is taken first."""
    if text is None:
        return None
    with suppress(decimal.DecimalException):
        if (log := decimal.Decimal(text).ln()).is_finite():
            return float(log)
    raise click.BadParameter(f"give a number above 0, not {text!r}")


@click.command()
@click.argument(
    "points_file",
    metavar="POINTS.csv",
    type=FILE,
)
@click.option(
    "--model", required=True, metavar="NAME", help="One of those that `dotlab models` lists."
)
@click.option(
    "--svg",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Also draw how the model comes to its grouping.",
)
@click.option(
    "--grid",
    metavar="WxH",
    callback=parse_grid,
    help="Sample CODE's surface at whole coordinates, such as 80x80.",
)
@click.option(
    "--threshold",
    "log_threshold",
    metavar="T",
    callback=_parse_log,
    help="Cut CODE's surface at this strength, in place of its single guess.",
)
@weights_option
def group(
    points_file: Path,
    model: str,
    svg: Path | None,
    grid: tuple[int, int] | None,
    log_threshold: float | None,
    weights: dict[str, Any] | None,
) -> None:
    """Print a model's grouping of the dots in a file, as x,y,group. Group 0 is a stray."""
    import grouping
    from analysis.files.points import read_points

    if svg and svg.exists() and svg.samefile(points_file):
        raise click.UsageError("--svg would overwrite the file of dots")
    points = read_points(points_file)
    prediction = grouping.predict(model, points, grid, weights)
    labels = prediction.best
    if log_threshold is not None:
        from analysis.pictures.surface import level_at

        if prediction.log_thresholds is None:
            raise click.UsageError(f"{model} has no threshold: leave out --threshold")
        labels = prediction.candidate(level_at(prediction, log_threshold))
    if svg:
        from analysis.pictures.explanation import model_picture

        picture = model_picture(model, points, prediction, grid is not None, log_threshold)
        svg.parent.mkdir(parents=True, exist_ok=True)
        svg.write_text(picture, encoding="utf-8")
    rows = (
        ",".join(repr(value).removesuffix(".0") for value in (*dot, label))
        for dot, label in zip(points.tolist(), labels.tolist(), strict=True)
    )
    click.echo("\n".join(["x,y,group", *rows]))


@click.command()
def models() -> None:
    """List the models, with the most dots that each takes."""
    import grouping

    width = max(map(len, grouping.names()))
    for model in map(grouping.model, grouping.names()):
        click.echo(f"{model.name:{width}} {model.max_dots:7,}  {model.summary}")


COMMANDS = [group, models]
