"""The full analysis, as `dotlab analyze` writes it."""

import re
from dataclasses import asdict

from flask import Blueprint, Response, abort, render_template

from webapp.results.reports import report_job
from webapp.storage.models import Study
from webapp.web import transfers
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection

blueprint = Blueprint("report", __name__)

FILE = re.compile(
    r"scores\.csv|methods\.txt|report\.html|tables/\w+\.csv|figures/[\w-]+\.(svg|pdf)"
)


@blueprint.get("/studies/<slug>/report")
@study_role("viewer")
def show(study: Study) -> str:
    job = report_job(study, chosen_selection(study))
    return render_template("studies/report.html", job=job, report=job.result)


@blueprint.get("/studies/<slug>/report.zip", defaults={"path": None})
@blueprint.get("/studies/<slug>/report/<path:path>")
@study_role("viewer")
def download(study: Study, path: str | None) -> Response:
    """What `dotlab analyze` writes, or one file of it, from the data as they are now."""
    if path is not None and not FILE.fullmatch(path):
        abort(404, "The report has no such file.")
    selection = chosen_selection(study)
    marks = [] if selection.people == "real" else [selection.people]
    name = "-".join([study.slug, *marks, (path or "report.zip").rpartition("/")[2]])
    arguments = {"study_id": study.id, "selection": asdict(selection), "only": path}
    return transfers.download("webapp.exporting.downloads:write_report", name, **arguments)
