"""Circle the groups, and then groups of groups. An answer is canonical labels for each level."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from analysis import nested_groups as nested
from analysis.dataset import Answers
from analysis.nested_groups import LEVELS, Group
from analysis.observers import Observers
from analysis.pairs import Floats
from analysis.scores import Scorer
from analysis.strokes import drawn_trial
from analysis.tasks.base import Rules, Score, Task, Values
from analysis.tasks.lasso import GROUPS
from analysis.wording import counted
from grouping import Prediction
from grouping.labels import Labels, from_groups
from grouping.stimulus import Stimulus

# Far more than anyone draws, and it keeps the panel quick for thousands of people.
PANEL_GROUPS = 100
INSTRUCTIONS = """\
You will see patterns of dots, one at a time. Some dots may seem to belong together, and so may
some groups.

**Draw a loop around each group that you see. Then draw a loop around any groups that belong
together,** and so on. A loop closes itself when you let go.

- A group has at least two dots, and dots may be left out. Please draw at least one.
- A larger loop takes whole groups, and may take loose dots too. Loops never share only some dots.
- There are no right answers. Go by your first impression.
"""
TEXTS = {
    "instructions_nested": INSTRUCTIONS,
    "prompt_nested": "Circle each group, and then any groups of groups.",
    "help_controls_nested": "Instead of drawing, you can tap dots one by one; tap an empty spot to end the group. To join groups, tap a dot of each. Tapping a group's dot again selects the next smaller group that holds it.",
    "cue_whole_groups": "A loop takes whole groups, so the dots that it cut off from theirs were left out.",
    "cue_too_deep": "Groups can be nested {number} deep at most.",
    "cue_one_group": "Please circle at least one group.",
    "cue_joining": "This group is selected. Tap other groups or dots to join them with it.",
}  # fmt: skip
SCORES = (
    Score("groups_held", "Groups held", "by the hierarchy", "The share of a person's groups, of all levels, that are a group in some candidate.", is_share=True),
    Score("hierarchy_size", "Size of the hierarchy", "in groups", "How many different groups the candidates have. A larger hierarchy holds more by chance.", lower_is_better=True),
    Score("guess_held", "Held by one level", "the single guess", "The share of a person's groups that the single guess has. For the panel, that is the groups of over half of the others.", is_share=True),
)  # fmt: skip
DEPTH = Score("levels", "Levels", "", "")


class Nested(Task):
    name, label, noun = "nested", "Circle groups, and groups of groups", "hierarchies"
    texts = TEXTS
    field, answer_type = "nested_groups", list[list[int]]
    table, column, layers = "nested", "level", LEVELS
    descriptions = (
        "The nested groups, dot by dot. A group's level is one above the highest within it.",
        "The dot's group at this level, numbered from 1; 0 if it is in none.",
    )
    per_dot, fewest_dots = True, 2
    scores, tally = SCORES, "nested_judgments"

    def values(self, answer: list[list[int]], dot_count: int, rules: Rules) -> list[int]:
        if len(answer) > 2 * dot_count:
            raise ValueError(f"{dot_count} dots cannot make {len(answer):,} nested groups")
        for dots in answer:
            from_groups([dots], dot_count)
        groups = {nested.as_group(dots) for dots in answer if len(dots) > 1}
        if not groups:
            raise ValueError("an answer needs at least one group of two or more dots")
        values: list[int] = nested.as_levels(groups, dot_count).ravel().tolist()
        return values

    def tidied(self, given: Values) -> Values:
        dot_count = given.shape[1] // LEVELS
        return np.array(
            [self.values(self.answer(row), dot_count, Rules()) for row in given], np.int32
        )

    def answer(self, values: Values) -> list[list[int]]:
        groups = sorted(_groups(values), key=lambda group: (group.bit_count(), group))
        return list(map(nested.dots_of, groups))

    def predicted(self, prediction: Prediction) -> Values:
        return np.pad(prediction.best, (0, (LEVELS - 1) * len(prediction.best)))

    def compare(self, given: Values, predicted: Values) -> Floats:
        guessed = _groups(predicted)
        return np.array([_scores(_groups(row), guessed, guessed) for row in given])

    def score(self, scorer: Scorer, given: Values) -> Floats:
        drawn = list(map(_groups, given))
        scores = np.full((len(given), len(scorer.predictions), len(SCORES)), np.nan)
        for place, prediction in enumerate(scorer.predictions):
            if prediction is not None:
                offered = nested.hierarchy_of(prediction), nested.groups_in(prediction.best[None])
                scores[:, place] = [_scores(groups, *offered) for groups in drawn]
        return scores

    def panel(self, answers: Answers) -> Floats:
        """The hierarchy that the others' commonest groups make."""
        drawn = list(map(_groups, answers.values))
        votes = Counter(group for groups in drawn for group in groups)
        ranked, scores = nested.by_votes(votes), np.full((len(answers), len(SCORES)), np.nan)
        for person in np.unique(answers.person):
            rows = np.flatnonzero(answers.person == person)
            if others := len(answers) - len(rows):
                # Leaving someone out lowers only their own groups, so the rest need no second look.
                own = Counter(group for row in rows for group in drawn[row])
                theirs = Counter({g: votes[g] for g in ranked[: PANEL_GROUPS + len(own)]}) - own
                hierarchy = nested.commonest_hierarchy(theirs, PANEL_GROUPS)
                majority = [group for group in hierarchy if 2 * theirs[group] > others]
                scores[rows] = [_scores(drawn[row], hierarchy, majority) for row in rows]
        return scores

    def consensus(self, given: Values) -> Values:
        """The groups that over half drew."""
        votes = Counter(group for row in given for group in _groups(row))
        levels = nested.heights(group for group in votes if 2 * votes[group] > len(given))
        agreed = [group for group, level in levels.items() if level <= LEVELS]
        return nested.as_levels(agreed, given.shape[1] // LEVELS).ravel()

    def measures(self, given: Values) -> dict[Score, Floats]:
        counts = given.reshape(len(given), LEVELS, -1).max(axis=2)
        return {GROUPS: counts.sum(axis=1), DEPTH: (counts > 0).sum(axis=1)}

    def signals(self, values: Values) -> list[str]:
        return ["empty"] * bool(np.ptp(values.reshape(LEVELS, -1)[0]) == 0)

    def passes_check(self, values: Values, expected: Labels) -> bool:
        return np.array_equal(values[: len(expected)], expected)

    def caption(self, values: Values) -> str:
        counts = values.reshape(LEVELS, -1).max(axis=1)
        depth = f" in {np.count_nonzero(counts)} levels" if counts[1] else ""
        return counted(int(counts.sum()), "group") + depth

    def picture(self, stimulus: Stimulus, values: Values) -> str:
        from analysis.pictures.answers import nested_picture

        return nested_picture(stimulus, values.reshape(LEVELS, -1))

    def simulate(
        self, observers: Observers, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator
    ) -> Values:
        """Each draws `voronoi`'s single guess and one level near it."""
        (found,) = observers.predictions(["voronoi"], stimulus)
        best, dot_count = found.index_of(found.best) or 0, len(stimulus.points)
        steps = np.rint(coarseness + rng.normal(1, 1, len(coarseness))).astype(int)
        answers = []
        for level in np.clip(best + steps, 0, found.candidate_count - 1):
            groups = nested.groups_in(np.array([found.best, found.candidate(level)]))
            kept = nested.commonest_hierarchy(Counter(groups), dot_count)
            answers.append(nested.as_levels(kept or [(1 << dot_count) - 1], dot_count).ravel())
        return np.array(answers)

    def simulated_trial(
        self, values: Values, shown: Mapping[str, Any], rng: np.random.Generator
    ) -> dict[str, Any]:
        groups = self.answer(values)
        return {
            self.field: groups,
            **drawn_trial(np.array(shown["dots"]), groups, shown["radius"], rng),
        }


def _groups(values: Values) -> set[Group]:
    return nested.groups_in(values.reshape(LEVELS, -1))


def _scores(
    drawn: set[Group], hierarchy: Collection[Group], guess: Collection[Group]
) -> list[float]:
    held, guessed = (
        sum(group in some for group in drawn) / len(drawn) for some in (hierarchy, guess)
    )
    return [held, len(hierarchy), guessed]
