"""Each model's prediction for each stimulus: computed once, by a job, and stored."""

import hashlib
import json
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np
from huey import RetryTask
from sqlalchemy import Select, delete, exists, func, select, update

import grouping
from analysis.dataset import Dataset, Predictions
from grouping import Options, Prediction
from grouping.stimulus import Stimulus
from webapp.jobs import job_key, request_job
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.gradual import MOST_ROWS, delete_gradually
from webapp.storage.models import Job, StoredPrediction, StoredStimulus, Study, Version
from webapp.studies.designs import design_of

HANDLER = f"{__name__}:predict_study"
# After this long, a study finishes the stimulus in hand and lets the others' jobs go first.
TURN_SECONDS = 3


@dataclass(frozen=True, eq=False)
class Basis:
    """The models and options that a study is scored with. `key` changes when they do."""

    models: list[str]
    options: Options
    key: str


def basis_of(study: Study) -> Basis:
    return _basis(study.id, study.version.uid, study.revision)


def stored_predictions(
    stimulus: Stimulus, options: Options, models: Sequence[str] | None = None
) -> dict[str, Prediction | str]:
    """What is stored so far, for all models or the given ones. A text is a reason for skipping."""
    names = {
        grouping.prediction_key(name, stimulus, options): name
        for name in models or grouping.names()
    }
    copies = select(func.min(StoredPrediction.id)).where(StoredPrediction.key.in_(names))
    rows = db.session.execute(
        select(StoredPrediction.key, StoredPrediction.skipped, StoredPrediction.arrays).where(
            StoredPrediction.id.in_(copies.group_by(StoredPrediction.key))
        )
    )
    found = {key: _unpack(arrays) if arrays else str(skipped) for key, skipped, arrays in rows}
    return {name: found[key] for key, name in names.items() if key in found}


def ensure_predictions(
    stimulus: Stimulus, options: Options, models: list[str]
) -> dict[str, Prediction | str]:
    """Each model's prediction, computing any that is not stored yet. Not for requests."""
    found = stored_predictions(stimulus, options, models)
    if missing := [name for name in models if name not in found]:
        found.update(grouping.predict_each(missing, stimulus, options))
    return {name: found[name] for name in models}


def dataset_predictions(dataset: Dataset) -> Predictions:
    models = grouping.chosen(dataset.models)
    return {
        each.name: ensure_predictions(each, dataset.options, models)
        for each in dataset.patterns
        if each.answers
    }


def request_predictions(study: Study) -> None:
    if db.session.scalar(_unpredicted(study.id, basis_of(study)).limit(1)):
        request_job(HANDLER, {"study_id": study.id}, study.id)


def predict_study(study_id: int) -> None:
    """Store what is missing, smallest pattern first, and then delete what is outdated."""
    study = db.session.get(Study, study_id)
    if study is None:
        return
    basis, deadline = basis_of(study), time.monotonic() + TURN_SECONDS
    # Replacing a draft starts another job, and this one must then leave that one's work alone.
    not_replaced = exists().where(Version.id == study.version.id)
    missing = _unpredicted(study_id, basis).order_by(
        func.length(StoredStimulus.coordinates), StoredStimulus.id
    )
    for done, stimulus_id in enumerate(db.session.scalars(missing).all()):
        if done and time.monotonic() > deadline:
            raise RetryTask(delay=0)
        if stimulus := db.session.get(StoredStimulus, stimulus_id):
            _store(stimulus, basis)
    for ids in _outdated(study_id, basis):
        delete_gradually(StoredPrediction.id, StoredPrediction.id.in_(ids) & not_replaced)
    # The stimuli now record the work, and a later basis asks for it afresh.
    own_key = job_key(HANDLER, {"study_id": study_id})
    db.session.execute(delete(Job).where(Job.key == own_key, not_replaced))


def _unpredicted(study_id: int, basis: Basis) -> Select[int]:
    stimuli = select(StoredStimulus.id).filter_by(study_id=study_id, purpose="trial")
    return stimuli.where(StoredStimulus.predicted != basis.key)


def _store(row: StoredStimulus, basis: Basis) -> None:
    stimulus = row.stimulus
    rows = [
        {
            "study_id": row.study_id,
            "key": grouping.prediction_key(name, stimulus, basis.options),
            "skipped": result if isinstance(result, str) else None,
            "arrays": None if isinstance(result, str) else _pack(result),
        }
        for name, result in ensure_predictions(stimulus, basis.options, basis.models).items()
    ]
    connection = db.session.connection()
    marked = update(StoredStimulus).filter_by(id=row.id).values(predicted=basis.key)
    if connection.execute(marked).rowcount:  # else it was deleted meanwhile
        connection.execute(upsert(StoredPrediction).on_conflict_do_nothing(), rows)
    db.session.commit()


def _outdated(study_id: int, basis: Basis) -> list[list[int]]:
    """In batches: those of a replaced draft's dots, and of earlier options or models."""
    stored = select(StoredPrediction.key, StoredPrediction.id).filter_by(study_id=study_id)
    outdated = dict(db.session.execute(stored).all())
    stimuli = db.session.scalars(
        select(StoredStimulus).filter_by(study_id=study_id, purpose="trial")
    )
    for stimulus in [each.stimulus for each in stimuli]:
        for name in basis.models:
            outdated.pop(grouping.prediction_key(name, stimulus, basis.options), None)
    ids = list(outdated.values())
    return [ids[start : start + MOST_ROWS] for start in range(0, len(ids), MOST_ROWS)]


@lru_cache(maxsize=256)
def _basis(study_id: int, _version_uid: str, _revision: int) -> Basis:
    study = db.session.get_one(Study, study_id)
    parameters = db.session.scalar(select(Study.parameters).filter_by(id=study_id))
    definition = design_of(study.version).definition
    options, models = Options(definition.grid, parameters or {}), definition.planned_models
    versions = [(name, grouping.model(name).version) for name in models]
    described = json.dumps([versions, vars(options)], sort_keys=True).encode()
    return Basis(models, options, hashlib.sha256(described).hexdigest()[:16])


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
