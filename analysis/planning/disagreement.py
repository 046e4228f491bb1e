"""Finds the patterns on which models disagree most."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import ndtri

from analysis.planning.simulation import Contest, Round
from analysis.scores import ari
from grouping.labels import Labels
from grouping.points import Points

PEOPLE = ndtri((np.arange(200) + 0.5) / 200)


@dataclass(frozen=True, eq=False)
class Disputed:
    """A pattern, and for each model a grouping that shows where it differs from the others.

    `disagreement` is the mean absolute difference between two models' scores on a simulated
    judgment, so only differences that people's answers would reveal count.
    """

    name: str
    points: Points
    disagreement: float
    examples: list[Labels]


def most_disputed(
    patterns: Mapping[str, Points], contest: Contest, count: int, rng: np.random.Generator
) -> list[Disputed]:
    """The `count` patterns with the most disagreement, in falling order."""
    found = [dispute(name, points, contest, rng) for name, points in patterns.items()]
    return sorted(found, key=lambda each: -each.disagreement)[:count]


def dispute(name: str, points: Points, contest: Contest, rng: np.random.Generator) -> Disputed:
    played = contest.play(points, PEOPLE, rng)
    disagreement = float(pdist(played.scores.T, "cityblock").mean() / len(PEOPLE))
    if not contest.task.is_grouping or contest.score == "single_ari":
        examples = [prediction.best for prediction in played.predictions]
    else:
        examples = [_trump(played, model) for model in range(len(played.predictions))]
    return Disputed(name, points, disagreement, examples)


def _trump(played: Round, model: int) -> Labels:
    """The candidate that gains most on the other models, or else the single guess."""
    prediction = played.predictions[model]
    closest = ari(played.judgments, prediction.candidates).argmax(axis=1)
    lead = (played.scores[:, model] - played.scores.mean(axis=1)).clip(0)
    gains = np.bincount(closest, lead)
    return prediction.candidate(int(gains.argmax())) if gains.max() > 1e-9 else prediction.best
