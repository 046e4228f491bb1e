"""What a fit shows: its weights with intervals, its cross-validated scores and its people."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import grouping
from analysis.dataset import Dataset, Pattern
from analysis.planning.fitting import Z_95, Fit
from analysis.scores import SCORES, Scorer


def cohesion_scores(
    patterns: Sequence[Pattern], weights: Mapping[str, Any] | None
) -> dict[str, float]:
    """Means over judgments. Weights hold their own folds, so these are always cross-validated."""
    scores = []
    for pattern in patterns:
        prediction = grouping.predict("cohesion", pattern.points, weights=weights)
        scores.append(Scorer([prediction]).groupings(pattern.groupings.values)[:, 0])
    return dict(zip(SCORES, np.concatenate(scores).mean(axis=0).tolist(), strict=True))


def summarise(dataset: Dataset, fit: Fit) -> dict[str, Any]:
    """As JSON values. People who drew no grouping are left out, and the rest run fine to coarse."""
    judges = np.unique(np.concatenate([pattern.groupings.person for pattern in fit.patterns]))
    means, errors = fit.preferences.means, fit.preferences.errors
    return {
        "weights": fit.weights,
        "judgments": fit.judgments,
        "used": fit.used,
        "from_scratch": fit.from_scratch,
        "scores": {
            "refitted": cohesion_scores(fit.patterns, fit.weights),
            "shipped": cohesion_scores(fit.patterns, None),
        },
        "people": [
            {"name": dataset.people[i], "coarseness": means[i].item(), "margin": Z_95 * errors[i]}
            for i in judges[np.argsort(means[judges], kind="stable")]
        ],
    }
