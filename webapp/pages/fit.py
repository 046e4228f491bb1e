"""A model's weights: refitting them to a study, and choosing which to score it with."""

from pkgutil import resolve_name
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

import grouping
from analysis.files.weights import to_json
from analysis.tasks import LASSO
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
    selection, model = chosen_selection(study), _model()
    job = latest_fit(study, model, selection)
    fit = job.result if job else None
    counted = select(Participant.pseudonym, Participant.id).where(selection.counted(study))
    ids = dict(db.session.execute(counted).all())
    people = [person for person in fit["people"] if person["name"] in ids] if fit else []
    return render_template(
        "fit/show.html",
        model=model,
        models={name: name for name in grouping.fittable()},
        scores=LASSO.scores,
        job=job,
        cues=grouping.model(model).meanings,
        fit=fit,
        is_outdated=job is not None and not selection.covers_the_same(study, job.stamp),
        in_use=(study.parameters or {}).get(model),
        shipped=_shipped(model),
        weights=_shown_weights(study, model),
        people=paged(people, PEOPLE_PER_PAGE),
        ids=ids,
    )


@blueprint.get("/weights.json")
@study_role("viewer")
def download(study: Study) -> Response:
    weights = _shown_weights(study, _model()) or abort(404, "This model has not been fitted.")
    attachment = {"Content-Disposition": f"attachment; filename={study.slug}-weights.json"}
    return Response(to_json(weights), mimetype="application/json", headers=attachment)


@blueprint.post("")
@study_role("editor")
def start(study: Study) -> ResponseReturnValue:
    with change():
        start_fit(study, _model(), chosen_selection(study))
    return _back(study)


@blueprint.post("/use")
@study_role("editor")
def use(study: Study) -> ResponseReturnValue:
    with change("This study is now scored with the refitted weights."):
        job = latest_fit(study, _model(), chosen_selection(study))
        if not (job and job.result and str(job.result_at) == request.form.get("fitted_at")):
            raise ValueError(
                "that fit has been replaced or cleared: look at the present one first."
            )
        use_weights(study, _model(), job.result["weights"])
    return _back(study)


@blueprint.post("/reset")
@study_role("editor")
def reset(study: Study) -> ResponseReturnValue:
    with change("This study is now scored with the shipped weights."):
        use_weights(study, _model(), None)
    return _back(study)


def _model() -> str:
    model = request.args.get("model", grouping.fittable()[0])
    return model if model in grouping.fittable() else abort(404, "No such model can be fitted.")


def _shipped(model: str) -> Any:
    path = grouping.model(model).shipped
    return resolve_name(path)() if path else None


def _shown_weights(study: Study, model: str) -> Any:
    """Those in use, unless the address asks for the latest fit's."""
    if request.args.get("weights") == "latest":
        job = latest_fit(study, model, chosen_selection(study))
        if job and job.result:
            return job.result["weights"]
    return (study.parameters or {}).get(model) or _shipped(model)


def _back(study: Study) -> ResponseReturnValue:
    kept: dict[str, Any] = {
        name: request.args.get(name) for name in ("people", "progress", "model")
    }
    return redirect(url_for(".show", slug=study.slug, **kept))
