"""Mean scores and the order of models. Every page, file and sentence takes them from here."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.pairs import Floats, Indices
from analysis.panel import PANEL
from analysis.tasks import Task
from grouping.code.variants import VARIANTS

# Sums that were added up in another order must still tie.
TIE_DECIMALS = 12


def crowd(models: Iterable[str]) -> Collection[str]:
    """The CODE variants, if all were run: then the best stands for them. A chosen few are shown."""
    return VARIANTS.keys() if VARIANTS.keys() <= set(models) else ()


@dataclass(frozen=True)
class Standing:
    """A model that `is_partial` was skipped on some patterns, so its means do not compare."""

    model: str
    judgments: int
    scores: dict[str, float]
    is_partial: bool


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """`totals` (models, scores) are sums over each model's `judgments`. The panel may be last."""

    task: Task
    models: list[str]
    totals: Floats
    judgments: Indices

    def __add__(self, other: "Scoreboard") -> "Scoreboard":
        totals, judgments = self.totals + other.totals, self.judgments + other.judgments
        return Scoreboard(self.task, self.models, totals, judgments)

    @cached_property
    def means(self) -> Floats:
        """(models, scores), with NaN for a model that was never scored."""
        means: Floats = self.totals / np.where(self.judgments > 0, self.judgments, np.nan)[:, None]
        return means

    def ranked(self, score: str | None = None) -> list[int]:
        """The models that were scored, best first, on this score or else the task's first.

        Those with fewer judgments come after all. The other scores break a tie, in their order,
        and then the order of the models.
        """
        keys = (*self._merits.T[::-1], self._merits[:, self._place(score)], -self.judgments)
        return [
            m for m in np.lexsort(keys).tolist() if self.judgments[m] and self.models[m] != PANEL
        ]

    @property
    def is_crowded(self) -> bool:
        return bool(crowd(self.models))

    def best_variant(self, score: str | None = None) -> int | None:
        return next((model for model in self.ranked(score) if self.models[model] in VARIANTS), None)

    def standing(self, model: int) -> Standing:
        name, judgments = self.models[model], int(self.judgments[model])
        scores = dict(zip(self.task.score_names, self.means[model].tolist(), strict=True))
        most = self.judgments[: -1 if self.models[-1] == PANEL else None].max(initial=0)
        return Standing(name, judgments, scores, bool(name != PANEL and judgments < most))

    def standings(self, score: str | None = None, every_variant: bool = True) -> Iterator[Standing]:
        """Best first, with the panel where its score puts it."""
        best, many = self.best_variant(score), crowd(self.models)
        models = [
            model
            for model in self.ranked(score)
            if every_variant or model == best or self.models[model] not in many
        ]
        if self.models[-1] == PANEL and self.judgments[-1]:
            merits = self._merits[:, self._place(score)]
            behind = (at for at, model in enumerate(models) if merits[model] <= merits[-1])
            models.insert(next(behind, len(models)), -1)
        return map(self.standing, models)

    @cached_property
    def _merits(self) -> Floats:
        """Lower is better."""
        signs = [1 if score.lower_is_better else -1 for score in self.task.scores]
        merits: Floats = (self.means * signs).round(TIE_DECIMALS)
        return merits

    def _place(self, score: str | None) -> int:
        return self.task.score_names.index(score) if score else 0
