"""What a methods section needs in order to repeat the report."""

import pandas as pd

import grouping
from analysis.predictions import model_names
from analysis.report.evidence import Evidence
from analysis.report.result import Column, Findings, Table
from analysis.statistics.bootstrap import MIN_UNITS, RESAMPLES

SOURCES = (
    "“The paper” is Compton and Logan (1993), Evaluating a computational model of perceptual"
    " grouping by proximity, Perception & Psychophysics. CODE is by van Oeffelen and Vos (1982),"
    " and the Voronoi grouper by Tuceryan and Ahuja (1987)."
)


def describe(evidence: Evidence) -> Findings:
    options = evidence.dataset.options
    surface = "was continuous, with no grid"
    if options.grid:
        surface = f"was sampled on a grid of {options.grid[0]} × {options.grid[1]} whole positions"
    weights = (
        "weights fitted for this study" if options.weights else "the weights that come with it"
    )
    text = [
        "A score is a mean over judgments, repeats included. A single circled dot is a stray, and"
        f" for the adjusted Rand index (ARI) each stray is a group of its own. CODE's surface"
        f" {surface}. The cohesion model used {weights}.",
        f"Intervals come from {RESAMPLES:,} resamples (seed {evidence.seed}) that draw people and"
        " patterns independently, so they allow for both being samples. This pigeonhole bootstrap"
        " errs on the wide side. They are percentile intervals, widened for small samples, and need"
        f" {MIN_UNITS} people, {MIN_UNITS} patterns and some variation in the score. Predictions,"
        " the panel's included, are held fixed.",
        "A difference is tested by t, with the bootstrap's standard error and one degree of freedom"
        " less than the number of people or of patterns, whichever is smaller. Tests are two-sided"
        " at α = .05 unless stated, and do not allow for looking again as data arrive.",
        SOURCES,
    ]
    known = [grouping.model(n) for n in model_names(evidence.predictions) if n in grouping.names()]
    frame = pd.DataFrame(
        [(model.name, model.version, model.summary) for model in known],
        columns=["model", "version", "summary"],
    )
    columns = [Column(key, key.capitalize()) for key in ("model", "version", "summary")]
    return Findings(text, tables=[Table("models", "The models", frame, columns, folded=True)])
