"""Mark the part that each dot plays. An answer is indices into `ROLES`, one for each dot."""

from typing import ClassVar, Literal

import numpy as np

from analysis.dataset import Answers
from analysis.observers import Observers
from analysis.pairs import Floats, Indices
from analysis.panel import commonest_of_others
from analysis.tasks.base import Rules, Score, Task, Values
from grouping import ROLES, Prediction
from grouping.labels import Labels
from grouping.stimulus import Stimulus

SIMULATED_SLIPS = 0.1

INSTRUCTIONS = """\
You will see patterns of dots, one at a time. **Mark the part that each dot plays.** Choose a role,
then draw a loop around dots, or tap them.

- **Interior:** inside a cluster, with others all around it.
- **Border:** on the rim of a cluster.
- **Curve:** one of a line of dots.
- **Isolated:** part of nothing.
"""

ON_PAPER = """\
The following pages show patterns of dots. Each dot plays one of the four parts below.

**Write the part's number beside the dot.** You can also draw a loop around several dots, and write
one number on the loop.

1. **Interior:** inside a cluster, with others all around it.
2. **Border:** on the rim of a cluster.
3. **Curve:** one of a line of dots.
4. **Isolated:** part of nothing.

Take the patterns in order, and leave no dot out.
"""

TEXTS = {
    "instructions_roles": INSTRUCTIONS,
    "paper_instructions_roles": ON_PAPER,
    "paper_prompt_roles": "Write a number beside each dot:",
    "prompt_roles": "Choose a role, then circle or tap its dots.",
    "role_interior": "Interior",
    "role_border": "Border",
    "role_curve": "Curve",
    "role_isolated": "Isolated",
    "mark_rest": "Mark the rest",
    "help_keys_roles": "With a keyboard: 1 to 4 choose a role. The arrow keys, or Page Up and Page Down, move between dots. Space marks a dot, Ctrl+Z undoes, and Enter goes on.",
}  # fmt: skip
SCORES = (
    Score("role_match", "Same role", "share of dots", "The share of dots whose role it predicts.", is_share=True),
)  # fmt: skip


class Roles(Task):
    name, label, noun = "roles", "Mark each dot's role", "roles"
    texts = TEXTS
    field, answer_type = "roles", list[Literal[ROLES]]  # type: ignore[valid-type]
    table, column = "roles", "role"
    descriptions = ("The role that each dot was given.", "interior, border, curve or isolated.")
    per_dot = True
    # The colours of the study page's marks.
    legend: ClassVar = dict(zip(ROLES, ("#56b4e9", "#e69f00", "#009e73", "#cc79a7"), strict=True))
    scores, tally = SCORES, "role_judgments"
    sections = "analysis.report.sections.roles:SECTIONS"
    typing = (
        "Under `role`, type a word for each dot: `interior` where they wrote 1, `border` for 2,"
        " `curve` for 3 and `isolated` for 4."
    )

    def values(self, answer: list[str], dot_count: int, rules: Rules) -> list[int]:
        if len(answer) != dot_count:
            raise ValueError(f"this trial needs `roles`, one for each of its {dot_count} dots")
        return [ROLES.index(role) for role in answer]

    def predicted(self, prediction: Prediction) -> Values | None:
        return None if prediction.roles is None else prediction.roles.astype(np.int32)

    def compare(self, given: Values, predicted: Values) -> Floats:
        matched: Floats = (given == predicted).mean(axis=1, keepdims=True)
        return matched

    def panel(self, answers: Answers) -> Floats:
        """The others' commonest role for each dot, averaged over ties."""
        marked = answers.values[:, :, None] == np.arange(len(ROLES))
        matched: Floats = (commonest_of_others(marked, answers) * marked).sum(axis=2).mean(axis=1)
        return matched[:, None]

    def consensus(self, given: Values) -> Values:
        """A tie goes to the earlier role."""
        return np.asarray(votes(given).argmax(axis=1), np.int32)

    def passes_check(self, values: Values, expected: Labels) -> bool:
        return set(self.answer(values)) <= {"border", "curve"}

    def simulate(
        self, observers: Observers, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator
    ) -> Values:
        roles = np.asarray(observers.predictions(["voronoi"], stimulus)[0].roles)
        size = len(coarseness), len(stimulus.points)
        slips = rng.random(size) < SIMULATED_SLIPS
        return np.where(slips, rng.integers(len(ROLES), size=size), roles).astype(np.int32)


def votes(given: Values) -> Indices:
    """(n, roles): how often each dot was given each role."""
    return np.stack([(given == role).sum(axis=0) for role in range(len(ROLES))], axis=1)
