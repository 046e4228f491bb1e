"""Each pattern, with people's groupings beside the models' candidates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flask import Blueprint, render_template, request
from sqlalchemy import select

import grouping
from analysis.credit import SINGLE_GUESSES
from analysis.dataset import Pattern
from analysis.pictures.canvas import grouping_picture
from analysis.tasks import Task, task_named, tasks
from analysis.tasks.base import Values
from grouping import Prediction
from webapp.results.datasets import load_dataset
from webapp.results.predictions import stored_predictions
from webapp.results.reports import commonest_job
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study
from webapp.studies.designs import design_of
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.paging import gallery_size, paged

blueprint = Blueprint("stimuli", __name__, url_prefix="/studies/<slug>/stimuli")

MOST_PICTURES = 40
DOTS_PER_GALLERY = 12_000  # fewer pictures of large patterns keep the page quick


@dataclass(frozen=True)
class Tile:
    """An answer, how many judgments gave it, and whether the model predicts it."""

    picture: str
    caption: str
    chosen: int
    is_predicted: bool
    is_guess: bool


@blueprint.get("")
@study_role("viewer")
def index(study: Study) -> str:
    known = commonest_job(study, chosen_selection(study)).result
    page = paged(_ids(study), gallery_size(study.version))
    tiles = []
    for each in db.session.scalars(
        select(StoredStimulus).where(StoredStimulus.id.in_(page.rows)).order_by(StoredStimulus.id)
    ):
        facts = (known or {}).get(each.name, {})
        picture = (
            task_named(facts["task"]).picture(each.stimulus, np.array(facts["values"], np.int32))
            if facts
            else grouping_picture(each.stimulus, title=each.name)
        )
        tiles.append((each, facts, picture))
    shown = {facts.get("task") for _, facts, _ in tiles}
    keyed = [task for task in tasks() if task.name in shown]
    return render_template(
        "stimuli/index.html", page=page, tiles=tiles, tasks=keyed, is_counted=known is not None
    )


@blueprint.get("/<int(max=2147483647):stimulus_id>")
@study_role("viewer")
def show(study: Study, stimulus_id: int) -> str:
    stimulus = db.first_or_404(
        select(StoredStimulus).filter_by(id=stimulus_id, study_id=study.id, purpose="trial")
    )
    dataset = load_dataset(study, chosen_selection(study), only=stimulus)
    pattern, names = dataset.patterns[0], grouping.names()
    offered = list(map(task_named, pattern.answers)) or design_of(study.version).definition.tasks
    task = next((each for each in offered if each.name == request.args.get("task")), offered[0])
    model = request.args["model"] if request.args.get("model") in names else "code"
    featured = [name for name in names if not name.startswith("code-") or name == model]
    predictions = stored_predictions(pattern, dataset.options, featured)
    answers = pattern.answers.get(task.name)
    given = answers.values if answers else None
    guesses = {name: _guess(task, pattern, given, each) for name, each in predictions.items()}
    ids = _ids(study)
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
        **_galleries(task, pattern, given, predictions.get(model)),
    )


def _ids(study: Study) -> list[int]:
    ids = select(StoredStimulus.id).filter_by(study_id=study.id, purpose="trial")
    return list(db.session.scalars(ids.order_by(StoredStimulus.id)))


def _galleries(
    task: Task, pattern: Pattern, given: Values | None, prediction: Prediction | str | None
) -> dict[str, Any]:
    """The commonest answers and, for groupings, the model's candidates around its single guess."""
    room = int(np.clip(DOTS_PER_GALLERY // len(pattern.points), 4, MOST_PICTURES))
    distinct, counts = (np.zeros(0, np.int32),) * 2 if given is None else task.by_frequency(given)
    chosen = {row.tobytes(): int(count) for row, count in zip(distinct, counts, strict=True)}
    usable = prediction if isinstance(prediction, Prediction) and task.is_grouping else None

    def tile(values: Values) -> Tile:
        return Tile(
            task.picture(pattern, values),
            task.caption(values),
            chosen.get(values.tobytes(), 0),
            usable is not None and usable.index_of(values) is not None,
            usable is not None and np.array_equal(values, usable.best),
        )

    shown = range(0)
    if usable:
        centre = usable.index_of(usable.best) or 0
        first = max(min(centre - room // 2, usable.candidate_count - room), 0)
        shown = range(first, min(first + room, usable.candidate_count))
    agreed = given is not None and not task.is_grouping and tile(task.consensus(given))
    return {
        "distinct": len(distinct),
        "consensus": agreed,
        "people": [tile(values) for values in distinct[: min(room, 18)]],
        "candidates": [tile(usable.candidate(index)) for index in shown if usable],
    }


def _guess(
    task: Task, pattern: Pattern, given: Values | None, prediction: Prediction | str
) -> dict[str, Any] | None:
    if isinstance(prediction, str):
        return {"skipped": prediction}
    if (values := task.predicted(prediction)) is None:
        return None
    return {
        "picture": task.picture(pattern, values),
        "caption": task.caption(values),
        "score": None if given is None else float(task.compare(given, values)[:, -1].mean()),
    }
