"""What every task provides. The rest of dotlab loops over tasks, and asks them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from analysis.consensus import commonest_first
from analysis.dataset import Answers
from analysis.observers import Observers
from analysis.pairs import Floats, Indices
from analysis.panel import commonest_of_others
from analysis.scores import Scorer
from grouping import Prediction
from grouping.labels import Labels
from grouping.stimulus import Stimulus

# One answer is a whole number below 32,768, or one for each dot. Several are stacked.
Values = NDArray[np.int32]


@dataclass(frozen=True)
class Score:
    """`hint` stands under its `title` on the dashboard, and `description` in the codebook."""

    name: str
    title: str
    hint: str
    description: str
    is_share: bool = False
    lower_is_better: bool = False


@dataclass(frozen=True)
class Rules:
    """What a study asks of an answer, beyond the task's own rules."""

    group_every_dot: bool = False
    min_groups: int = 0


class Task(ABC):
    # In study files and the API; in the designer; and its answers, as a plural noun.
    name: str
    label: str
    noun: str
    # What participants read, by key. It has `instructions_NAME` and `prompt_NAME`.
    texts: Mapping[str, str]
    # The ES module that shows it, if that is not static/js/study/tasks/NAME.js.
    script: Path | None = None
    default_exposure_ms: int | None = None
    # A quicker answer counts towards the flag for haste.
    hasty_ms = 800
    fewest_dots = 1

    # The field of a trial that holds the answer, and its type for msgspec.
    field: str
    answer_type: Any
    # Its table in an export, the answer's column there, and their descriptions.
    table: str
    column: str
    descriptions: tuple[str, str]
    per_dot = False
    # How many values each dot has. They come layer after layer, and have a column each.
    layers = 1
    # The words that the values 0, 1, ... stand for, with their colours. Else they are numbers.
    legend: ClassVar[Mapping[str, str]] = {}
    # Whether an answer is a grouping, to be compared with the models' candidates.
    is_grouping = False

    # The first ranks models, and the last judges a single guess. `tally` counts the judgments.
    scores: tuple[Score, ...]
    tally: str
    # "module:name" of its report's sections. Without them, the report ranks the models.
    sections: str | None = None
    # Markdown for a booklet's key: how to type an answer in. Without it, it has no booklet.
    typing: str | None = None

    @abstractmethod
    def values(self, answer: Any, dot_count: int, rules: Rules) -> list[int]:
        """Of an answer that has `answer_type`. Raise ValueError if it breaks the task's rules."""

    @abstractmethod
    def predicted(self, prediction: Prediction) -> Values | None:
        """The answer that a model's single guess stands for, if it stands for any."""

    @abstractmethod
    def compare(self, given: Values, predicted: Values) -> Floats:
        """(m, scores), for m answers against one."""

    @abstractmethod
    def passes_check(self, values: Values, expected: Labels) -> bool:
        """An attention check shows two or three small rings of dots, grouped as `expected`."""

    @abstractmethod
    def simulate(
        self, observers: Observers, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator
    ) -> Values:
        """An answer by each simulated person, who is given as a preference for coarseness."""

    @property
    def columns(self) -> list[str]:
        numbered = [f"{self.column}_{layer + 1}" for layer in range(self.layers)]
        return numbered if self.layers > 1 else [self.column]

    def by_column(self, given: Values) -> Values:
        """For each of the `columns`, its cells: answer after answer, and dot after dot."""
        layers = np.moveaxis(given.reshape(len(given), self.layers, -1), 1, 0)
        return layers.reshape(self.layers, -1)

    def tidied(self, given: Values) -> Values:
        """Answers from a table, in the form that `values` gives. Raise ValueError if none is."""
        return given

    @property
    def score_names(self) -> list[str]:
        return [score.name for score in self.scores]

    def score_named(self, name: str) -> Score:
        return self.scores[self.score_names.index(name)]

    @property
    def instruction_keys(self) -> list[str]:
        return [key for key in self.texts if key.startswith("instructions_")]

    def instructions_key(self, group_every_dot: bool) -> str:
        return f"instructions_{self.name}" + "_every_dot" * (group_every_dot and self.is_grouping)

    def answer(self, values: Values) -> Any:
        """What a browser would have sent."""
        return np.take(list(self.legend), values).tolist() if self.legend else values.tolist()

    def score(self, scorer: Scorer, given: Values) -> Floats:
        """(m, models, scores), with NaN for a model that predicts nothing."""
        scores = np.full((len(given), len(scorer.predictions), len(self.scores)), np.nan)
        for place, prediction in enumerate(scorer.predictions):
            if prediction is not None and (guess := self.predicted(prediction)) is not None:
                scores[:, place] = self.compare(given, guess)
        return scores

    def panel(self, answers: Answers) -> Floats:
        """(m, scores) of the others' commonest answer, averaged over ties. NaN without others."""
        options, given = np.unique(answers.values, axis=0, return_inverse=True)
        weights = commonest_of_others(given[:, None] == np.arange(len(options)), answers)
        compared = np.stack([self.compare(answers.values, each) for each in options], axis=1)
        scores: Floats = (weights[:, :, None] * compared).sum(axis=1)
        return scores

    def by_frequency(self, given: Values) -> tuple[Values, Indices]:
        """The distinct answers, commonest first, and how often each was given."""
        return commonest_first(given)

    def consensus(self, given: Values) -> Values:
        """The one answer that stands best for all."""
        commonest: Values = self.by_frequency(given)[0][0]
        return commonest

    def disagreement(self, answers: Answers) -> float:
        """From 0, where people answer alike, to about 1. It needs two people."""
        return 1 - float(self.panel(answers)[:, 0].mean())

    def measures(self, given: Values) -> dict[Score, Floats]:
        """What people did, for comparing conditions: a number for each answer."""
        return {}

    def signals(self, values: Values) -> list[str]:
        """`empty` if the answer tells no dots apart, and `same ...` if it might be a habit."""
        return ["empty"] * bool(self.per_dot and np.ptp(values) == 0)

    def caption(self, values: Values) -> str:
        return ""

    def picture(self, stimulus: Stimulus, values: Values) -> str:
        """SVG of one answer on its pattern."""
        from analysis.pictures import answers  # SciPy is slow to load, and saving needs no picture

        if self.per_dot:
            return answers.marked_picture(stimulus, values, list(self.legend.values()))
        return answers.captioned_picture(stimulus, str(self.answer(values)))

    def simulated_trial(
        self, values: Values, shown: Mapping[str, Any], rng: np.random.Generator
    ) -> dict[str, Any]:
        """The trial's body. `shown` is what the study page is told of the trial and its block."""
        thinking_ms = round(rng.lognormal(7.1, 0.3) * (3 if self.per_dot else 1))
        return {self.field: self.answer(values), "duration_ms": thinking_ms}
