"""No task: people look at the pattern, and answer only the trial's questions."""

from typing import Any

import numpy as np

from analysis.observers import Observers
from analysis.pairs import Floats
from analysis.tasks.base import Rules, Task, Values
from grouping import Prediction
from grouping.labels import Labels
from grouping.stimulus import Stimulus


class NoTask(Task):
    name, label, noun = "none", "Only answer questions", "replies"
    texts = {  # noqa: RUF012
        "instructions_none": "You will see patterns of dots, one at a time. **Answer the question that comes with each.** Go by your first impression.",
        "prompt_none": "",
    }
    hasty_ms, field, scores = 150, "", ()

    def values(self, answer: Any, dot_count: int, rules: Rules) -> list[int]:
        return []

    def predicted(self, prediction: Prediction) -> None:
        return None

    def compare(self, given: Values, predicted: Values) -> Floats:
        return np.zeros((len(given), 0))

    def passes_check(self, values: Values, expected: Labels) -> bool:
        return True

    def simulate(
        self, observers: Observers, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator
    ) -> Values:
        return np.zeros(len(coarseness), np.int32)
