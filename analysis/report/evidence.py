"""What several sections need, worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.consensus import by_frequency, judgment_agreement
from analysis.dataset import Dataset, Pattern, Predictions
from analysis.leaderboard import LASSO, Task
from analysis.pairs import Floats, Indices
from analysis.report.result import TooLittleDataError
from analysis.standings import Standings
from analysis.wording import counted
from grouping import Prediction
from grouping.code.variants import VARIANTS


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
    caveat: str

    @property
    def shares(self) -> Floats:
        return self.matches / self.judgments[:, None]

    @property
    def evened(self) -> Floats:
        """The matches that each pattern would have if all were judged equally often."""
        evened: Floats = self.shares * self.judgments.mean()
        return evened

    @property
    def best(self) -> str:
        return list(VARIANTS)[int(self.matches.sum(axis=0).argmax())]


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
        return np.vstack(
            [
                np.column_stack([each.values.max(axis=1), (each.values == 0).mean(axis=1)])
                for each in self.lasso.scored.answers
            ]
        )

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
            scored.sums[places][:, models, 0],
            caveat if len(places) < len(scored.patterns) else "",
        )
