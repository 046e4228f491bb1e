"""One task's scores with their uncertainty: intervals, the leader and paired comparisons."""

from collections import defaultdict
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.leaderboard import Scored
from analysis.pairs import Indices, blocks
from analysis.panel import PANEL
from analysis.scoreboard import crowd
from analysis.statistics.bootstrap import RESAMPLES, Bootstrap, Difference, Estimate
from analysis.statistics.significance import holm


class Standings:
    """Models are given by their place in `scored.models`."""

    def __init__(self, scored: Scored, rng: np.random.Generator) -> None:
        self.scored, self.names = scored, scored.models
        self.panel = len(scored.models) - 1
        self.bootstrap = Bootstrap(scored.person, scored.pattern, rng)
        drawn = self.bootstrap.estimate(scored.values)
        self.estimate = Estimate(scored.board.means, drawn.draws, drawn.units)
        self._restricted: dict[bytes, Estimate] = {}

    def ranked(self, score: str | None = None) -> list[int]:
        return self.scored.board.ranked(score)

    def of(self, model: int | list[int], score: str) -> Estimate:
        return self.estimate[model, self.scored.place(score)]

    @cached_property
    def leader(self) -> int | None:
        return next(iter(self.ranked()), None)

    @cached_property
    def featured(self) -> list[int]:
        """The ranked models, with the 48 variants stood for by those that lead on some score."""
        best = set(map(self.scored.board.best_variant, self.scored.task.score_names))
        return [m for m in self.ranked() if m in best or self.names[m] not in crowd(self.names)]

    @property
    def with_panel(self) -> list[int]:
        """The panel, if it was scored."""
        return [self.panel] if self.scored.judgments[self.panel] else []

    def table(self, models: list[int]) -> pd.DataFrame:
        columns: dict[str, object] = {"model": [self.names[model] for model in models]}
        for score in self.scored.task.score_names:
            columns |= self.of(models, score).columns(score)
        return pd.DataFrame(columns | {"judgments": self.scored.judgments[models]})

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Every pair of models on every score, on the judgments that both were scored on.

        Holm's correction covers all pairs of models on one score and, separately, all models
        against the panel. Models whose scores are equal on every pattern count as one.
        """
        pairs = np.array(list(combinations([*self.ranked(), *self.with_panel], 2)), np.intp)
        by_coverage = defaultdict(list)
        for first, second in pairs:
            shared = self.scored.covered[:, first] & self.scored.covered[:, second]
            by_coverage[shared.tobytes()].append((first, second))
        parts = [
            self._compare(np.array(each[block]), score)
            for score in self.scored.task.score_names
            for each in by_coverage.values()
            for block in blocks(len(each), 4 * RESAMPLES)
        ]
        table = pd.concat(parts, ignore_index=True)
        families = table.groupby([table.score, table.other == PANEL], sort=False)
        return pd.concat([_corrected(each) for _, each in families], ignore_index=True)

    def against(self, model: int, score: str) -> pd.DataFrame:
        """The comparisons of one model, with differences as `model` minus `other`, by `other`."""
        table, name = self.comparisons[self.comparisons.score == score], self.names[model]
        second = table[table.other == name]
        turned = second.assign(
            model=name,
            other=second.model,
            difference=-second.difference,
            difference_low=-second.difference_high,
            difference_high=-second.difference_low,
        )
        return pd.concat([table[table.model == name], turned]).set_index("other")

    def difference(self, first: Indices, second: Indices, score: str) -> Difference:
        """For pairs of models that all share the same patterns, on those patterns."""
        covered, estimate = self.scored.covered, self.estimate
        shared = covered[:, first[0]] & covered[:, second[0]]
        if (covered[:, np.union1d(first, second)] != shared[:, None]).any():
            if shared.tobytes() not in self._restricted:
                drawn = self.bootstrap.estimate(self.scored.values, shared[self.scored.pattern])
                self._restricted[shared.tobytes()] = drawn
            estimate = self._restricted[shared.tobytes()]
        place = self.scored.place(score)
        return estimate[first, place] - estimate[second, place]

    def _compare(self, pairs: Indices, score: str) -> pd.DataFrame:
        scored, (first, second) = self.scored, pairs.T
        difference = self.difference(first, second, score)
        by_model = scored.sums[:, :, scored.place(score)].T
        kinds = pd.factorize(pd.Series([each.tobytes() for each in by_model]))[0]
        low, high = np.sort(kinds[pairs], axis=1).T
        return pd.DataFrame(
            {
                "model": np.take(self.names, first),
                "other": np.take(self.names, second),
                "score": score,
                "judgments": scored.sizes @ scored.covered[:, pairs[0]].all(axis=1),
                **difference.columns("difference"),
                "p": difference.p_value(),
                "test": low * len(kinds) + high,
            }
        )


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    """Holm's correction, in which rows with the same `test` count once."""
    tests = table.groupby("test").p.first()
    corrected = table.test.map(pd.Series(holm(tests.to_numpy()), tests.index))
    return table.drop(columns="test").assign(p_holm=corrected)
