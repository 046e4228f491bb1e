"""Dots in, groupings out: models of perceptual grouping behind one interface."""

from grouping.labels import canonical
from grouping.prediction import ROLES, Nesting, Prediction
from grouping.provenance import Provenance
from grouping.registry import (
    Model,
    Options,
    check_parameters,
    chosen,
    fittable,
    model,
    names,
    parameters_from,
    predict,
    predict_each,
    predict_many,
    prediction_key,
    run_models,
)

__all__ = [
    "ROLES",
    "Model",
    "Nesting",
    "Options",
    "Prediction",
    "Provenance",
    "canonical",
    "check_parameters",
    "chosen",
    "fittable",
    "model",
    "names",
    "parameters_from",
    "predict",
    "predict_each",
    "predict_many",
    "prediction_key",
    "run_models",
]
