"""The full analysis, as `dotlab analyze` writes it."""

from flask import Blueprint, render_template

from webapp.results.reports import report_job
from webapp.storage.models import Study
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection

blueprint = Blueprint("report", __name__)


@blueprint.get("/studies/<slug>/report")
@study_role("viewer")
def show(study: Study) -> str:
    job = report_job(study, chosen_selection(study))
    return render_template("studies/report.html", job=job, report=job.result)
