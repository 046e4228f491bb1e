"""A task and a model that can be fitted, as another package would provide them."""

from pathlib import Path
from typing import Annotated, ClassVar

import msgspec
import numpy as np

import grouping
from analysis.tasks import Score, Task
from grouping.fitting import Fitter


def largest_group(labels):
    return np.bincount(labels, minlength=2)[1:].max()


class Largest(Task):
    name, label, noun = "largest", "Size the largest group", "sizes"
    texts: ClassVar = {
        "instructions_largest": "Say how many dots the **largest** group has.",
        "prompt_largest": "How large is the largest group?",
    }
    script = Path(__file__).with_name("largest.js")
    field, answer_type = "size", Annotated[int, msgspec.Meta(ge=0)]
    table, column = "sizes", "size"
    descriptions = ("The sizes that people saw.", "The dots in the largest group.")
    scores = (Score("size_match", "Same size", "", "The share of sizes that it gives.", True),)
    tally = "size_judgments"

    def values(self, answer, dot_count, rules):
        if answer > dot_count:
            raise ValueError(f"the pattern has only {dot_count} dots")
        return [answer]

    def predicted(self, prediction):
        return np.asarray(largest_group(prediction.best))

    def compare(self, given, predicted):
        return (given == predicted)[:, None].astype(float)

    def passes_check(self, values, expected):
        return bool(values == largest_group(expected))

    def simulate(self, observers, stimulus, coarseness, rng):
        return np.array(list(map(largest_group, observers.groupings(stimulus, coarseness, rng))))


def cut_at(points, x):
    return grouping.canonical(1 + (points[:, 0] > x))


def run(names, points, options):
    x = (options.weights or {"x": 0}).get("x")
    if not isinstance(x, int | float):
        raise ValueError("these weights have no x")
    return {"cut": grouping.Prediction(cut_at(points, x), cut_at(points, x)[None])}


class CutFitter(Fitter):
    def estimate(self, judgments):
        def matches(x):
            return sum((each.labels == cut_at(each.points, x)).all(1).sum() for each in judgments)

        return {"x": max(range(0, 80, 10), key=matches)}


MODELS = [grouping.Model("cut", "Left and right of a line", run, fitter=CutFitter)]
