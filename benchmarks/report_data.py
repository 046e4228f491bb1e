"""Simulated judgments in the 1993 design, for timing the report."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import grouping
from grouping.patterns.scatter import scatter


def judgments(points, habits, rng):
    """Each person cuts one of a few hierarchies near a level of habit, and slips on some dots."""
    models = grouping.predict_many(["distance", "ward", "code"], points, (80, 80))
    levels = np.clip(habits + rng.normal(0, 0.12, len(habits)), 0, 1)
    cuts = [
        p.candidates[np.rint(levels * (p.candidate_count - 1)).astype(int)] for p in models.values()
    ]
    labels = np.array(cuts)[rng.integers(len(cuts), size=len(habits)), np.arange(len(habits))]
    slips = rng.random(labels.shape) < 0.08
    return grouping.canonical(np.where(slips, rng.permuted(labels, axis=1), labels))


def write_study(folder: Path, people: int, seed: int = 0):
    """stimuli.csv and responses.csv for 64 patterns of 6 to 20 dots."""
    rng = np.random.default_rng(seed)
    habits, stimuli, responses = rng.normal(0.65, 0.1, people), [], []
    for number, size in enumerate(list(range(6, 21, 2)) * 8):
        points, name = scatter(size, rng, (80, 80), 4, integer=True), f"s{number:02}"
        dots = np.arange(size)
        stimuli.append(
            pd.DataFrame({"stimulus": name, "dot": dots, "x": points[:, 0], "y": points[:, 1]})
        )
        answers = {
            "participant": np.repeat(np.arange(people), size),
            "stimulus": name,
            "dot": np.tile(dots, people),
            "group": judgments(points, habits, rng).ravel(),
        }
        responses.append(pd.DataFrame(answers))
    for name, parts in (("stimuli", stimuli), ("responses", responses)):
        csv.write_csv(pa.table(pd.concat(parts, ignore_index=True)), folder / f"{name}.csv")
