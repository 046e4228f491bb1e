"""The weights, the kinds of observer that they describe, and the file that holds them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

from grouping.cohesion import WEIGHTS_FILE
from grouping.cohesion.cues import NAMES

# Not imported from the models' modules: pages read weights, and must not wait for Numba to load.
Floats = NDArray[np.float64]

TERMS = ("mean", "coarseness", "style")
LARGEST_WEIGHT = 100

# Each judgment is made in one of ten modes: five levels of coarseness, in standard deviations,
# and two styles. A mode's weights are the mean plus so much of each of the other terms.
LEVELS = np.arange(-2.0, 3.0)
STYLES = (-1.0, 1.0)
MODES = np.array([[1.0, level, style] for level in LEVELS for style in STYLES])


def mode_shares(preference: ArrayLike = 0.0, consistency: float = 0.0) -> Floats:
    """(..., 10): how often a person is in each mode. The defaults describe the population.

    `consistency` is the correlation between a person's preference and one judgment's coarseness.
    """
    bounds = np.concatenate([[-np.inf], LEVELS[1:] - 0.5, [np.inf]])
    expected = consistency * np.asarray(preference, float)[..., None]
    shares = np.diff(ndtr((bounds - expected) / np.sqrt(1 - consistency**2)))
    return np.repeat(shares / len(STYLES), len(STYLES), axis=-1)


SHARES = mode_shares()


@dataclass(frozen=True, eq=False)
class Weights:
    """`values` (f, 3) has a row for each feature and a column for each of `TERMS`."""

    values: Floats
    consistency: float

    def scores(self, features: Floats) -> Floats:
        """(g, 10): each group's contribution to the log odds, in each mode."""
        return np.asarray(features @ self.values @ MODES.T)

    def to_mapping(self) -> dict[str, Any]:
        return {"consistency": round(self.consistency, 2), "weights": by_feature(self.values)}

    @staticmethod
    def from_mapping(entry: Mapping[str, Any]) -> "Weights":
        try:
            if odd := set(entry["weights"]) ^ set(NAMES):
                raise ValueError(f"missing or unknown features: {', '.join(sorted(odd))}")
            values = np.array([entry["weights"][name] for name in NAMES], float)
            if values.shape != (len(NAMES), len(TERMS)) or not abs(values).max() <= LARGEST_WEIGHT:
                raise ValueError(f"each feature needs three numbers within ±{LARGEST_WEIGHT}")
            if not 0 <= entry["consistency"] < 1:
                raise ValueError("consistency must be at least 0 and below 1")
        except (KeyError, TypeError, ValueError) as error:
            raise _not_weights(error) from None
        return Weights(values, float(entry["consistency"]))


def by_feature(values: Floats) -> dict[str, list[float]]:
    return dict(zip(NAMES, (values.round(3) + 0.0).tolist(), strict=True))


@cache
def shipped() -> Mapping[str, Any]:
    weights: dict[str, Any] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights


def shipped_fingerprints() -> set[str]:
    """Those of the patterns that the shipped weights were fitted to."""
    return {mark for fold in shipped()["folds"] for mark in fold["held_out"]}


def _not_weights(error: Exception) -> ValueError:
    cause = f"there is no {error}" if isinstance(error, KeyError) else error
    return ValueError(f"these are not cohesion weights as `dotlab fit` writes them: {cause}")
