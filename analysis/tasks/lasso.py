"""Circle the groups. An answer is canonical labels, one for each dot."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analysis import consensus
from analysis.credit import SINGLE_GUESSES
from analysis.dataset import Answers
from analysis.observers import Observers
from analysis.pairs import Floats
from analysis.panel import panel_scores
from analysis.scores import Scorer
from analysis.strokes import drawn_trial
from analysis.tasks.base import Rules, Score, Task, Values
from analysis.wording import counted
from grouping import Prediction
from grouping.labels import Labels, canonical, from_groups, to_groups
from grouping.stimulus import Stimulus

INSTRUCTIONS = """\
You will see patterns of dots, one at a time. Some dots may seem to belong together.

**Draw a loop around each group that you see.** The loop closes itself when you let go.

- Draw as many groups as you see, or none. A group has at least two dots.
- A dot can be in only one group, and dots may be left out.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

EVERY_DOT = """\
You will see patterns of dots, one at a time. Some dots may seem to belong together.

**Draw a loop around each group that you see.** The loop closes itself when you let go.

- Every dot must be in exactly one loop. Circle a dot by itself if it stands alone.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

ON_PAPER = """\
The following pages show patterns of dots. Some dots may seem to belong together.

**With a pen, draw a closed loop around each group that you see.**

- Draw as many groups as you see, or none. A group has at least two dots.
- A dot can be in only one group, and dots may be left out.
- Take the patterns in order. To correct a loop, cross it out.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

EVERY_DOT_ON_PAPER = """\
The following pages show patterns of dots. Some dots may seem to belong together.

**With a pen, draw a closed loop around each group that you see.**

- Every dot must be in exactly one loop. Circle a dot by itself if it stands alone.
- Take the patterns in order. To correct a loop, cross it out.
- There are no right answers. Go by your first impression, and rest whenever you like.
"""

TEXTS = {
    "instructions_lasso": INSTRUCTIONS,
    "instructions_lasso_every_dot": EVERY_DOT,
    "paper_instructions_lasso": ON_PAPER,
    "paper_instructions_lasso_every_dot": EVERY_DOT_ON_PAPER,
    "prompt_lasso": "Draw a loop around each group that you see.",
    "remove": "Remove group",
    "help_controls": "Instead of drawing, you can tap dots one by one; tap an empty spot to end the group. Tap inside a group to select it for removal.",
    "help_keys": "With a keyboard: the arrow keys, or Page Up and Page Down, move between dots. Space takes a dot, Escape ends the group, Delete removes it, Ctrl+Z undoes, and Enter goes on.",
    "cue_kept": "Dots that were already in a group stayed there. Circle a whole group to merge it.",
    "cue_tapping": "Tap more dots to add them. Tap an empty spot to end this group.",
    "cue_min_groups": "Please circle at least {number} groups of two or more dots.",
    "cue_selected": "This group is selected.",
}  # fmt: skip
SCORES = (
    Score("exact_match", "Exact match", "is one of the candidates", "The share of groupings that are among its candidates.", is_share=True),
    Score("best_ari", "Best ARI", "with the closest candidate", "The adjusted Rand index (ARI) with its closest candidate."),
    Score("single_ari", "Single-guess ARI", "with the single guess", f"The ARI with its single guess. {SINGLE_GUESSES}"),
)  # fmt: skip
GROUPS, STRAYS = Score("groups", "Groups", "", ""), Score("strays", "Strays", "", "", is_share=True)


class Lasso(Task):
    name, label, noun = "lasso", "Lasso the groups", "groupings"
    texts = TEXTS
    field, answer_type = "groups", list[list[int]]
    table, column = "responses", "group"
    descriptions = (
        "The groupings, dot by dot.",
        "0 for a stray; else 1, 2, ... in order of each group's first dot.",
    )
    per_dot = is_grouping = True
    scores, tally = SCORES, "judgments"
    sections = "analysis.report.sections:GROUPINGS"
    typing = (
        "Number the loops of each pattern from 1, in any order. Under `group`, type for each dot"
        " the number of its loop, or `-1` if it is in none."
    )

    def values(self, answer: list[list[int]], dot_count: int, rules: Rules) -> list[int]:
        labels = from_groups(answer, dot_count)
        if rules.group_every_dot and (left := dot_count - sum(map(len, answer))):
            raise ValueError(f"every dot must be circled in this study, but {left} are not")
        if max(labels) < rules.min_groups:
            raise ValueError(f"this study asks for at least {counted(rules.min_groups, 'group')}")
        return labels

    def tidied(self, given: Values) -> Values:
        return canonical(given)

    def answer(self, values: Values) -> list[list[int]]:
        return to_groups(values)

    def predicted(self, prediction: Prediction) -> Values:
        return prediction.best

    def compare(self, given: Values, predicted: Values) -> Floats:
        return Scorer([Prediction(predicted, predicted[None])]).groupings(given)[:, 0]

    def score(self, scorer: Scorer, given: Values) -> Floats:
        return scorer.groupings(given)

    def panel(self, answers: Answers) -> Floats:
        return panel_scores(answers)

    def consensus(self, given: Values) -> Values:
        return consensus.consensus(given)

    def disagreement(self, answers: Answers) -> float:
        return 1 - consensus.pattern_agreement(answers)[0]

    def measures(self, given: Values) -> dict[Score, Floats]:
        return {GROUPS: given.max(axis=1), STRAYS: (given == 0).mean(axis=1)}

    def passes_check(self, values: Values, expected: Labels) -> bool:
        return np.array_equal(values, expected)

    def caption(self, values: Values) -> str:
        return counted(int(values.max()), "group")

    def picture(self, stimulus: Stimulus, values: Values) -> str:
        from analysis.pictures.canvas import grouping_picture

        return grouping_picture(stimulus, values)

    def simulate(
        self, observers: Observers, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator
    ) -> Values:
        return observers.groupings(stimulus, coarseness, rng)

    def simulated_trial(
        self, values: Values, shown: Mapping[str, Any], rng: np.random.Generator
    ) -> dict[str, Any]:
        points, groups = np.array(shown["dots"], np.float64), self.answer(values)
        if len(groups) < shown["min_groups"]:
            along = np.argsort(points[:, np.ptp(points, axis=0).argmax()])
            groups = [part.tolist() for part in np.array_split(along, shown["min_groups"])]
        elif shown["group_every_dot"]:
            groups += [[int(dot)] for dot in np.flatnonzero(values == 0)]
        return {"groups": groups, **drawn_trial(points, groups, shown["radius"], rng)}
