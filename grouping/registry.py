"""Finds the models, ours and other packages', and runs them by name."""

import difflib
import fnmatch
import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from numpy.typing import ArrayLike

from grouping.points import Points, as_points
from grouping.prediction import Prediction
from grouping.provenance import Provenance
from grouping.stimulus import Stimulus, as_stimulus

FAMILIES = ("grouping.code", "grouping.voronoi", "grouping.cohesion", "grouping.baselines")
ENTRY_POINT_GROUP = "dotlab.models"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """`grid` samples CODE's surface at integer points. `parameters` are fitted ones, by model."""

    grid: tuple[int, int] | None = None
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def weights(self) -> Mapping[str, Any] | None:
        """For a runner, which is given only its own model's parameters: those, or None."""
        return next(iter(self.parameters.values()), None)

    def for_model(self, name: str) -> "Options":
        """Only what changes this model's predictions."""
        grid = self.grid if "grid" in model(name).options else None
        return Options(grid, {name: self.parameters[name]} if name in self.parameters else {})


Runner = Callable[[Sequence[str], Points, Options], Mapping[str, Prediction]]


@dataclass(frozen=True)
class Model:
    """A model's entry in the registry.

    `runner` is a `Runner`, or its "module:function" path so that listing models stays quick.
    Models with the same runner are passed to it together, to share work. `options` has "grid"
    and "weights" if they change the result. Raise `version` whenever predictions change:
    stored ones are then computed again. `fitter` is a subclass of `grouping.fitting.Fitter`, or its
    path. A runner raises ValueError if it is given `weights` that it cannot use.
    """

    name: str
    summary: str
    runner: str | Runner
    version: str = "1"
    max_dots: int = 5_000
    options: tuple[str, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
    fitter: str | type | None = None
    # How its single guess is picked, for wherever that is scored.
    single_guess: str = ""
    # For the Fit page: the path of a function that gives the weights that it comes with, and what
    # each weight means, under headings.
    shipped: str | None = None
    meanings: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if self.fitter and "weights" not in self.options:
            object.__setattr__(self, "options", (*self.options, "weights"))


@cache
def _models() -> dict[str, Model]:
    found = {model.name: model for family in FAMILIES for model in import_module(family).MODELS}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            for added in entry.load():
                if found.setdefault(added.name, added) is not added or added.name == "panel":
                    found.pop("panel", None)
                    log.warning("%s: the model name %r is taken", entry.value, added.name)
        except Exception:
            log.exception("the models of %s could not be loaded", entry.value)
    return found


def names() -> list[str]:
    """Every model's name."""
    return list(_models())


def model(name: str) -> Model:
    if not isinstance(name, str) or name not in _models():
        close = difflib.get_close_matches(str(name), names(), n=1)
        hint = f"did you mean {close[0]!r}?" if close else "grouping.names() lists them"
        raise ValueError(f"unknown model {name!r}: {hint}")
    return _models()[name]


def chosen(wanted: Iterable[str]) -> list[str]:
    """These models in the registry's order, or all if none is named. `code-*` is every variant."""
    found = {
        each for name in wanted for each in fnmatch.filter(names(), name) or [model(name).name]
    }
    return [name for name in names() if name in found or not found]


def predict(
    name: str,
    points: ArrayLike,
    grid: tuple[int, int] | None = None,
    weights: Mapping[str, Any] | None = None,
) -> Prediction:
    """Run one model on (n, 2) points. Bad input raises ValueError."""
    return predict_many([name], points, grid, weights)[name]


def predict_many(
    names: Iterable[str],
    points: ArrayLike,
    grid: tuple[int, int] | None = None,
    weights: Mapping[str, Any] | None = None,
) -> dict[str, Prediction]:
    """Run several models on (n, 2) points, sharing work. Bad input raises ValueError."""
    wanted = list(names)
    parameters = {} if weights is None else parameters_from(weights, wanted)
    return run_models(wanted, points, Options(_checked_grid(grid), parameters))


def run_models(
    names: Sequence[str], stimulus: Stimulus | ArrayLike, options: Options
) -> dict[str, Prediction]:
    """Like `predict_many`. A model never gets parameters that were fitted to these points."""
    dots = as_points(as_stimulus(stimulus).points)
    for name in names:
        if reason := _too_large(name, len(dots)):
            raise ValueError(reason)
    found: dict[str, Prediction] = {}
    for (runner, fitted), batch in _batches(names, options).items():
        own = {}
        if fitted:
            from grouping.fitting import unseen_by  # it loads Numba, which listing models must not

            own = {fitted: unseen_by(dots, options.parameters[fitted])}
        run = resolve_name(runner) if isinstance(runner, str) else runner
        found.update(run(batch, dots, Options(options.grid, own)))
    return {name: found[name] for name in names}


def parameters_from(weights: Mapping[str, Any], wanted: Sequence[str]) -> dict[str, Any]:
    """A weights file's contents, under the model that it names or else the first that takes any."""
    takers = [name for name in wanted if "weights" in model(name).options]
    named = weights.get("model") if isinstance(weights, Mapping) else None
    if named is not None and takers and named not in takers:
        raise ValueError(f"these weights were fitted for {named!r}, not for {takers[0]!r}")
    return {named or takers[0]: weights} if takers else {}


def check_parameters(parameters: Mapping[str, Mapping[str, Any]]) -> None:
    """Have each model try its own, and raise ValueError if it cannot use them."""
    for name in parameters:
        try:
            run_models([name], [(0, 0), (1, 0), (5, 5)], Options(None, parameters))
        except (KeyError, TypeError) as error:
            raise ValueError(f"{name} cannot use these weights: {error!r}") from None


def fittable() -> list[str]:
    """The names of the models that can be fitted, the usual one first."""
    return [name for name in names() if model(name).fitter]


def predict_each(
    names: Iterable[str], stimulus: Stimulus | ArrayLike, options: Options
) -> dict[str, Prediction | str]:
    """Like `predict_many`, but a model that cannot run gives its reason and stops no other."""
    wanted, shown = list(names), as_stimulus(stimulus)
    found: dict[str, Prediction | str] = {
        name: reason for name in wanted if (reason := _too_large(name, len(shown.points)))
    }
    pending = list(_batches([name for name in wanted if name not in found], options).values())
    while pending:
        batch = pending.pop()
        try:
            found.update(run_models(batch, shown, options))
        except MemoryError:
            raise  # a passing condition, not a fact about the model
        except Exception as error:
            if len(batch) > 1:
                pending.extend([name] for name in batch)
            elif isinstance(error, ValueError):
                found[batch[0]] = str(error)
            else:
                log.exception("model %s failed", batch[0])
                found[batch[0]] = f"{batch[0]} failed: {type(error).__name__}: {error}"
    return {name: found[name] for name in wanted}


def prediction_key(name: str, stimulus: Stimulus, options: Options) -> str:
    """A digest of everything that decides a prediction."""
    entry = model(name)
    own = options.for_model(name) if entry.options else options
    settings = [
        name,
        entry.version,
        stimulus.digest,
        *(getattr(own, each) for each in entry.options),
    ]
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:40]


def _too_large(name: str, dot_count: int) -> str | None:
    limit = model(name).max_dots
    if dot_count > limit:
        return f"{name} takes at most {limit:,} dots, and this pattern has {dot_count:,}"
    return None


def _batches(names: Iterable[str], options: Options) -> dict[tuple[str | Runner, str], list[str]]:
    """By runner and, for a model with parameters of its own, by its name."""
    batches = defaultdict(list)
    for name in dict.fromkeys(names):
        batches[model(name).runner, name if name in options.parameters else ""].append(name)
    return batches


def _checked_grid(grid: tuple[int, int] | None) -> tuple[int, int] | None:
    if grid is None:
        return None
    try:
        width, height = grid
        if int(width) == width > 0 and int(height) == height > 0:
            return int(width), int(height)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"grid must be two positive whole numbers, such as (80, 80), not {grid!r}")
