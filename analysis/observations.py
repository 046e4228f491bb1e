"""Trials as rows, each with its factors and with what was measured on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.dataset import Dataset, TrialLog
from analysis.effects import Design
from analysis.files.numbers import is_number, to_number
from analysis.leaderboard import Scored
from analysis.pairs import Floats
from analysis.tasks import Score, Task

SECONDS = Score("seconds", "Seconds", "", "")
RIGHT = Score("right", "Right answers", "", "", is_share=True)
ERROR = Score("error", "Error, as a share of the right answer", "", "", is_share=True)
_KEYS = ["person", "pattern", "presentation"]


@dataclass(frozen=True, eq=False)
class Observations:
    """The answers to one task or question. `rows` has their person, pattern and presentation."""

    name: str
    title: str
    rows: pd.DataFrame
    factors: dict[str, pd.Categorical]
    measures: dict[Score, Floats]
    choices: list[str] = field(default_factory=list)
    task: Task | None = None

    @cached_property
    def design(self) -> Design:
        return Design(self.rows.person.to_numpy(), self.rows.pattern.to_numpy(), self.factors)


class Observer:
    """Joins a data set's answers to its log of trials."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, log = dataset, dataset.log() if dataset.log else TrialLog({}, {})
        self._places = {each.name: place for place, each in enumerate(dataset.patterns)}
        trials = pd.DataFrame(
            {name: _column(name, log.trials.get(name, ())) for name in log.TRIALS}
        )
        trials["person"] = pd.Index(dataset.people).get_indexer(pd.Index(trials.participant))
        trials["pattern"] = pd.Index(self._places).get_indexer(pd.Index(trials.stimulus))
        self._trials = trials[(trials.person >= 0) & (trials.pattern >= 0)]
        self._replies = pd.DataFrame(
            {name: _column(name, log.replies.get(name, ())) for name in log.REPLIES}
        )

    def of_task(self, scored: Scored, measures: dict[Score, Floats]) -> Observations:
        """In the order of the judgments. The log adds their times, and any errors."""
        task, answers = scored.task, scored.answers
        judged = {
            "person": scored.person,
            "pattern": np.array([self._places[each.name] for each in scored.patterns])[
                scored.pattern
            ],
            "presentation": np.concatenate([each.presentation for each in answers]),
        }
        logged = self._trials[self._trials.task.isna() | (self._trials.task == task.name)]
        rows = (
            pd.DataFrame(judged)
            .astype(np.int64)
            .merge(logged.drop_duplicates(_KEYS), "left", _KEYS)
        )
        if not task.per_dot:
            measures = measures | _errors(
                np.concatenate([each.values for each in answers]), rows.correct
            )
        observed = self._observed(
            task.name, task.noun.capitalize(), rows, measures, rows.duration_ms
        )
        return replace(observed, task=task)

    def of_questions(self) -> Iterator[Observations]:
        trials = self._trials.drop(columns="correct").drop_duplicates(["participant", "trial"])
        replies = self._replies.merge(trials, on=["participant", "trial"])
        for (name, kind), rows in replies.groupby(["question", "question_kind"], sort=False):
            choices = list(_levels(rows.reply).categories) if kind == "choice" else []
            if choices:
                measures = {
                    Score(f"chose {each}", each, "", "", is_share=True): (
                        rows.reply == each
                    ).to_numpy(float)
                    for each in choices
                }
                measures[RIGHT] = (
                    (rows.reply == rows.correct).where(rows.correct.notna()).to_numpy(float)
                )
            else:
                given = _numbers(rows.reply)
                measures = _errors(given, rows.correct) | {
                    Score(str(kind), str(kind).capitalize(), "", ""): given
                }
            yield self._observed(
                str(name), f"The question “{name}”", rows, measures, rows.ms, choices
            )

    def _observed(
        self,
        name: str,
        title: str,
        rows: pd.DataFrame,
        measures: dict[Score, Floats],
        ms: "pd.Series[Any]",
        choices: Sequence[str] = (),
    ) -> Observations:
        measures = measures | {SECONDS: ms.to_numpy(float) / 1000}
        known = {
            each: np.asarray(values, float)
            for each, values in measures.items()
            if np.isfinite(values).any()
        }
        return Observations(name, title, rows[_KEYS], self._factors(rows), known, list(choices))

    def _factors(self, rows: pd.DataFrame) -> dict[str, pd.Categorical]:
        """The researcher's own first. Of two that divide the trials alike, the first is tested."""
        dataset, patterns = self._dataset, self._dataset.patterns

        def by_pattern(levels: list[str | None]) -> pd.Categorical:
            return _levels(levels)[rows.pattern.to_numpy()]

        def by_person(levels: list[str]) -> pd.Categorical:
            return _levels(levels or [None] * len(dataset.people))[rows.person.to_numpy()]

        own = dict.fromkeys(name for each in patterns for name in each.factors if name != "set")
        factors = {
            name: by_pattern([each.factors.get(name) for each in patterns]) for name in own
        } | {
            "condition": by_person(dataset.conditions),
            "exposure": _levels(rows.planned_exposure_ms.fillna(np.inf).where(rows.trial.notna())),
            "block": _levels(rows.block),
            "presentation": _levels(rows.presentation),
            "transform": _transforms(rows),
            "set": by_pattern([each.factors.get("set") for each in patterns]),
            "dots": by_pattern([str(len(each.points)) for each in patterns]),
            "version": by_person(dataset.versions),
        }
        return {name: levels for name, levels in factors.items() if (levels.codes >= 0).any()}


def _column(name: str, cells: Sequence[Any]) -> "pd.Series[Any]":
    numeric = ("trial", "mirrored", "rotation", "duration_ms", "planned_exposure_ms", "scale", "ms")
    if name == "presentation":
        return pd.Series(cells, dtype=float).fillna(1).astype(np.int64)
    return pd.Series(cells, dtype=float if name in numeric else object)


def _levels(values: Any) -> pd.Categorical:
    """As texts: numbers in their order, and then words in theirs."""
    codes, found = pd.factorize(pd.Series(values))
    texts = [
        each if isinstance(each, str) else f"{each:g}".replace("inf", "unlimited") for each in found
    ]
    order = sorted(
        texts, key=lambda text: (0, to_number(text), text) if is_number(text) else (1, 0, text)
    )
    return pd.Categorical.from_codes(codes, pd.Index(texts, dtype=object)).reorder_categories(order)


def _transforms(rows: pd.DataFrame) -> pd.Categorical:
    changes = {"turned": rows.rotation > 0, "mirrored": rows.mirrored > 0, "scaled": rows.scale < 1}
    bits = sum(is_made.to_numpy() << place for place, is_made in enumerate(changes.values()))
    names = [
        " and ".join(name for place, name in enumerate(changes) if code >> place & 1) or "none"
        for code in range(1 << len(changes))
    ]
    return pd.Categorical.from_codes(
        np.where(rows.trial.notna(), bits, -1), pd.Index(names, dtype=object)
    )


def _numbers(texts: "pd.Series[Any]") -> Floats:
    return pd.to_numeric(texts, errors="coerce").to_numpy(float)


def _errors(given: Floats, correct: "pd.Series[Any]") -> dict[Score, Floats]:
    right = _numbers(correct)
    return {
        ERROR: given / np.where(right > 0, right, np.nan) - 1,
        RIGHT: np.where(np.isnan(right), np.nan, given == right),
    }
