"""The model explorer: any model on any dots, with people's groupings alongside."""

from dataclasses import asdict
from typing import Annotated, Any

import msgspec
import numpy as np
from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

import grouping
from analysis.consensus import by_frequency
from analysis.pictures import explanation
from analysis.pictures.canvas import grouping_picture
from grouping.code.variants import FACTORS, ORIGINAL, VARIANTS
from grouping.patterns.scatter import scatter
from grouping.points import Points
from webapp.jobs import INTERACTIVE, request_job
from webapp.participation.bodies import read_body
from webapp.refusals import Refusal
from webapp.results import scenes
from webapp.results.datasets import load_dataset
from webapp.results.predictions import basis_of
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study
from webapp.web.access import require_study, signed_in, visible_studies
from webapp.web.filters import chosen_selection
from webapp.worker.scorer import worker_is_alive

blueprint = Blueprint("explorer", __name__, url_prefix="/explorer")

FIELD = (80, 80)
MOST_DOTS = 5_000
MOST_GENERATED = 120
MOST_TILES = 18
DOTS_PER_GALLERY = 6_000

Place = tuple[float, float]
Side = Annotated[int, msgspec.Meta(ge=1, le=10**9)]


class SceneRequest(msgspec.Struct):
    model: str
    points: Annotated[list[Place], msgspec.Meta(min_length=1, max_length=MOST_DOTS)]
    frame: tuple[Place, Place]
    grid: tuple[Side, Side] | None = None
    study: str | None = None


class PatternRequest(msgspec.Struct):
    dots: Annotated[int, msgspec.Meta(ge=1, le=MOST_GENERATED)]
    clustering: Annotated[float, msgspec.Meta(ge=-1, le=1)] = 0


@blueprint.get("")
@signed_in
def show() -> str:
    study = require_study(slug, "viewer") if (slug := request.args.get("study")) else None
    stimuli = _stimuli(study) if study else {}
    names = grouping.names()
    model = request.args["model"] if request.args.get("model") in names else "code"
    start, tiles, stimulus = _own_dots(), [], None
    if study and stimuli:
        stimulus = _chosen_stimulus(stimuli)
        start = _from_stimulus(study, stimulus)
        room = min(MOST_TILES, max(DOTS_PER_GALLERY // len(start["points"]), 3))
        tiles = [
            (grouping_picture(stimulus.stimulus, labels), count)
            for labels, count in start["people"][:room]
        ]
    return render_template(
        "explorer/show.html",
        studies=db.session.scalars(visible_studies(current_user)).all(),
        study=study,
        stimuli=stimuli,
        stimulus=stimulus,
        start=start,
        as_shown=stimulus
        and not stimulus.stimulus.is_plain
        and grouping_picture(stimulus.stimulus),
        tiles=tiles,
        models=[grouping.model(name) for name in names if name not in VARIANTS],
        model=model,
        factors=FACTORS,
        variant=asdict(VARIANTS.get(model, ORIGINAL)),
        most_generated=MOST_GENERATED,
    )


@blueprint.post("/scene")
@signed_in
def scene() -> ResponseReturnValue:
    """The page repeats this request until the job has answered."""
    wanted = read_body(request.get_data(), SceneRequest)
    try:
        uses = grouping.model(wanted.model).options
    except ValueError as error:
        raise Refusal(422, "invalid", str(error)) from None
    study = require_study(wanted.study, "viewer") if wanted.study else None
    arguments = {
        "model": wanted.model,
        "points": wanted.points,
        "frame": wanted.frame,
        "grid": wanted.grid if "grid" in uses else None,
        "weights": basis_of(study).options.parameters.get(wanted.model) if study else None,
    }
    stamp = grouping.model(wanted.model).version
    job = request_job(scenes.HANDLER, arguments, stamp=stamp, lane=INTERACTIVE)
    if job.failed:
        return {"problem": job.error}
    if not job.pending:
        return {"scene": job.result}
    return {"worker_alive": worker_is_alive()}, 202


@blueprint.post("/pattern")
@signed_in
def pattern() -> ResponseReturnValue:
    wanted = read_body(request.get_data(), PatternRequest)
    rng = np.random.default_rng()
    points = scatter(wanted.dots, rng, FIELD, clustering=wanted.clustering, integer=True)
    return {"points": points.tolist()}


def _stimuli(study: Study) -> dict[int, str]:
    names = select(StoredStimulus.id, StoredStimulus.name).filter_by(
        study_id=study.id, purpose="trial"
    )
    return {row.id: row.name for row in db.session.execute(names.order_by(StoredStimulus.id))}


def _chosen_stimulus(stimuli: dict[int, str]) -> StoredStimulus:
    wanted = request.args.get("stimulus", next(iter(stimuli)), int)
    if wanted not in stimuli:
        abort(404, "This study has no such stimulus.")
    return db.session.get_one(StoredStimulus, wanted)


def _own_dots() -> dict[str, Any]:
    points = scatter(16, np.random.default_rng(1), FIELD, integer=True)
    return _start(points, FIELD) | {"on_grid": False, "study": None, "people": []}


def _from_stimulus(study: Study, stimulus: StoredStimulus) -> dict[str, Any]:
    dataset = load_dataset(study, chosen_selection(study), only=stimulus)
    groupings, counts = by_frequency(dataset.patterns[0].groupings.values)
    return _start(stimulus.stimulus.points, dataset.options.grid) | {
        "on_grid": dataset.options.grid is not None,
        "study": study.slug,
        "people": list(zip(groupings.tolist(), counts.tolist(), strict=True)),
    }


def _start(points: Points, grid: tuple[int, int] | None) -> dict[str, Any]:
    frame = explanation.frame_around(points)
    if grid and (points >= 0).all() and (points <= np.subtract(grid, 1)).all():
        frame = np.array([(0, 0), np.subtract(grid, 1)])
    geometry = explanation.geometry(points, frame)
    return {"points": points.tolist(), "grid": grid, "frame": frame.tolist(), "geometry": geometry}
