"""The report's table of contents. Each analysis turns `Evidence` into `Findings`."""

from functools import partial
from pkgutil import resolve_name

from analysis.predictions import model_names
from analysis.report.evidence import Entry, Evidence
from analysis.report.sections import (
    agreement,
    comparisons,
    conditions,
    consensus,
    effects,
    factors,
    goodness,
    methods,
    models,
    people,
    questions,
    size,
    thresholds,
    variants,
)
from analysis.report.sections.tasks import plain_ranking
from analysis.scoreboard import crowd
from analysis.tasks import Task

OWN = "This study"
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


def contents(evidence: Evidence) -> list[Entry]:
    """The study's own design comes first. Tasks that it did not use are left out."""
    done = [each.task for each in evidence.observations if each.task]
    has_questions = len(done) < len(evidence.observations)
    varies = any(each.design.factors or each.design.untested for each in evidence.observations)
    own = [Entry(OWN, "effects", "Effects of the design", effects.analyse)] * varies
    own += [Entry(OWN, "questions", "Questions on each trial", questions.analyse)] * has_questions
    by_task = [entry for task in done for entry in _sections_of(task)]
    if not crowd(model_names(evidence.predictions)):
        by_task = [entry for entry in by_task if entry.part != PAPER or entry.slug == "goodness"]
    compared = [Entry(MORE, "conditions", "Conditions", conditions.analyse)]
    last = Entry(MORE, "methods", "Methods and sources", methods.describe)
    return [
        *(own + by_task or GROUPINGS[:1]),
        *compared * bool(evidence.dataset.conditions and done),
        last,
    ]


def _sections_of(task: Task) -> list[Entry]:
    plain = [Entry(MORE, task.name, task.noun.capitalize(), partial(plain_ranking, task))]
    return resolve_name(task.sections) if task.sections else plain
