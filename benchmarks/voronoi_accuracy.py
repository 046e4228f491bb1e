"""Both Voronoi models beside default HDBSCAN, on fresh generated patterns and reference data."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.cluster import HDBSCAN

import grouping
from analysis.files.datasets import read_dataset
from analysis.scores import SCORES, Scorer, ari
from benchmarks.voronoi_patterns import FAMILIES
from grouping.voronoi.organisation import organise

COLUMNS = ("1987 guess", "1987 best", "voronoi guess", "voronoi best", "HDBSCAN")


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


def departure(folder):
    """The scores of the 1987 stages with dotlab's test for merging, and with no merging at all."""
    print(f"\n{'voronoi-1987 on people':24}" + "".join(f"{score:>14}" for score in SCORES))
    for title, without in ("as it is", ["seams"]), ("without merging", ["seams", "merging"]):
        scores = []
        for pattern in patterns_in(folder):
            found = organise(pattern.points, without)
            scorer = Scorer([grouping.Prediction(found.best, found.candidates)])
            scores.append(scorer.groupings(pattern.groupings.values)[:, 0])
        print(f"{title:24}" + "".join(f"{score:14.3f}" for score in np.vstack(scores).mean(axis=0)))


def table(title, rows):
    print(f"\n{title:24}" + "".join(f"{column:>14}" for column in COLUMNS))
    if len(rows) > 1:
        rows = {**rows, "mean": np.mean(list(rows.values()), axis=0)}
    for name, scores in rows.items():
        print(f"{name:24}" + "".join(f"{score:14.3f}" for score in scores))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="a folder with classic/ and people/")
    parser.add_argument("--patterns", type=int, default=30, help="how many of each family")
    parser.add_argument("--seed", type=int, default=1987)
    given = parser.parse_args()
    table("generated", {name: generated(name, given.patterns, given.seed) for name in FAMILIES})
    if given.data:
        table("classic", classic(given.data / "classic"))
        table("people", {"all judgments": people(given.data / "people")})
        departure(given.data / "people")


if __name__ == "__main__":
    main()
