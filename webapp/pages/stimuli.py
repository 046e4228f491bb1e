"""Each pattern, with people's groupings beside the models' candidates."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

import grouping
from analysis.credit import SINGLE_GUESSES
from analysis.pictures.canvas import grouping_picture
from analysis.scoreboard import crowd
from analysis.skips import blind_notices
from analysis.tasks import LASSO, task_named, tasks
from webapp.results import annotation
from webapp.results.annotation import Coverage, coverage, references
from webapp.results.datasets import load_dataset
from webapp.results.predictions import stored_predictions
from webapp.results.reports import commonest_job
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study
from webapp.studies.designs import design_of
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.forms import change
from webapp.web.galleries import galleries, single_guess
from webapp.web.paging import gallery_size, paged

blueprint = Blueprint("stimuli", __name__, url_prefix="/studies/<slug>/stimuli")

VIEWS = {
    "all": "All",
    "lacking": "Lacking answers",
    "unsettled": "To review",
    "accepted": "With a reference",
    "disputed": "Disputed",
}
ORDERS = {"listed": "As listed", "coverage": "Fewest answers", "disagreement": "Most disagreement"}
DISPUTED = 0.5


@blueprint.get("")
@study_role("viewer")
def index(study: Study) -> str:
    selection, names = chosen_selection(study), _names(study)
    job, covered = commonest_job(study, selection), coverage(study, selection)
    facts = {key: (job.result or {}).get(name, {}) for key, name in names.items()}
    accepted = {each.stimulus_id for each in references(study, selection)}
    views = _views(facts, covered, accepted)
    view = request.args["show"] if request.args.get("show") in views else "all"
    order = request.args["sort"] if request.args.get("sort") in ORDERS else "listed"
    keys: dict[str, Callable[[int], float]] = {
        "listed": lambda key: key,
        "coverage": lambda key: covered.given[key] if covered else facts[key].get("answers", 0),
        "disagreement": lambda key: -facts[key].get("disagreement", -1),
    }
    page = paged(sorted(views[view], key=keys[order]), gallery_size(study.version))
    rows = db.session.scalars(select(StoredStimulus).where(StoredStimulus.id.in_(page.rows)))
    shown = sorted(rows, key=lambda each: page.rows.index(each.id))
    return render_template(
        "stimuli/index.html",
        page=page,
        tiles=[(each, facts[each.id], _commonest_picture(each, facts[each.id])) for each in shown],
        tasks=[
            task
            for task in tasks()
            if any(facts[key].get("task") == task.name for key in page.rows)
        ],
        is_counted=job.result is not None and job.is_current,
        coverage=covered,
        accepted=accepted,
        views={name: f"{VIEWS[name]} ({len(members):,})" for name, members in views.items()},
        view=view,
        orders=ORDERS,
        order=order,
    )


def _views(
    facts: dict[int, Any], covered: Coverage | None, accepted: set[int]
) -> dict[str, list[int]]:
    """The patterns in each of the `VIEWS` that this study has."""
    views = {"all": list(facts)}
    if covered:
        views["lacking"] = [key for key in facts if covered.lacking(key)]
        views["unsettled"] = [
            k for k in covered.wanted if not (covered.lacking(k) or k in accepted)
        ]
        views["accepted"] = [key for key in facts if key in accepted]
    return views | {"disputed": [k for k in facts if facts[k].get("disagreement", 0) > DISPUTED]}


def _commonest_picture(row: StoredStimulus, facts: dict[str, Any]) -> str:
    if not facts:
        return grouping_picture(row.stimulus, title=row.name)
    return task_named(facts["task"]).picture(row.stimulus, np.array(facts["values"], np.int32))


@blueprint.get("/<int(max=2147483647):stimulus_id>")
@study_role("viewer")
def show(study: Study, stimulus_id: int) -> str:
    stimulus, selection = _find(study, stimulus_id), chosen_selection(study)
    dataset = load_dataset(study, selection, only=stimulus)
    pattern, names = dataset.patterns[0], grouping.chosen(dataset.models)
    offered = (
        list(map(task_named, pattern.answers))
        or design_of(study.version).definition.tasks
        or [LASSO]
    )
    task = next((each for each in offered if each.name == request.args.get("task")), offered[0])
    model = request.args["model"] if request.args.get("model") in names else names[0]
    featured = [name for name in names if name not in crowd(names) or name == model]
    predictions = stored_predictions(pattern, dataset.options, featured)
    answers = pattern.answers.get(task.name)
    given = answers.values if answers else None
    guesses = {name: single_guess(task, pattern, given, each) for name, each in predictions.items()}
    ids, covered = list(_names(study)), coverage(study, selection)
    givers = (
        annotation.answers_to(stimulus, task.name, selection.counted(study)) if covered else None
    )
    accepted = (each for each in references(study, selection) if each.stimulus_id == stimulus.id)
    return render_template(
        "stimuli/show.html",
        stimulus=stimulus,
        pattern=pattern,
        plain=grouping_picture(pattern),
        neighbours=(ids[ids.index(stimulus.id) - 1], ids[(ids.index(stimulus.id) + 1) % len(ids)]),
        names=names,
        model=model,
        prediction=predictions.get(model),
        task=task,
        offered={each.name: each.noun.capitalize() for each in offered},
        judgments=len(answers or ()),
        guesses={name: guess for name, guess in guesses.items() if guess},
        single_guesses=SINGLE_GUESSES,
        notices=blind_notices(pattern.varied, names),
        coverage=covered,
        reference=next(accepted, None),
        **galleries(task, pattern, given, predictions.get(model), givers),
    )


@blueprint.post("/<int(max=2147483647):stimulus_id>")
@study_role("editor")
def review(study: Study, stimulus_id: int) -> ResponseReturnValue:
    stimulus, form = _find(study, stimulus_id), request.form
    if "annotators" in form:
        with change(f"{stimulus.name} now goes to {form['annotators']} annotators."):
            annotation.want_annotators(study, stimulus, form.get("annotators", 0, int))
    else:
        trial = form.get("accept", type=int)
        with change(f"{stimulus.name} has {'its' if trial else 'no'} reference now."):
            annotation.accept(study, stimulus, min(trial, 2**31 - 1) if trial else None)
    kept: dict[str, Any] = {name: request.args.get(name) for name in ("people", "progress", "page")}
    return redirect(url_for(".show", slug=study.slug, stimulus_id=stimulus_id, **kept))


def _find(study: Study, stimulus_id: int) -> StoredStimulus:
    own = select(StoredStimulus).filter_by(id=stimulus_id, study_id=study.id, purpose="trial")
    found: StoredStimulus = db.first_or_404(own)
    return found


def _names(study: Study) -> dict[int, str]:
    names = select(StoredStimulus.id, StoredStimulus.name).filter_by(
        study_id=study.id, purpose="trial"
    )
    return dict(db.session.execute(names.order_by(StoredStimulus.id)).all())
