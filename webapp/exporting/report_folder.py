"""A report as a folder: scores.csv, one self-contained page, tables and figures."""

from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from analysis.files.writing import replacing, write_csv
from analysis.predictions import Progress
from analysis.report import Report
from webapp.folders import STATIC, TEMPLATES

# Lists what was written, so that a later run can remove its own stale files and nobody else's.
LISTING = ".dotlab-report"


def report_page(report: Report) -> str:
    loader = FileSystemLoader([TEMPLATES, STATIC])
    jinja = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = jinja.get_template("report/standalone.html")
    return page.render(report=report.to_json(), version=version("dotlab"))


def write_report(report: Report, folder: Path, progress: Progress | None = None) -> None:
    for inner in ("tables", "figures"):
        (folder / inner).mkdir(parents=True, exist_ok=True)
    write_csv(folder / "scores.csv", report.scores)
    written = []
    for slug, frame in report.tables():
        written.append(f"tables/{slug}.csv")
        write_csv(folder / written[-1], frame)
    for done, chart in enumerate(report.figures, start=1):
        for kind, content in (("svg", chart.svg.encode()), ("pdf", chart.render("pdf"))):
            written.append(f"figures/{chart.slug}.{kind}")
            _write(folder / written[-1], content)
        if progress:
            progress(done, len(report.figures))
    _write(folder / "report.html", report_page(report).encode())
    _remove_stale(folder, written)


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _remove_stale(folder: Path, written: list[str]) -> None:
    listing = folder / LISTING
    stale = set(listing.read_text("utf-8").split() if listing.exists() else ()) - set(written)
    for path in [*folder.glob("tables/*"), *folder.glob("figures/*")]:
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    _write(listing, "\n".join(written).encode())
