"""Fits any fittable model to a data set, with cross-validation built into its parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

import numpy as np

import grouping
from analysis.dataset import Dataset, Pattern
from analysis.leaderboard import score_task
from analysis.tasks import LASSO
from grouping import Options
from grouping.fitting import Fitter, FullFit, Judgments, fingerprint

FOLDS = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """`weights` is what a weights file holds. `dataset` has the patterns that they rest on."""

    model: str
    weights: dict[str, Any]
    full: FullFit
    dataset: Dataset


def fit(
    model: str,
    dataset: Dataset,
    folds: int = FOLDS,
    on_progress: Callable[[float], object] = lambda share: None,
    **settings: Any,
) -> Fit:
    """Fit to the groupings, and again without each fold of the patterns."""
    entry = grouping.model(model)
    if entry.fitter is None:
        raise ValueError(f"{model} cannot be fitted: choose from {', '.join(grouping.fittable())}")
    patterns = {
        Judgments(each.points, each.groupings.values, each.groupings.person): each
        for each in dataset.patterns
        if each.groupings and 1 < len(each.points) <= entry.max_dots
    }
    make = resolve_name(entry.fitter) if isinstance(entry.fitter, str) else entry.fitter
    fitter: Fitter = make(list(patterns), **settings)
    marks = {each: fingerprint(each.points) for each in fitter.judgments}
    held_out, full, entries = _deal(marks, folds, entry.max_dots), fitter.full_fit(), []
    for done, fold in enumerate(held_out, start=1):
        on_progress(done / (len(held_out) + 1))
        rest = [each for each, mark in marks.items() if mark not in fold]
        entries.append({"held_out": fold, **fitter.estimate(rest)})
    used = replace(dataset, patterns=[patterns[each] for each in marks])
    weights = {"model": model, "fitted_to": _describe(used), **full.parameters}
    return Fit(model, weights | {"folds": entries + full.earlier_folds}, full, used)


def model_scores(
    model: str, dataset: Dataset, weights: Mapping[str, Any] | None
) -> dict[str, float]:
    """Weights hold their own folds, so these means are always cross-validated."""
    options = Options(dataset.options.grid, {model: weights} if weights else {})
    found = {p.name: grouping.run_models([model], p.points, options) for p in dataset.patterns}
    return score_task(LASSO, dataset, found).board.standing(0).scores


def summarise(fit: Fit) -> dict[str, Any]:
    """As JSON values. `people` are all whose groupings it rests on, in the order of their facts."""
    dataset, facts = fit.dataset, fit.full.people
    judges = sorted(_judges(dataset.patterns), key=lambda i: tuple(facts.get(i, {}).values()))
    return {
        **fit.full.facts,
        "weights": fit.weights,
        "judgments": sum(len(each.groupings) for each in dataset.patterns),
        "scores": {
            "refitted": model_scores(fit.model, dataset, fit.weights),
            "shipped": model_scores(fit.model, dataset, None),
        },
        "people": [{"name": dataset.people[person], **facts.get(person, {})} for person in judges],
    }


def _judges(patterns: Sequence[Pattern]) -> list[int]:
    people: list[int] = np.unique(np.concatenate([p.groupings.person for p in patterns])).tolist()
    return people


def _describe(dataset: Dataset) -> str:
    judgments, people = sum(len(p.groupings) for p in dataset.patterns), _judges(dataset.patterns)
    simulated = ", simulated ones or previews among them" if dataset.simulated else ""
    who = "one participant" if len(people) == 1 else f"{len(people):,} participants"
    return f"{judgments:,} judgments of {len(dataset.patterns):,} patterns by {who}{simulated}"


def _deal(marks: Mapping[Judgments, str], folds: int, max_dots: int) -> list[list[str]]:
    """Each fold's fingerprints, dealt out by size. Copies of a pattern stay together."""
    ranked = sorted({(len(each.points), mark) for each, mark in marks.items()})
    if len(ranked) < 2:
        raise ValueError(
            f"fitting needs groupings of at least two different patterns of 2 to {max_dots} dots, "
            f"so that it can be cross-validated, and there are groupings of {len(ranked)}"
        )
    if folds < 2:
        raise ValueError(f"cross-validation needs at least two folds, not {folds}")
    in_order = [mark for _, mark in ranked]
    return [in_order[first::folds] for first in range(min(folds, len(in_order)))]
