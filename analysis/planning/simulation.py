"""How models would score on simulated people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import grouping
from analysis.dataset import Answers, Dataset, Pattern
from analysis.observers import Observers
from analysis.pairs import Floats
from analysis.scores import Scorer
from analysis.tasks import LASSO, Task, task_scoring
from analysis.tasks.base import Values
from grouping import Options, Prediction
from grouping.points import Points
from grouping.stimulus import as_stimulus


@dataclass(frozen=True)
class Contest:
    """Models to be told apart by one score, in the task that has that score."""

    models: Sequence[str]
    score: str
    options: Options

    def __post_init__(self) -> None:
        for name in self.models:
            grouping.model(name)
        if len(self.models) < 2 or len(set(self.models)) < len(self.models):
            raise ValueError("choose at least two models, each once")
        task_scoring(self.score)

    @property
    def task(self) -> Task:
        return task_scoring(self.score)

    def play(self, points: Points, people: Floats, rng: np.random.Generator) -> "Round":
        """One simulated judgment by each person, who is given as a preference for coarseness."""
        task, observers = self.task, Observers(self.options)
        stimulus = as_stimulus(points)
        predictions = observers.predictions(self.models, stimulus)
        for name, prediction in zip(self.models, predictions, strict=True):
            if task.predicted(prediction) is None:
                raise ValueError(f"{name} predicts no {task.noun}: choose another model")
        judgments = task.simulate(observers, stimulus, people, rng)
        scores = task.score(Scorer(predictions), judgments)[
            :, :, task.score_names.index(self.score)
        ]
        sign = -1 if task.score_named(self.score).lower_is_better else 1
        return Round(predictions, judgments, sign * scores)


@dataclass(frozen=True, eq=False)
class Round:
    """m simulated `judgments`, and `scores` (m, models), signed so that more is better."""

    predictions: list[Prediction]
    judgments: Values
    scores: Floats


def simulated_dataset(
    patterns: Sequence[Points],
    people: Floats,
    rng: np.random.Generator,
    options: Options | None = None,
) -> Dataset:
    """Every pattern grouped once by each person, who is given as a preference for coarseness."""
    everyone, judged = np.arange(len(people), dtype=np.int32), []
    for number, points in enumerate(patterns):
        drawn = Answers(
            Observers(options).groupings(as_stimulus(points), people, rng),
            everyone,
            everyone * 0 + 1,
        )
        judged.append(Pattern(f"{number:05}", points, {LASSO.name: drawn}))
    return Dataset(judged, [f"s{person:05}" for person in everyone], simulated=len(people))
