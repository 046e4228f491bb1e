"""A study's judgments in memory: what every analysis takes, wherever the data came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouping import Options, Prediction
from grouping.stimulus import Stimulus

# By pattern name, then by model: its prediction, or the reason why it was skipped.
Predictions = Mapping[str, Mapping[str, Prediction | str]]


@dataclass(frozen=True, eq=False)
class Answers:
    """The m answers to one task on one pattern. `person` indexes `Dataset.people`."""

    values: NDArray[np.int32]
    person: NDArray[np.int32]
    presentation: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.person)

    @staticmethod
    def none(*shape: int) -> "Answers":
        nobody = np.zeros(0, np.int32)
        return Answers(np.zeros((0, *shape), np.int32), nobody, nobody)


@dataclass(frozen=True, eq=False, repr=False)
class Pattern(Stimulus):
    """A stimulus with its answers by task, sorted by person, then presentation.

    A task that nobody did here is left out.
    """

    answers: Mapping[str, Answers] = field(default_factory=dict)

    @staticmethod
    def of(
        stimulus: Stimulus, answers: Mapping[str, Answers], factors: Mapping[str, str]
    ) -> "Pattern":
        look = {each.name: getattr(stimulus, each.name) for each in fields(Stimulus)}
        return replace(Pattern(**look), answers=answers, factors={**stimulus.factors, **factors})

    @property
    def groupings(self) -> Answers:
        """Its `values` are (m, n) canonical labels."""
        return self.answers.get("lasso") or Answers.none(len(self.points))


@dataclass(frozen=True, eq=False)
class TrialLog:
    """How the trials that count went, and the replies to their questions, column by column.

    The columns are named as in an export's trials.csv and replies.csv. None is an empty cell.
    """

    trials: Mapping[str, Sequence[Any]]
    replies: Mapping[str, Sequence[Any]]

    TRIALS = (
        "participant", "trial", "stimulus", "task", "presentation", "mirrored", "rotation",
        "duration_ms", "block", "planned_exposure_ms", "scale", "correct",
    )  # fmt: skip
    REPLIES = ("participant", "trial", "question", "question_kind", "reply", "correct", "ms")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Patterns and people, each sorted by name, so that seeded results do not depend on the source.

    `people` holds only those with an answer. `conditions` and `versions` have one entry per person,
    or are empty. `simulated` counts the people who are simulated or previews. Only the report needs
    the `log`, so that is read when it is asked for. `models` is the study's plan, or empty.
    """

    patterns: list[Pattern]
    people: list[str]
    conditions: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    title: str = ""
    simulated: int = 0
    versions: list[str] = field(default_factory=list)
    log: Callable[[], TrialLog] | None = None
    models: list[str] = field(default_factory=list)
    excluded: int = 0

    def __repr__(self) -> str:
        judgments = sum(len(each) for p in self.patterns for each in p.answers.values())
        counts = f"{len(self.people):,} people, {len(self.patterns):,} patterns"
        return f"<Dataset: {counts}, {judgments:,} judgments>"
