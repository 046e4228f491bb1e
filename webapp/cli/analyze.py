"""`dotlab analyze`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from webapp.cli.group import weights_option
from webapp.cli.options import parse_grid, show_notice, table_options


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    from tqdm import tqdm

    shape = "{desc:10} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(desc=title, total=1, bar_format=shape, mininterval=0.5) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
        bar.n = bar.total or 1


@click.command()
@click.argument(
    "export", metavar="[EXPORT_DIR]", required=False, type=click.Path(path_type=Path, exists=True)
)
@table_options
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder for scores.csv, report.html, tables and figures.",
)
@click.option(
    "--grid",
    metavar="WxH",
    callback=parse_grid,
    help="Sample CODE's surface at whole coordinates, such as 80x80. An export brings its own.",
)
@click.option(
    "--models",
    metavar="A,B",
    help="The models to run and compare.  [default: the study's, else all]",
)
@click.option("--exclude", metavar="P1,P2", multiple=True, help="Participants to leave out.")
@click.option(
    "--presentation", type=click.IntRange(1), help="Keep only this presentation of each pattern."
)
@click.option("--seed", default=0, type=click.IntRange(0), help="Seeds the bootstrap.")
@weights_option
def analyze(
    export: Path | None,
    stimuli: Path | None,
    responses: tuple[Path, ...],
    stray_label: str | None,
    missing_as_stray: bool,
    out: Path,
    grid: tuple[int, int] | None,
    models: str | None,
    exclude: tuple[str, ...],
    presentation: int | None,
    seed: int,
    weights: dict[str, Any] | None,
) -> None:
    """Compare models with people's judgments, from an export or from two tables."""
    if bool(stimuli) != bool(responses) or bool(export) == bool(stimuli):
        raise click.UsageError("give either an export's folder, or both --stimuli and --responses")
    from analysis.files.datasets import Reading, read_dataset, read_export
    from analysis.files.strays import Strays

    reading = Reading(Strays(stray_label, missing_as_stray), notify=show_notice)
    dataset = (
        read_dataset(stimuli, responses, reading=reading)
        if stimuli
        else read_export(export or "", reading)
    )
    # Reading takes the most memory, so the rest is loaded after it.
    from analysis.leaderboard import answered_patterns
    from analysis.predictions import planned, predict_dataset
    from analysis.report import build_report
    from analysis.skips import grid_notices
    from analysis.subsets import subset
    from webapp.exporting.report_folder import require_own_folder, write_report

    require_own_folder(out)
    if exclude or presentation:
        dataset = subset(dataset, exclude=_listed(*exclude), presentation=presentation)
    dataset = planned(dataset, _listed(models or ""), grid, weights)
    for notice in grid_notices(dataset):
        show_notice(notice)
    out.mkdir(parents=True, exist_ok=True)  # before the long work, in case it is refused
    with _progress_bar("Models") as advance:
        predictions = predict_dataset(
            replace(dataset, patterns=answered_patterns(dataset)), advance
        )
    with _progress_bar("Analyses") as advance:
        report = build_report(dataset, predictions, seed, advance)
    with _progress_bar("Files") as advance:
        write_report(report, out, advance)
    for notice in report.notices:
        show_notice(notice)
    click.echo(f"Wrote {out / 'report.html'}, with scores.csv, tables and figures beside it.")


def _listed(*texts: str) -> list[str]:
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


COMMANDS = [analyze]
