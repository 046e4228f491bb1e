"""What a model provides in order to be fitted, and how its parameters stay cross-validated."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouping.hierarchy import normalised
from grouping.labels import Labels
from grouping.points import Points


@dataclass(frozen=True, eq=False)
class Judgments:
    """The (m, n) `labels` that people gave one pattern. `person` numbers them from 0."""

    points: Points
    labels: Labels
    person: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class FullFit:
    """`parameters` and `facts` are JSON values. `people` has facts about each `person`.

    `earlier_folds` are those of any fit that this one builds on, whose patterns it has thus seen.
    """

    parameters: dict[str, Any]
    facts: dict[str, Any] = field(default_factory=dict)
    people: dict[int, dict[str, float]] = field(default_factory=dict)
    earlier_folds: list[Any] = field(default_factory=list)


class Fitter(ABC):
    """Fits one model to one data set. It may drop from `judgments` what it cannot afford."""

    def __init__(self, judgments: Sequence[Judgments], from_scratch: bool = False) -> None:
        self.judgments, self.from_scratch = list(judgments), from_scratch

    @abstractmethod
    def estimate(self, judgments: Sequence[Judgments]) -> dict[str, Any]:
        """Parameters, as JSON values, from some of the `judgments`: it is called for each fold."""

    def full_fit(self) -> FullFit:
        return FullFit(self.estimate(self.judgments))


def unseen_by(points: Points, parameters: Mapping[str, Any]) -> Mapping[str, Any]:
    """The full fit or, for a pattern that it was fitted to, the fold that never saw it."""
    mark = fingerprint(points)
    try:
        folds = (fold for fold in parameters.get("folds", ()) if mark in fold["held_out"])
        return next(folds, parameters)
    except (AttributeError, KeyError, TypeError):
        raise ValueError("these are not weights as `dotlab fit` writes them") from None


def fingerprint(points: Points) -> str:
    """A digest that is the same in any dot order, position, scale, rotation or reflection."""
    dots, _ = normalised(points)
    radii = np.sort(np.hypot(*(dots - dots.mean(axis=0)).T))
    steps = np.rint(radii / (radii.mean() or 1) * 50 * np.pi).astype("<i8")
    return hashlib.sha256(steps.tobytes()).hexdigest()[:12]
