"""The cohesion model's weights: refitting them to a study, and choosing which to score it with."""

from typing import Any

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from grouping.cohesion.cues import CUES
from grouping.cohesion.weights import shipped, to_json
from webapp.results.fits import latest_fit, start_fit
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.studies.lifecycle import use_weights
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.forms import change
from webapp.web.paging import paged

blueprint = Blueprint("fit", __name__, url_prefix="/studies/<slug>/fit")

PEOPLE_PER_PAGE = 100


@blueprint.get("")
@study_role("viewer")
def show(study: Study) -> str:
    selection = chosen_selection(study)
    job = latest_fit(study, selection)
    fit = job.result if job else None
    counted = select(Participant.pseudonym, Participant.id).where(selection.counted(study))
    ids = dict(db.session.execute(counted).all())
    people = [person for person in fit["people"] if person["name"] in ids] if fit else []
    return render_template(
        "fit/show.html",
        job=job,
        fit=fit,
        in_use=study.weights,
        shipped=shipped(),
        weights=_shown_weights(study),
        cues=CUES,
        people=paged(people, PEOPLE_PER_PAGE),
        ids=ids,
    )


@blueprint.get("/weights.json")
@study_role("viewer")
def download(study: Study) -> Response:
    attachment = {"Content-Disposition": f"attachment; filename={study.slug}-weights.json"}
    return Response(to_json(_shown_weights(study)), mimetype="application/json", headers=attachment)


@blueprint.post("")
@study_role("editor")
def start(study: Study) -> ResponseReturnValue:
    with change():
        start_fit(study, chosen_selection(study))
    return _back(study)


@blueprint.post("/use")
@study_role("editor")
def use(study: Study) -> ResponseReturnValue:
    with change("This study is now scored with the refitted weights."):
        job = latest_fit(study, chosen_selection(study))
        if not (job and job.result and str(job.result_at) == request.form.get("fitted_at")):
            raise ValueError(
                "that fit has been replaced or cleared: look at the present one first."
            )
        use_weights(study, job.result["weights"])
    return _back(study)


@blueprint.post("/reset")
@study_role("editor")
def reset(study: Study) -> ResponseReturnValue:
    with change("This study is now scored with the shipped weights."):
        use_weights(study, None)
    return _back(study)


def _shown_weights(study: Study) -> Any:
    job = latest_fit(study, chosen_selection(study))
    return job.result["weights"] if job and job.result else study.weights or shipped()


def _back(study: Study) -> ResponseReturnValue:
    people, progress = request.args.get("people"), request.args.get("progress")
    return redirect(url_for(".show", slug=study.slug, people=people, progress=progress))
