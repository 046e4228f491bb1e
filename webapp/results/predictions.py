"""Each model's prediction for each stimulus: computed once, by a job, and stored."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np
from sqlalchemy import delete, select, update

import grouping
from analysis.dataset import Dataset, Predictions
from grouping import Options, Prediction
from grouping.points import Points
from webapp.jobs.requests import job_key, request_job
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Job, Stimulus, StoredPrediction, Study
from webapp.studies import design_of

HANDLER = f"{__name__}:predict_stimulus"
WAITING_JOBS = 100


@dataclass(frozen=True, eq=False)
class Basis:
    """The models and options that a study is scored with. `key` changes when they do."""

    models: list[str]
    options: Options
    key: str


def basis_of(study: Study) -> Basis:
    return _basis(study.id, study.version.uid, study.revision)


def stored_predictions(
    points: Points, options: Options, models: Sequence[str] | None = None
) -> dict[str, Prediction | str]:
    """What is stored so far, for all models or the given ones. A text is a reason for skipping."""
    names = {
        grouping.prediction_key(name, points, options): name for name in models or grouping.names()
    }
    rows = db.session.execute(
        select(StoredPrediction.key, StoredPrediction.skipped, StoredPrediction.arrays).where(
            StoredPrediction.key.in_(names)
        )
    )
    found = {key: _unpack(arrays) if arrays else str(skipped) for key, skipped, arrays in rows}
    return {name: found[key] for key, name in names.items() if key in found}


def ensure_predictions(points: Points, options: Options) -> dict[str, Prediction | str]:
    """Every model's prediction, computing and committing any that is missing. Not for requests."""
    found = stored_predictions(points, options)
    if missing := [name for name in grouping.names() if name not in found]:
        computed = grouping.predict_each(missing, points, options)
        rows = [
            {
                "key": grouping.prediction_key(name, points, options),
                "skipped": result if isinstance(result, str) else None,
                "arrays": None if isinstance(result, str) else _pack(result),
            }
            for name, result in computed.items()
        ]
        # Its own connection leaves the caller's snapshot alone.
        with db.engine.begin() as connection:
            connection.execute(upsert(StoredPrediction).on_conflict_do_nothing(), rows)
        found.update(computed)
    return {name: found[name] for name in grouping.names()}


def dataset_predictions(dataset: Dataset) -> Predictions:
    return {
        each.name: ensure_predictions(each.points, dataset.options) for each in dataset.patterns
    }


def request_predictions(study: Study) -> None:
    basis = basis_of(study).key
    missing = select(Stimulus.id).where(
        Stimulus.study_id == study.id, Stimulus.purpose == "trial", Stimulus.predicted != basis
    )
    for stimulus_id in db.session.scalars(missing.order_by(Stimulus.id).limit(WAITING_JOBS)).all():
        request_job(HANDLER, {"stimulus_id": stimulus_id}, study.id)


def predict_stimulus(stimulus_id: int) -> None:
    stimulus = db.session.get(Stimulus, stimulus_id)
    if stimulus is None:
        return
    basis = basis_of(db.session.get_one(Study, stimulus.study_id))
    ensure_predictions(stimulus.points, basis.options)
    db.session.execute(update(Stimulus).filter_by(id=stimulus_id).values(predicted=basis.key))
    # The stimulus now records the work, and a later basis asks for it afresh.
    db.session.execute(delete(Job).filter_by(key=job_key(HANDLER, {"stimulus_id": stimulus_id})))


@lru_cache(maxsize=256)
def _basis(study_id: int, _version_uid: str, _revision: int) -> Basis:
    study = db.session.get_one(Study, study_id)
    weights = db.session.scalar(select(Study.weights).filter_by(id=study_id))
    options = Options(design_of(study.version).definition.grid, weights)
    versions = [(name, grouping.model(name).version) for name in grouping.names()]
    described = json.dumps([versions, vars(options)], sort_keys=True).encode()
    return Basis(grouping.names(), options, hashlib.sha256(described).hexdigest()[:16])


def _pack(prediction: Prediction) -> bytes:
    arrays = prediction.to_arrays()
    plain = {name: (each.dtype.str, each.shape, each.tobytes()) for name, each in arrays.items()}
    return zlib.compress(msgspec.msgpack.encode(plain))


def _unpack(stored: bytes) -> Prediction:
    plain = msgspec.msgpack.decode(zlib.decompress(stored))
    return Prediction.from_arrays(
        {
            name: np.frombuffer(bytearray(data), dtype).reshape(shape)
            for name, (dtype, shape, data) in plain.items()
        }
    )
