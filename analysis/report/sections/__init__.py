"""The report's table of contents. Each analysis turns `Evidence` into `Findings`."""

from collections.abc import Callable
from typing import NamedTuple

from analysis.dataset import Dataset
from analysis.leaderboard import TASKS
from analysis.report.evidence import Evidence
from analysis.report.result import Findings
from analysis.report.sections import (
    agreement,
    comparisons,
    conditions,
    consensus,
    counting,
    factors,
    goodness,
    methods,
    models,
    people,
    roles,
    size,
    thresholds,
    variants,
)


class Entry(NamedTuple):
    part: str
    slug: str
    title: str
    analyse: Callable[[Evidence], Findings]


MODELS, PEOPLE, PAPER, MORE = "Models", "People", "Compton and Logan (1993)", "More"

GROUPINGS = [
    Entry(MODELS, "models", "How well models predict people", models.analyse),
    Entry(MODELS, "comparisons", "Paired comparisons", comparisons.analyse),
    Entry(MODELS, "size", "Number of dots", size.analyse),
    Entry(PEOPLE, "consensus", "What people saw", consensus.analyse),
    Entry(PEOPLE, "agreement", "Agreement", agreement.analyse),
    Entry(PEOPLE, "people", "Person by person", people.analyse),
    Entry(PAPER, "goodness", "Pattern goodness", goodness.describe),
    Entry(PAPER, "levels", "Levels of each variant", variants.levels),
    Entry(PAPER, "chance", "Against chance", variants.against_chance),
    Entry(PAPER, "matches", "Matches of the 48 variants", variants.matches),
    Entry(PAPER, "factors", "The five factors", factors.analyse),
    Entry(PAPER, "original", "Against the original CODE", variants.against_original),
    Entry(PAPER, "one-threshold", "One threshold", thresholds.one_threshold),
    Entry(PAPER, "thresholds", "People's thresholds", thresholds.by_person),
    Entry(PAPER, "goodness-and-fit", "Goodness and fit", goodness.relate_to_fit),
]


def contents(dataset: Dataset) -> list[Entry]:
    """Tasks that the study did not use are left out."""
    grouped, counted, marked = (
        any(len(task.answers(each)) for each in dataset.patterns) for task in TASKS
    )
    optional = [
        (counted, Entry(MORE, "counting", "Counting groups", counting.analyse)),
        (marked, Entry(MORE, "roles", "Roles of dots", roles.analyse)),
        (bool(dataset.conditions), Entry(MORE, "conditions", "Conditions", conditions.analyse)),
        (True, Entry(MORE, "methods", "Methods and sources", methods.describe)),
    ]
    first = GROUPINGS if grouped else [] if counted or marked else GROUPINGS[:1]
    return first + [entry for wanted, entry in optional if wanted]
