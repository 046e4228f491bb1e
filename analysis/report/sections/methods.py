"""What a methods section needs in order to repeat the report."""

from collections import defaultdict

import pandas as pd

import grouping
from analysis.predictions import model_names
from analysis.report.evidence import Evidence
from analysis.report.formats import MISSING
from analysis.report.long_tables import long_tables
from analysis.report.paragraph import methods_paragraph
from analysis.report.result import Column, Findings, ReportTable
from analysis.statistics.bootstrap import MIN_UNITS, RESAMPLES
from analysis.wording import listed
from grouping.code.variants import VARIANTS
from grouping.provenance import PEOPLE_DATA

SOURCES = (
    "“The paper” is Compton and Logan (1993), Evaluating a computational model of perceptual"
    " grouping by proximity, Perception & Psychophysics. CODE is by van Oeffelen and Vos (1982)."
    " voronoi-1987 follows Tuceryan and Ahuja (1987), Extracting perceptual structure in dot"
    " patterns, and is the one to report as their model."
)
OURS = (
    "voronoi is dotlab's extension of that model: its scores come from a seams stage that the"
    " authors never proposed. Also dotlab's own are cohesion, the details of marr, CODE on a"
    " continuous surface, and the elbow rule, which picks a single guess for models that have"
    f" none. The seams, the elbow and cohesion were developed on {PEOPLE_DATA}, so their scores on"
    " those judgments are optimistic. The table has the details."
)


def describe(evidence: Evidence) -> Findings:
    options = evidence.dataset.options
    surface = "was continuous, not sampled on a grid as in the paper"
    if options.grid:
        surface = f"was sampled on a grid of {options.grid[0]} × {options.grid[1]} whole positions"
    fitted = " ".join(
        f"The {name} model used weights refitted to {own.get('fitted_to', 'unstated data')}."
        if (own := options.parameters.get(name))
        else f"The {name} model used the weights that come with it."
        for name in grouping.fittable()
        if name in model_names(evidence.predictions)
    )
    text = [
        methods_paragraph(evidence),
        "A score is a mean over judgments, repeats included. A single circled dot is a stray, and"
        f" for the adjusted Rand index (ARI) each stray is a group of its own. CODE's surface"
        f" {surface}. {fitted}",
        f"Intervals come from {RESAMPLES:,} resamples (seed {evidence.seed}) that draw people and"
        " patterns independently, so they allow for both being samples. This pigeonhole bootstrap"
        " errs on the wide side. They are percentile intervals, widened for small samples, and need"
        f" {MIN_UNITS} people, {MIN_UNITS} patterns and some variation in the score. Predictions,"
        " the panel's included, are held fixed.",
        "A difference is tested by t, with the bootstrap's standard error and one degree of freedom"
        " less than the number of people or of patterns, whichever is smaller, and its interval is"
        " that t's. Tests are two-sided"
        " at α = .05 unless stated, and do not allow for looking again as data arrive.",
        SOURCES,
        OURS,
    ]
    known = [grouping.model(n) for n in model_names(evidence.predictions) if n in grouping.names()]
    return Findings(
        text, tables=[_provenance(known), _versions(known)], files=long_tables(evidence)
    )


def _provenance(models: list[grouping.Model]) -> ReportTable:
    """A row for each set of models with the same origins."""
    alike = defaultdict(list)
    for model in models:
        alike[model.provenance].append(
            "the CODE variants" if model.name in VARIANTS else model.name
        )
    frame = pd.DataFrame(
        [
            (listed(list(dict.fromkeys(names)), len(names)), *_statements(provenance))
            for provenance, names in alike.items()
        ],
        columns=["models", "published", "added", "chosen_on"],
    )
    headings = "Model", "Published", "dotlab's own", "Data behind dotlab's choices"
    columns = list(map(Column, frame.columns, headings))
    return ReportTable("provenance", "What is published, and what is dotlab's", frame, columns)


def _statements(provenance: grouping.Provenance) -> list[str]:
    if provenance == grouping.Provenance():
        return ["Its package does not say.", MISSING, MISSING]
    return [
        text or MISSING for text in (provenance.published, provenance.added, provenance.chosen_on)
    ]


def _versions(models: list[grouping.Model]) -> ReportTable:
    frame = pd.DataFrame(
        [(model.name, model.version, model.summary) for model in models],
        columns=["model", "version", "summary"],
    )
    columns = [Column(key, key.capitalize()) for key in frame.columns]
    return ReportTable("models", "The models", frame, columns, folded=True)
