"""A report as files: scores.csv, one self-contained page, tables and figures."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from jinja2 import Environment, FileSystemLoader

from analysis.files.packages import DESCRIPTOR
from analysis.files.writing import replacing, write_frames
from analysis.predictions import Progress
from analysis.report import Report
from analysis.report.drawing import Chart
from webapp.folders import STATIC, TEMPLATES

# Lists what was written, so that a later run can remove its own stale files and nobody else's.
LISTING = ".dotlab-report"


def report_page(report: Report) -> str:
    loader = FileSystemLoader([TEMPLATES, STATIC])
    jinja = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = jinja.get_template("report/standalone.html")
    return page.render(report=report.to_json(), version=version("dotlab"))


def report_files(report: Report) -> dict[str, Callable[[IO[bytes]], object]]:
    """By path, what writes each. The command and the dashboard's downloads both use these."""
    files: dict[str, Callable[[IO[bytes]], object]] = {
        "scores.csv": partial(_table, report.scores.copy),
        "methods.txt": lambda file: file.write(f"{report.methods}\n".encode()),
    }
    files |= {
        f"tables/{slug}.csv": partial(_table, build) for slug, build in report.builders.items()
    }
    for chart in report.figures:
        files |= {
            f"figures/{chart.slug}.{kind}": partial(_figure, chart, kind) for kind in ("svg", "pdf")
        }
    return files | {"report.html": lambda file: file.write(report_page(report).encode())}


def require_own_folder(folder: Path) -> None:
    if (folder / DESCRIPTOR).exists():
        raise ValueError(
            f"{folder} is an export, with a scores.csv of its own: choose another folder"
        )


def write_report(report: Report, folder: Path, progress: Progress | None = None) -> None:
    require_own_folder(folder)
    for inner in ("tables", "figures"):
        (folder / inner).mkdir(parents=True, exist_ok=True)
    files = report_files(report)
    for done, (path, write) in enumerate(files.items(), start=1):
        with replacing(folder / path) as file:
            write(file)
        if progress:
            progress(done, len(files))
    _remove_stale(folder, list(files))


def _table(build: Callable[[], Any], file: IO[bytes]) -> None:
    built = build()
    write_frames(file, built if isinstance(built, Iterator) else [built])


def _figure(chart: Chart, kind: str, file: IO[bytes]) -> None:
    file.write(chart.svg.encode() if kind == "svg" else chart.render(kind))


def _remove_stale(folder: Path, written: list[str]) -> None:
    listing = folder / LISTING
    stale = set(listing.read_text("utf-8").split() if listing.exists() else ()) - set(written)
    for path in [*folder.glob("tables/*"), *folder.glob("figures/*")]:
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    with replacing(listing) as file:
        file.write("\n".join(written).encode())
