"""Both Voronoi models beside default HDBSCAN, on fresh generated patterns and reference data."""

import argparse
from pathlib import Path

import numpy as np

import grouping
from analysis.scores import SCORES, Scorer
from grouping.voronoi.organisation import organise
from tests.support.voronoi_measures import classic, generated, patterns_in, people
from tests.support.voronoi_patterns import FAMILIES

COLUMNS = ("1987 guess", "1987 best", "voronoi guess", "voronoi best", "HDBSCAN")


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
