"""Say how many groups there were. An answer is one number."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
import numpy as np

from analysis.observers import Observers
from analysis.pairs import Floats
from analysis.tasks.base import Rules, Score, Task, Values
from analysis.tasks.lasso import GROUPS
from analysis.wording import counted
from grouping import Prediction
from grouping.labels import Labels
from grouping.stimulus import Stimulus

MAX_COUNT = 9_999
# With each such stretch of a masked exposure, simulated people miscount e times less often.
SIMULATED_GLANCE_MS = 100

INSTRUCTIONS = """\
Look at the cross. A pattern of dots will appear for a moment.

**Report how many groups of dots you saw.** A group has at least two dots, so a lone dot does not
count. There are no right answers: go by your first impression.
"""

ON_PAPER = """\
The following pages show patterns of dots. Some dots may seem to belong together.

**In the box under each pattern, write how many groups of dots you see.**

- A group has at least two dots, so a lone dot does not count. Write 0 if you see no group.
- Take the patterns in order, and do not draw on them.
- There are no right answers. Go by your first impression.
"""

TEXTS = {
    "instructions_count": INSTRUCTIONS,
    "paper_instructions_count": ON_PAPER,
    "paper_prompt_count": "How many groups do you see?",
    "prompt_count": "How many groups did you see?",
    "count_more": "10 or more",
    "help_keys_count": "With a keyboard: type the number, and Enter goes on.",
    "cue_count": "Please choose or type a whole number.",
}
SCORES = (
    Score(
        "count_match",
        "Same count",
        "as the single guess",
        "The share of counts that its single guess gives.",
        is_share=True,
    ),
    Score(
        "count_error",
        "Absolute error",
        "in groups",
        "By how many groups that guess is off.",
        lower_is_better=True,
    ),
)


class Count(Task):
    name, label, noun = "count", "Count the groups", "counts"
    texts, default_exposure_ms, hasty_ms = TEXTS, 200, 150
    field, answer_type = "count", Annotated[int, msgspec.Meta(ge=0, le=MAX_COUNT)]
    table, column = "counts", "count"
    descriptions = ("The answers to “how many groups?”.", "The number of groups seen.")
    scores, tally = SCORES, "count_judgments"
    sections = "analysis.report.sections.counting:SECTIONS"
    typing = "Under `count`, type the number in each pattern's box."

    def values(self, answer: int, dot_count: int, rules: Rules) -> list[int]:
        return [answer]

    def predicted(self, prediction: Prediction) -> Values:
        return np.asarray(prediction.best.max())

    def compare(self, given: Values, predicted: Values) -> Floats:
        return np.column_stack([given == predicted, np.abs(given - predicted)]).astype(np.float64)

    def measures(self, given: Values) -> dict[Score, Floats]:
        return {GROUPS: given.astype(np.float64)}

    def signals(self, values: Values) -> list[str]:
        return [f"same {values}" if values else "empty"]

    def passes_check(self, values: Values, expected: Labels) -> bool:
        return bool(values == expected.max())

    def caption(self, values: Values) -> str:
        return counted(int(values), "group")

    def simulate(
        self, observers: Observers, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator
    ) -> Values:
        counts: Values = observers.groupings(stimulus, coarseness, rng).max(axis=1)
        return counts

    def simulated_trial(
        self, values: Values, shown: Mapping[str, Any], rng: np.random.Generator
    ) -> dict[str, Any]:
        if shown["mask_ms"] and rng.random() < np.exp(-shown["exposure_ms"] / SIMULATED_GLANCE_MS):
            values = np.abs(values + rng.choice([-1, 1]))
        return super().simulated_trial(values, shown, rng)
