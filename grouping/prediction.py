"""What every model returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grouping.labels import Labels, from_components

ROLES = ("interior", "border", "curve", "isolated")


@dataclass(frozen=True, eq=False)
class Nesting:
    """Nested groupings in O(n) memory, finest first.

    `order` (n,) lists the dots so that every group of every level is one run. `joins` (n - 1,)
    gives the first level at which each dot shares a group with the next one in that order; a
    value of `level_count` or more means never. Every level after the first makes some join.
    """

    order: NDArray[np.int32]
    joins: NDArray[np.int32]
    level_count: int

    def cut(self, levels: ArrayLike) -> Labels:
        """The labels at one level (n,), or at several (k, n)."""
        breaks = self.joins > np.asarray(levels)[..., None]
        components = np.zeros((*breaks.shape[:-1], len(self.order)), np.int32)
        components[..., self.order[1:]] = np.cumsum(breaks, axis=-1)
        return from_components(components)


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """A model's guesses for a pattern of n dots.

    `best` (n,) is the single guess. `guesses` holds the k <= n distinct candidates, `best` among
    them, as (k, n) labels or as a `Nesting`. `log_thresholds` (k, 2), for models with a threshold,
    is the natural log of each candidate's lowest and highest one: logs stay apart where the
    thresholds underflow. `roles` (n,), for models that predict them, indexes `ROLES`.
    """

    best: Labels
    guesses: Labels | Nesting
    log_thresholds: NDArray[np.float64] | None = None
    roles: NDArray[np.int8] | None = None

    def __repr__(self) -> str:
        guess = f"{self.best.max()} groups and {np.count_nonzero(self.best == 0)} strays"
        return (
            f"<Prediction of {len(self.best):,} dots: {guess}, {self.candidate_count} candidates>"
        )

    @cached_property
    def candidates(self) -> Labels:
        """(k, n) labels, built on first use."""
        if isinstance(self.guesses, Nesting):
            return self.guesses.cut(np.arange(self.guesses.level_count))
        return self.guesses

    @property
    def candidate_count(self) -> int:
        return self.guesses.level_count if isinstance(self.guesses, Nesting) else len(self.guesses)

    def candidate(self, index: int) -> Labels:
        """One candidate, without building the others."""
        if isinstance(self.guesses, Nesting):
            return self.guesses.cut(index)
        labels: Labels = self.guesses[index]
        return labels

    def index_of(self, labels: Labels) -> int | None:
        """Which candidate equals these canonical labels, if any."""
        if not isinstance(self.guesses, Nesting):
            equal = np.flatnonzero((self.guesses == labels).all(axis=1))
            return int(equal[0]) if len(equal) else None
        # Only the level that makes the last of the grouping's joins can equal it.
        ordered = labels[self.guesses.order]
        joined = (ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)
        level = int(self.guesses.joins[joined].max(initial=0))
        matches = level < self.candidate_count and np.array_equal(self.candidate(level), labels)
        return level if matches else None

    @property
    def thresholds(self) -> NDArray[np.float64] | None:
        """(k, 2): candidate i holds for thresholds above [i, 0], up to and including [i, 1]."""
        return None if self.log_thresholds is None else np.exp(self.log_thresholds)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """The fields that all models share, for storage."""
        fields: dict[str, Any] = {
            "best": self.best,
            "log_thresholds": self.log_thresholds,
            "roles": self.roles,
            **(vars(self.guesses) if isinstance(self.guesses, Nesting) else {"flat": self.guesses}),
        }
        return {name: np.asarray(value) for name, value in fields.items() if value is not None}

    @staticmethod
    def from_arrays(arrays: Mapping[str, NDArray[Any]]) -> "Prediction":
        guesses = (
            arrays["flat"]
            if "flat" in arrays
            else Nesting(arrays["order"], arrays["joins"], int(arrays["level_count"]))
        )
        return Prediction(
            arrays["best"], guesses, arrays.get("log_thresholds"), arrays.get("roles")
        )
