"""Fits the cohesion model to a data set, with cross-validation built into the weights."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.dataset import Dataset, Pattern
from analysis.planning.likelihood import Judged, Prior, estimate, standard_errors
from analysis.planning.preferences import Preferences, estimate_preferences
from grouping.cohesion import MAX_DOTS
from grouping.cohesion.cues import CUES, NAMES
from grouping.cohesion.layout import fingerprint
from grouping.cohesion.weights import TERMS, Weights, by_feature, shipped, shipped_fingerprints

FOLDS = 10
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


@dataclass(frozen=True, eq=False)
class Fit:
    """`weights` is what a weights file holds. `used` of the `judgments` were within reach."""

    weights: dict[str, Any]
    preferences: Preferences
    patterns: list[Pattern]
    judgments: int
    used: int
    from_scratch: bool


def fit(
    dataset: Dataset,
    folds: int = FOLDS,
    from_scratch: bool = False,
    without: Collection[str] = (),
    on_progress: Callable[[float], object] = lambda share: None,
) -> Fit:
    """Fit to the groupings, and again without each fold of the patterns.

    The prior is centred on the shipped weights, unless they have seen one of these patterns.
    `without` names cues or terms whose weights stay at zero.
    """
    patterns = _affordable(dataset.patterns)
    judged = [Judged(pattern) for pattern in patterns]
    held_out = _deal(judged, folds)
    from_scratch = from_scratch or _seen_by_shipped(judged)
    prior, people = _prior(from_scratch, without), len(dataset.people)

    values, evidence = estimate(judged, prior)
    if not evidence:
        raise ValueError(
            "none of these groupings is among those that cohesion considers, so there is nothing "
            "to fit: it needs groups of neighbouring dots, and does best with up to about 60 dots"
        )
    preferences = estimate_preferences(evidence, values, people)
    entries = []
    for done, marks in enumerate(held_out, start=1):
        on_progress(done / (len(held_out) + 1))
        entries.append(_fold(judged, marks, prior, people))
    judgments = sum(pattern.judgment_count for pattern in judged)
    weights = {
        "fitted_to": _describe(dataset, patterns, judgments),
        "terms": list(TERMS),
        **Weights(values, preferences.consistency).to_mapping(),
        "margins": by_feature(Z_95 * standard_errors(evidence, prior, values)),
        # Through the prior, a refit has also seen the shipped weights' patterns.
        "folds": entries if from_scratch else entries + shipped()["folds"],
    }
    used = sum(len(found.person) for found in evidence)
    return Fit(weights, preferences, patterns, judgments, used, from_scratch)


def _affordable(patterns: Sequence[Pattern]) -> list[Pattern]:
    """The most judged patterns that fit the budget. The weights never see the others."""
    usable = [p for p in patterns if len(p.groupings) and 1 < len(p.points) <= MAX_DOTS]
    ranked = sorted(usable, key=lambda p: (-len(p.groupings), fingerprint(p.points)))
    costs = np.cumsum([max(len(p.points), BUDGET_DOTS) ** 2 for p in ranked])
    chosen = set(ranked[: np.count_nonzero(costs <= BUDGET_PATTERNS * BUDGET_DOTS**2)])
    return [pattern for pattern in usable if pattern in chosen]


def _describe(dataset: Dataset, patterns: Sequence[Pattern], judgments: int) -> str:
    people = np.unique(np.concatenate([pattern.groupings.person for pattern in patterns]))
    simulated = ", simulated ones or previews among them" if dataset.simulated else ""
    who = "one participant" if len(people) == 1 else f"{len(people):,} participants"
    return f"{judgments:,} judgments of {len(patterns):,} patterns by {who}{simulated}"


def _deal(judged: Sequence[Judged], folds: int) -> list[list[str]]:
    """Each fold's fingerprints, dealt out by size. Copies of a pattern stay together."""
    ranked = sorted({(len(pattern.pool.site_of_dot), pattern.fingerprint) for pattern in judged})
    if len(ranked) < 2:
        raise ValueError(
            f"fitting needs groupings of at least two different patterns of 2 to {MAX_DOTS} dots, "
            f"so that it can be cross-validated, and there are groupings of {len(ranked)}"
        )
    if folds < 2:
        raise ValueError(f"cross-validation needs at least two folds, not {folds}")
    marks = [mark for _, mark in ranked]
    return [marks[first::folds] for first in range(min(folds, len(marks)))]


def _fold(judged: Sequence[Judged], marks: list[str], prior: Prior, people: int) -> dict[str, Any]:
    values, evidence = estimate([p for p in judged if p.fingerprint not in marks], prior)
    consistency = estimate_preferences(evidence, values, people).consistency
    return {"held_out": marks, **Weights(values, consistency).to_mapping()}


def _seen_by_shipped(judged: Sequence[Judged]) -> bool:
    return not shipped_fingerprints().isdisjoint(pattern.fingerprint for pattern in judged)


def _prior(from_scratch: bool, without: Collection[str]) -> Prior:
    terms = NEUTRAL_MEANS, NEUTRAL_COARSENESS, NEUTRAL_STYLE
    neutral = np.array([[term.get(name, 0.0) for term in terms] for name in NAMES])
    centre = neutral if from_scratch else Weights.from_mapping(shipped()).values
    spread = np.tile(SPREADS, (len(NAMES), 1))
    spread[np.isin(NAMES, SET_BY_TASK), 0] = TASK_SPREAD
    free = np.array([[cue not in without] for cue, features in CUES.items() for _ in features])
    free = free & [term not in without for term in TERMS]
    return Prior(centre * free, spread * free)
