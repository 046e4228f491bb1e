"""Rules for picking one grouping from a model's candidates, scored on people's judgments."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score, silhouette_score

import grouping
from analysis.scores import ari
from grouping.code.variants import VARIANTS
from grouping.hierarchy import elbow_among
from tests.support.voronoi_measures import patterns_in

# The models that have no single guess of their own.
MODELS = [*VARIANTS, "distance", "marr", "kmeans", "ward", "average"]


def parts(labels):
    """Labels in which each stray is a part of its own."""
    return np.where(labels > 0, labels, -1 - np.arange(len(labels)))


def best_by(merit):
    """The rule that maximises `merit(points, labels)`. A tie goes to the coarser grouping."""
    return lambda points, candidates: max(candidates[::-1], key=lambda each: merit(points, each))


def by_index(index, sign=1):
    """An index of cluster validity, which is undefined for one part and for all strays."""

    known = {}  # most candidates are shared by many models

    def merit(points, labels):
        key = points.tobytes(), labels.tobytes()
        if key not in known:
            defined = 1 < len(set(parts(labels))) < len(labels)
            known[key] = sign * index(points, parts(labels)) if defined else -np.inf
        return known[key]

    return best_by(merit)


def nearest_count(wanted):
    return best_by(lambda points, labels: -abs(len(set(parts(labels))) - wanted(len(points))))


RULES = {
    "the elbow": elbow_among,
    "silhouette": by_index(silhouette_score),
    "Calinski-Harabasz": by_index(calinski_harabasz_score),
    "Davies-Bouldin": by_index(davies_bouldin_score, -1),
    "√n parts": nearest_count(np.sqrt),
    "√(n/2) parts": nearest_count(lambda n: np.sqrt(n / 2)),
    "4 parts": nearest_count(lambda n: 4),
    "6 parts": nearest_count(lambda n: 6),
    "most groups": best_by(lambda points, labels: labels.max()),
    "most like the others": lambda points, each: each[ari(each, each).sum(axis=1).argmax()],
}


def single_aris(patterns, models=MODELS):
    """By rule: the mean ARI of its guesses with all judgments, over the models."""
    scores = []
    for pattern in patterns:
        found = grouping.predict_many(models, pattern.points).values()
        guesses = [rule(pattern.points, p.candidates) for rule in RULES.values() for p in found]
        scores.append(ari(guesses, pattern.groupings.values))
    means = np.hstack(scores).reshape(len(RULES), -1).mean(axis=1)
    return dict(zip(RULES, means, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds people/")
    aris = single_aris(patterns_in(parser.parse_args().data / "people"))
    for name in sorted(aris, key=aris.get, reverse=True):
        print(f"{name:24}{aris[name]:.3f}")
