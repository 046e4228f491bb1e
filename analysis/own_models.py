"""A researcher's own function or scikit-learn clusterer, run as a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import grouping
from analysis.dataset import Dataset, Pattern, Predictions
from analysis.files.sources import Notify, log_notice
from analysis.leaderboard import answered_patterns
from analysis.panel import PANEL
from analysis.predictions import predict_dataset
from grouping import Prediction, canonical
from grouping.labels import distinct, from_components


def predict_with(
    dataset: Dataset, models: Sequence[Any] | Mapping[str, Any], notify: Notify = log_notice
) -> Predictions:
    """`models` has names of the registry, functions and clusterers. A mapping names them."""
    given = (
        list(models.items())
        if isinstance(models, Mapping)
        else [(_name(each), each) for each in models]
    )
    known = [each for _, each in given if isinstance(each, str)]
    patterns = answered_patterns(dataset)
    planned = replace(dataset, patterns=patterns, models=known)
    found = dict(predict_dataset(planned) if known else {each.name: {} for each in patterns})
    taken = {*grouping.names(), PANEL}
    for name, model in given:
        if not isinstance(model, str):
            if name in taken:
                raise ValueError(f"two models are named {name!r}: give `models` as a dict of names")
            taken.add(name)
            for pattern, prediction in zip(
                patterns, _predictions(name, model, patterns, notify), strict=True
            ):
                found[pattern.name] = {**found[pattern.name], name: prediction}
    return found


def _name(model: Any) -> str:
    named = model if isinstance(model, str) else getattr(model, "__name__", None) or repr(model)
    return " ".join(named.split()).strip("<>")


def _predictions(
    name: str, model: Any, patterns: list[Pattern], notify: Notify
) -> list[Prediction]:
    """0 marks a stray, unless the model numbers its groups from 0, as scikit-learn's do."""
    outputs = [_output(name, model, each) for each in patterns]
    arrays = [each for each in outputs if not isinstance(each, Prediction)]
    from_zero = hasattr(model, "fit_predict") or any((each < 0).any() for each in arrays)
    if not from_zero and arrays and all((each == 0).any(axis=1).all() for each in arrays):
        from_zero = True
        notify(f"{name} has a 0 in every grouping, so 0 is read as a group. Mark strays with -1.")
    read = from_components if from_zero else canonical
    return [
        each if isinstance(each, Prediction) else _prediction(name, read(each), pattern)
        for each, pattern in zip(outputs, patterns, strict=True)
    ]


def _output(name: str, model: Any, pattern: Pattern) -> Any:
    """A prediction, or (k, n) whole numbers."""
    from sklearn.base import clone

    if not (callable(model) or hasattr(model, "fit_predict")) or isinstance(model, type):
        raise ValueError(
            f"{name} is no model: give a name, a function, or a clusterer such as DBSCAN(eps=8)"
        )
    run = clone(model, safe=False).fit_predict if hasattr(model, "fit_predict") else model
    try:
        output = run(pattern.points.copy())
    except Exception as error:
        error.add_note(f"This came from the model {name}, on the pattern {pattern.name!r}.")
        raise
    labels = np.atleast_2d(output.best if isinstance(output, Prediction) else output)
    is_whole = labels.dtype.kind in "biuf" and bool((labels.astype(float) % 1 == 0).all())
    if labels.shape[1:] != (len(pattern.points),) or not len(labels) or not is_whole:
        raise ValueError(
            f"{name} must give a whole number for each of the {len(pattern.points)} dots of"
            f" {pattern.name!r}, or several rows of them, but gave {labels.dtype} in the shape"
            f" {np.shape(output)}"
        )
    return output if isinstance(output, Prediction) else labels.astype(np.int64)


def _prediction(name: str, labels: Any, pattern: Pattern) -> Prediction:
    candidates = distinct(labels)
    if len(candidates) > len(pattern.points):
        raise ValueError(
            f"{name} gives {len(candidates)} groupings of {pattern.name!r}, but a model may give"
            f" only as many as there are dots, which is {len(pattern.points)}"
        )
    return Prediction(candidates[0], candidates)
