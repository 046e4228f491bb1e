"""How well the Voronoi models group, for the tests and for `benchmarks.voronoi_accuracy`."""

import numpy as np
from sklearn.cluster import HDBSCAN

import grouping
from analysis.files.datasets import read_dataset
from analysis.scores import ari
from tests.support.voronoi_patterns import FAMILIES


def guesses(points):
    """The groupings behind each of the `COLUMNS`."""
    published, ours = grouping.predict_many(["voronoi-1987", "voronoi"], points).values()
    peer = HDBSCAN(copy=True).fit(points).labels_ + 1
    return published.best[None], published.candidates, ours.best[None], ours.candidates, peer[None]


def against_labellings(points, labellings):
    """ARI with the closest labelling, over the dots that it does not call noise."""
    return [
        max(ari(offered[:, truth > 0], truth[truth > 0]).max() for truth in labellings)
        for offered in guesses(points)
    ]


def generated(family, count, seed):
    drawn = (FAMILIES[family](np.random.default_rng([seed, index])) for index in range(count))
    return np.mean([against_labellings(points, [labels]) for points, labels in drawn], axis=0)


def patterns_in(folder):
    return read_dataset(folder / "stimuli.csv", folder / "responses.csv").patterns


def classic(folder):
    return {p.name: against_labellings(p.points, p.groupings.values) for p in patterns_in(folder)}


def people(folder):
    """Mean ARI over all judgments."""
    scores = [
        [ari(offered, pattern.groupings.values).max(axis=0) for offered in guesses(pattern.points)]
        for pattern in patterns_in(folder)
    ]
    return np.hstack(scores).mean(axis=1)
