"""A whole search for patterns that tell models apart, with the participants that they need."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.planning.disagreement import most_disputed
from analysis.planning.power import participants_needed
from analysis.planning.simulation import Contest
from grouping.points import Points


def search_patterns(
    pools: Iterable[Mapping[str, Points]],
    own: list[Points],
    contest: Contest,
    keep: int,
    rng: np.random.Generator,
    on_pool: Callable[[], object],
) -> dict[str, Any]:
    """The best of each pool, beside unselected patterns and a study's `own`, as JSON values."""
    found, unselected = [], []
    for patterns in pools:
        found += most_disputed(patterns, contest, keep, rng)
        unselected += list(patterns.values())[:keep]
        on_pool()
    sets = {"found": [each.points for each in found], "unselected": unselected, "own": own}
    return {
        "patterns": [
            {
                "name": each.name,
                "points": each.points.tolist(),
                "disagreement": each.disagreement,
                "examples": [labels.tolist() for labels in each.examples],
            }
            for each in found
        ],
        "counts": {name: len(patterns) for name, patterns in sets.items()},
        "estimates": {
            name: [asdict(estimate) for estimate in participants_needed(patterns, contest, rng)]
            for name, patterns in sets.items()
            if patterns
        },
    }
