"""What several sections need, worked out once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.consensus import by_frequency, judgment_agreement
from analysis.dataset import Dataset, Pattern, Predictions
from analysis.leaderboard import Scored
from analysis.likeness import by_likeness
from analysis.observations import Observations, Observer
from analysis.pairs import Floats, Indices
from analysis.report.result import Findings, TooLittleDataError
from analysis.standings import Standings
from analysis.tasks import LASSO, Score, Task
from analysis.wording import counted
from grouping import Prediction
from grouping.code.variants import VARIANTS

AGREEMENT = Score("agreement", "Agreement with others", "", "")
SELF_AGREEMENT = Score("self_agreement", "Self-agreement", "", "")
LIKENESS = Score("likeness", "Grouping by likeness", "", "")


class Entry(NamedTuple):
    """A section, as the table of contents lists it."""

    part: str
    slug: str
    title: str
    analyse: Callable[["Evidence"], Findings]


def require(found: int, least: int, one: str, many: str = "") -> None:
    if found < least:
        raise TooLittleDataError(
            f"This needs at least {counted(least, one, many)}, and the data have {found or 'none'}."
        )


@dataclass(frozen=True, eq=False)
class VariantResults:
    """The patterns that all 48 variants ran on, by their `places` among those judged.

    `models` are the variants' places among the models. `matches` is (patterns, 48).
    """

    places: Indices
    patterns: list[Pattern]
    models: list[int]
    judgments: Indices
    matches: Floats
    best: str
    caveat: str

    @property
    def shares(self) -> Floats:
        return self.matches / self.judgments[:, None]

    @property
    def evened(self) -> Floats:
        """The matches that each pattern would have if all were judged equally often."""
        evened: Floats = self.shares * self.judgments.mean()
        return evened


@dataclass(frozen=True, eq=False)
class Evidence:
    dataset: Dataset
    predictions: Predictions
    seed: int
    tasks: dict[Task, Standings]

    @property
    def lasso(self) -> Standings:
        require(len(self.tasks[LASSO].scored.person), 1, "judgment")
        return self.tasks[LASSO]

    def prediction(self, pattern: Pattern, model: str) -> Prediction:
        found = self.predictions[pattern.name][model]
        assert isinstance(found, Prediction), found
        return found

    @cached_property
    def agreement(self) -> Floats:
        """(judgments, 2): mean ARI with other people, and with the same person."""
        return np.vstack([judgment_agreement(each) for each in self.lasso.scored.answers])

    @cached_property
    def style(self) -> Floats:
        """(judgments, 2): the number of groups, and the share of dots left as strays."""
        return self.measures(LASSO)[1]

    def measures(self, task: Task) -> tuple[list[Score], Floats]:
        """The task's measures of what people did, and their values: (judgments, measures)."""
        scored = self.tasks[task].scored
        found = [task.measures(each.values) for each in scored.answers]
        columns = [np.concatenate([each[measure] for each in found]) for measure in found[0]]
        return list(found[0]), np.array(columns).reshape(len(columns), len(scored.person)).T

    @cached_property
    def observations(self) -> list[Observations]:
        """For each task that was done, and then for each question on the trials."""
        observer = Observer(self.dataset)
        done = [each.scored for each in self.tasks.values() if each.scored.patterns]
        by_task = [observer.of_task(scored, self._behaviour(scored)) for scored in done]
        return [*by_task, *observer.of_questions()]

    @property
    def shown_patterns(self) -> list[Pattern]:
        """Those with an answer or a reply."""
        places = set().union(*(each.rows.pattern.unique() for each in self.observations))
        return [self.dataset.patterns[place] for place in sorted(places)]

    def _behaviour(self, scored: Scored) -> dict[Score, Floats]:
        names, values = self.measures(scored.task)
        measures = dict(zip(names, values.T, strict=True))
        if not scored.task.is_grouping:
            return measures
        given = list(zip(scored.patterns, scored.answers, strict=True))
        likeness = np.concatenate([by_likeness(pattern, each.values) for pattern, each in given])
        # With the first answer too, each pair would count twice.
        is_repeat = np.concatenate([each.presentation > 1 for _, each in given])
        between, within = self.agreement.T
        agreement = {AGREEMENT: between, SELF_AGREEMENT: np.where(is_repeat, within, np.nan)}
        return {LIKENESS: likeness} | agreement | measures

    @cached_property
    def patterns(self) -> pd.DataFrame:
        """A row for each judged pattern. Goodness needs two people."""
        scored = self.lasso.scored
        counts = [by_frequency(each.values)[1] for each in scored.answers]
        table = pd.DataFrame(
            {
                "stimulus": [each.name for each in scored.patterns],
                "dots": [len(each.points) for each in scored.patterns],
                "people": [len(np.unique(each.person)) for each in scored.answers],
                "judgments": scored.sizes,
                "distinct": [len(each) for each in counts],
                "commonest_share": [each[0] / each.sum() for each in counts],
            }
        )
        table["goodness"] = (table.judgments / table.distinct).where(table.people > 1)
        agreement = pd.DataFrame(self.agreement, columns=["between_ari", "within_ari"])
        return table.join(agreement.groupby(scored.pattern).mean())

    @cached_property
    def variants(self) -> VariantResults:
        scored = self.lasso.scored
        if not VARIANTS.keys() <= set(scored.models):
            raise TooLittleDataError("The 48 CODE variants were not all run.")
        models = [scored.models.index(name) for name in VARIANTS]
        places = np.flatnonzero(scored.covered[:, models].all(axis=1))
        require(len(places), 1, "pattern that all 48 CODE variants ran on")
        caveat = (
            f"This covers the {counted(len(places), 'pattern')}, of {len(scored.patterns):,},"
            " that all 48 variants ran on."
        )
        return VariantResults(
            places,
            [scored.patterns[place] for place in places],
            models,
            scored.sizes[places],
            scored.sums[places][:, models, scored.place("exact_match")],
            scored.models[scored.board_on(places).best_variant() or 0],
            caveat if len(places) < len(scored.patterns) else "",
        )
