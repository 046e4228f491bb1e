"""Finding patterns that tell models apart, and how many participants that takes."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

import grouping
from analysis.pictures.canvas import grouping_picture
from analysis.tasks import LASSO, Task
from grouping.patterns.structured import KINDS
from grouping.stimulus import as_stimulus
from webapp.definition.explaining import plain_message
from webapp.results import searches
from webapp.results.searches import Search
from webapp.storage.models import Job, Study
from webapp.studies.designs import design_of
from webapp.web.access import study_role
from webapp.web.forms import change

blueprint = Blueprint("planning", __name__, url_prefix="/studies/<slug>/planning")

LABELS = {
    "models": "Models",
    "dots": "Dots",
    "searched": "Patterns to search",
    "keep": "Patterns to keep",
    "seed": "Seed",
}


@blueprint.get("")
@study_role("editor")
def show(study: Study) -> str:
    job = problem = None
    if _asked():
        try:
            job = _job(study)
        except ValueError as error:
            problem = str(error)
    scores = [score for task in _tasks(study) for score in task.scores]
    form = {**Search().model_dump(), "score": scores[0].name, **_asked()}
    return render_template(
        "planning/show.html",
        form=form,
        scores={score.name: score for score in scores},
        labels=LABELS,
        problem=problem,
        job=job,
        pictures=[_pictures(each) for each in job.result["patterns"]] if job and job.result else [],
        names=sorted(grouping.names(), key=lambda name: name.startswith("code-")),
        generators=["random", *KINDS],
        max_models=searches.MAX_MODELS,
    )


@blueprint.post("")
@study_role("editor")
def add(study: Study) -> ResponseReturnValue:
    with change():
        job = _job(study)
        if job.key != request.form.get("search") or not job.result:
            raise ValueError("the study has changed since that search: look at the new one first.")
        name = searches.add_patterns(study, job.result, request.form.getlist("pattern"))
        flash(f"The patterns are now in the study, as the set “{name}”.")
        return redirect(url_for("designer.edit", slug=study.slug))
    return redirect(url_for(".show", slug=study.slug, **_asked()))


def _asked() -> dict[str, Any]:
    """The search in the query, as typed."""
    asked: dict[str, Any] = {k: v for k, v in request.args.items() if k in Search.model_fields}
    if "models" in asked:
        asked["models"] = [name for name in request.args.getlist("models") if name]
    return asked


def _job(study: Study) -> Job:
    try:
        usual = _tasks(study)[0].scores[0].name
        return searches.search_job(study, Search.model_validate({"score": usual, **_asked()}))
    except ValidationError as error:
        first = error.errors()[0]
        message = plain_message(first)
        label = LABELS.get(str(first["loc"][0])) if first["loc"] else None
        raise ValueError(f"{label}: {message}" if label else message) from None


def _pictures(pattern: dict[str, Any]) -> list[str]:
    return [grouping_picture(as_stimulus(pattern["points"]), each) for each in pattern["examples"]]


def _tasks(study: Study) -> list[Task]:
    return design_of(study.version).definition.tasks or [LASSO]
