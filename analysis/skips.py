"""Which models were left out on which patterns, and why, in words for a reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import grouping
from analysis.dataset import Dataset, Predictions
from analysis.wording import counted, listed
from grouping.code.limits import check_grid
from grouping.code.variants import VARIANTS

MAX_NOTICES = 6


def skip_notices(predictions: Predictions) -> list[str]:
    """One notice for each set of models that were skipped on the same patterns."""
    reasons: dict[str, dict[str, str]] = defaultdict(dict)
    for pattern, by_model in predictions.items():
        for model, found in by_model.items():
            if isinstance(found, str):
                reasons[model][pattern] = found
    alike = defaultdict(list)
    for model, by_pattern in reasons.items():
        # Apart from its own name, a model that shares a notice gave the same reasons.
        causes = [(name, why.removeprefix(model)) for name, why in by_pattern.items()]
        alike[tuple(causes)].append(model)
    sets = list(alike.values())
    texts = [_notice(models, reasons[models[0]], len(predictions)) for models in sets[:MAX_NOTICES]]
    more = [model for models in sets[MAX_NOTICES:] for model in models]
    return texts + [f"Also skipped at times: {listed(more, 60)}."] * bool(more)


def grid_notices(dataset: Dataset) -> list[str]:
    """Says so if the data set's grid leaves CODE out on some pattern. No model is run."""
    misfits = _misfits(dataset)
    return [_notice(["CODE"], misfits, len(dataset.patterns), "is")] if misfits else []


def require_usable_grid(dataset: Dataset) -> None:
    """Raise ValueError if the data set's grid fits none of its patterns."""
    misfits = _misfits(dataset)
    if misfits and len(misfits) == len(dataset.patterns):
        name, reason = next(iter(misfits.items()))
        raise ValueError(f"the grid fits no pattern, so CODE could not run. For {name}: {reason}")


def _misfits(dataset: Dataset) -> dict[str, str]:
    misfits = {}
    if grid := dataset.options.grid:
        for pattern in dataset.patterns:
            try:
                check_grid(pattern.points, grid)
            except ValueError as reason:
                misfits[pattern.name] = str(reason)
    return misfits


def _notice(models: list[str], reasons: dict[str, str], patterns: int, verb: str = "") -> str:
    verb = verb or ("was" if len(models) == 1 else "were")
    if VARIANTS.keys() <= set(models):
        models = [*(name for name in models if name not in VARIANTS), "all 48 CODE variants"]
    name, reason = next(iter(reasons.items()))
    return (
        f"{listed(models, 4)} {verb} skipped on {len(reasons):,} of {counted(patterns, 'pattern')}."
        f" For {name}: {reason.rstrip('.')}."
    )


def blind_notices(varied: Iterable[str], models: Sequence[str]) -> list[str]:
    """Says so if dots differ in attributes that some of the models do not see."""
    seeing = [
        name
        for name in models
        if name in grouping.names() and "attributes" in grouping.model(name).options
    ]
    if not (differences := sorted(set(varied))) or len(seeing) == len(models):
        return []
    others = f"Apart from {listed(seeing)}, the" if seeing else "The"
    return [f"The dots differ in {listed(differences)}. {others} models see only their positions."]
