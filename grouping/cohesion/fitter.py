"""Fits the cohesion model's weights to people's groupings."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from grouping.cohesion.cues import CUES, NAMES
from grouping.cohesion.likelihood import Judged, Prior, estimate, standard_errors
from grouping.cohesion.preferences import estimate_preferences
from grouping.cohesion.weights import TERMS, Weights, by_feature, shipped, shipped_fingerprints
from grouping.fitting import Fitter, FullFit, Judgments, fingerprint

Z_95 = 1.96
# A fit takes this many patterns of up to this size, or fewer larger ones, to bound time and memory.
BUDGET_PATTERNS, BUDGET_DOTS = 400, 40

# Where a fit from scratch is centred: wide gaps, short links and few parts, fewer when coarse.
NEUTRAL_MEANS = {"part": -1.0, "gap": 0.5, "sparseness": -0.5, "scatter": -0.5, "whole": -0.5}
NEUTRAL_COARSENESS = {"part": -0.5}
# The two styles are interchangeable until something tells them apart.
NEUTRAL_STYLE = {"stray": 0.2, "perimeter": -0.2}
SPREADS = (0.3, 0.2, 0.2)
# These depend on a task's instructions more than on perception, so they may move further.
SET_BY_TASK = ("part", "stray", "pair", "whole", "stray_gap")
TASK_SPREAD = 1.0


class CohesionFitter(Fitter):
    """The prior is centred on the shipped weights, unless they have seen one of these patterns.

    `without` names cues or terms whose weights stay at zero.
    """

    def __init__(
        self,
        judgments: Sequence[Judgments],
        from_scratch: bool = False,
        without: Collection[str] = (),
    ) -> None:
        super().__init__(_affordable(judgments), from_scratch)
        marks = (fingerprint(each.points) for each in self.judgments)
        self.from_scratch |= not shipped_fingerprints().isdisjoint(marks)
        self._prior = _prior(self.from_scratch, without)
        self._judged = {each: Judged(each) for each in self.judgments}
        self._people = max((int(each.person.max()) + 1 for each in self.judgments), default=0)

    def estimate(self, judgments: Sequence[Judgments]) -> dict[str, Any]:
        values, held = estimate([self._judged[each] for each in judgments], self._prior)
        consistency = estimate_preferences(held, values, self._people).consistency
        return Weights(values, consistency).to_mapping()

    def full_fit(self) -> FullFit:
        values, held = estimate(list(self._judged.values()), self._prior)
        if not held:
            raise ValueError(
                "none of these groupings is among those that cohesion considers, so there is "
                "nothing to fit: it needs groups of neighbouring dots, and does best with up to "
                "about 60 dots"
            )
        found = estimate_preferences(held, values, self._people)
        weights = Weights(values, found.consistency).to_mapping()
        margins = by_feature(Z_95 * standard_errors(held, self._prior, values))
        return FullFit(
            {"terms": list(TERMS), **weights, "margins": margins},
            {"used": sum(len(each.person) for each in held), "from_scratch": self.from_scratch},
            {
                person: {"coarseness": float(mean), "margin": float(Z_95 * error)}
                for person, (mean, error) in enumerate(zip(found.means, found.errors, strict=True))
            },
            [] if self.from_scratch else shipped()["folds"],
        )


def _affordable(patterns: Sequence[Judgments]) -> list[Judgments]:
    """The most judged patterns that fit the budget. The weights never see the others."""
    ranked = sorted(patterns, key=lambda each: (-len(each.labels), fingerprint(each.points)))
    costs = np.cumsum([max(len(each.points), BUDGET_DOTS) ** 2 for each in ranked])
    chosen = set(ranked[: np.count_nonzero(costs <= BUDGET_PATTERNS * BUDGET_DOTS**2)])
    return [pattern for pattern in patterns if pattern in chosen]


def _prior(from_scratch: bool, without: Collection[str]) -> Prior:
    terms = NEUTRAL_MEANS, NEUTRAL_COARSENESS, NEUTRAL_STYLE
    neutral = np.array([[term.get(name, 0.0) for term in terms] for name in NAMES])
    centre = neutral if from_scratch else Weights.from_mapping(shipped()).values
    spread = np.tile(SPREADS, (len(NAMES), 1))
    spread[np.isin(NAMES, SET_BY_TASK), 0] = TASK_SPREAD
    free = np.array([[cue not in without] for cue, features in CUES.items() for _ in features])
    free = free & [term not in without for term in TERMS]
    return Prior(centre * free, spread * free)
