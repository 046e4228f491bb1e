"""Each pattern, with people's groupings beside the models' candidates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flask import Blueprint, render_template, request
from sqlalchemy import select

import grouping
from analysis.consensus import by_frequency, consensus_roles
from analysis.credit import SINGLE_GUESSES
from analysis.dataset import Pattern
from analysis.pictures.answers import ROLE_COLOURS, answer_picture
from analysis.pictures.canvas import grouping_picture
from analysis.scores import ari
from grouping import Prediction
from grouping.labels import Labels
from webapp.results.datasets import load_dataset
from webapp.results.predictions import stored_predictions
from webapp.results.reports import commonest_job
from webapp.storage import db
from webapp.storage.models import Stimulus, Study
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.paging import gallery_size, paged

blueprint = Blueprint("stimuli", __name__, url_prefix="/studies/<slug>/stimuli")

MOST_PICTURES = 40
DOTS_PER_GALLERY = 12_000  # fewer pictures of large patterns keep the page quick


@dataclass(frozen=True)
class Tile:
    """A grouping, how many judgments chose it, and whether it is among the model's candidates."""

    picture: str
    groups: int
    chosen: int
    is_candidate: bool
    is_best: bool


@blueprint.get("")
@study_role("viewer")
def index(study: Study) -> str:
    known = commonest_job(study, chosen_selection(study)).result or {}
    page = paged(_ids(study), gallery_size(study.version))
    tiles = []
    for each in db.session.scalars(
        select(Stimulus).where(Stimulus.id.in_(page.rows)).order_by(Stimulus.id)
    ):
        facts = known.get(each.name, {})
        tiles.append((each, facts, grouping_picture(each.points, facts.get("labels"), each.name)))
    return render_template("stimuli/index.html", page=page, tiles=tiles)


@blueprint.get("/<int(max=2147483647):stimulus_id>")
@study_role("viewer")
def show(study: Study, stimulus_id: int) -> str:
    stimulus = db.first_or_404(
        select(Stimulus).filter_by(id=stimulus_id, study_id=study.id, purpose="trial")
    )
    dataset = load_dataset(study, chosen_selection(study), only=stimulus)
    pattern, names = dataset.patterns[0], grouping.names()
    model = request.args["model"] if request.args.get("model") in names else "code"
    featured = [name for name in names if not name.startswith("code-") or name == model]
    predictions = stored_predictions(pattern.points, dataset.options, featured)
    ids = _ids(study)
    return render_template(
        "stimuli/show.html",
        stimulus=stimulus,
        pattern=pattern,
        plain=grouping_picture(pattern.points),
        neighbours=(ids[ids.index(stimulus.id) - 1], ids[(ids.index(stimulus.id) + 1) % len(ids)]),
        names=names,
        model=model,
        prediction=predictions.get(model),
        guesses={name: _guess(pattern, each) for name, each in predictions.items()},
        counts=dict(zip(*np.unique(pattern.counts.values, return_counts=True), strict=True)),
        roles=_role_pictures(pattern, predictions),
        single_guesses=SINGLE_GUESSES,
        role_colours=ROLE_COLOURS,
        **_galleries(pattern, predictions.get(model)),
    )


def _ids(study: Study) -> list[int]:
    ids = select(Stimulus.id).filter_by(study_id=study.id, purpose="trial")
    return list(db.session.scalars(ids.order_by(Stimulus.id)))


def _galleries(pattern: Pattern, prediction: Prediction | str | None) -> dict[str, Any]:
    """The commonest groupings, and the model's candidates around its single guess."""
    room = int(np.clip(DOTS_PER_GALLERY // len(pattern.points), 4, MOST_PICTURES))
    groupings, counts = by_frequency(pattern.groupings.values)
    chosen = {row.tobytes(): int(count) for row, count in zip(groupings, counts, strict=True)}
    usable = prediction if isinstance(prediction, Prediction) else None

    def tile(labels: Labels) -> Tile:
        return Tile(
            grouping_picture(pattern.points, labels),
            int(labels.max()),
            chosen.get(labels.tobytes(), 0),
            usable is not None and usable.index_of(labels) is not None,
            usable is not None and np.array_equal(labels, usable.best),
        )

    shown = range(0)
    if usable:
        centre = usable.index_of(usable.best) or 0
        first = max(min(centre - room // 2, usable.candidate_count - room), 0)
        shown = range(first, min(first + room, usable.candidate_count))
    return {
        "distinct": len(groupings),
        "people": [tile(labels) for labels in groupings[: min(room, 18)]],
        "candidates": [tile(usable.candidate(index)) for index in shown if usable],
    }


def _guess(pattern: Pattern, prediction: Prediction | str) -> dict[str, Any]:
    if isinstance(prediction, str):
        return {"skipped": prediction}
    judged = pattern.groupings.values
    return {
        "picture": grouping_picture(pattern.points, prediction.best),
        "groups": int(prediction.best.max()),
        "single_ari": float(ari(prediction.best[None], judged).mean()) if len(judged) else None,
    }


def _role_pictures(pattern: Pattern, predictions: dict[str, Prediction | str]) -> dict[str, str]:
    if not len(pattern.roles):
        return {}
    roles: dict[str, Any] = {"People's consensus": consensus_roles(pattern.roles.values)}
    for name, each in predictions.items():
        if isinstance(each, Prediction) and each.roles is not None:
            roles[name] = each.roles
    return {name: answer_picture(pattern.points, "roles", each) for name, each in roles.items()}
