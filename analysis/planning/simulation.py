"""Simulated people who group as the cohesion model does, and how models would score on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

import grouping
from analysis.dataset import Answers, Dataset, Pattern
from analysis.scores import SCORES, Scorer
from grouping import Options, Prediction
from grouping.cohesion.predict import CohesionPrediction
from grouping.hierarchy import Floats
from grouping.labels import Labels
from grouping.points import Points


@dataclass(frozen=True)
class Contest:
    """Models to be told apart by one of the `SCORES`."""

    models: Sequence[str]
    score: str
    options: Options

    def __post_init__(self) -> None:
        for name in self.models:
            grouping.model(name)
        if len(self.models) < 2 or len(set(self.models)) < len(self.models):
            raise ValueError("choose at least two models, each once")
        if self.score not in SCORES:
            raise ValueError(f"unknown score {self.score!r}: use one of {', '.join(SCORES)}")

    def play(self, points: Points, people: Floats, rng: np.random.Generator) -> "Round":
        """One simulated judgment by each person, who is given as a preference for coarseness."""
        names = [*self.models, "cohesion"]
        found = grouping.predict_many(names, points, self.options.grid, self.options.weights)
        judgments = cast(CohesionPrediction, found["cohesion"]).sample(len(people), rng, people)
        predictions = [found[name] for name in self.models]
        scores = Scorer(predictions).groupings(judgments)[:, :, SCORES.index(self.score)]
        return Round(predictions, judgments, scores)


@dataclass(frozen=True, eq=False)
class Round:
    """m simulated `judgments` (m, n), and each model's `scores` (m, models) on them."""

    predictions: list[Prediction]
    judgments: Labels
    scores: Floats


def simulated_dataset(
    patterns: Sequence[Points],
    people: Floats,
    rng: np.random.Generator,
    weights: Mapping[str, Any] | None = None,
) -> Dataset:
    """Every pattern judged once by each person, who is given as a preference for coarseness."""
    everyone, judged = np.arange(len(people), dtype=np.int32), []
    for number, points in enumerate(patterns):
        cohesion = cast(CohesionPrediction, grouping.predict("cohesion", points, weights=weights))
        drawn = Answers(cohesion.sample(len(people), rng, people), everyone, everyone * 0 + 1)
        judged.append(
            Pattern(f"{number:05}", points, drawn, Answers.none(), Answers.none(len(points)))
        )
    return Dataset(judged, [f"s{person:05}" for person in everyone], simulated=len(people))
