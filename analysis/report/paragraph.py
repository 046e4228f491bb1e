"""A methods paragraph for a paper: only what these data and this report bear out."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from analysis.credit import shown_name
from analysis.observations import Observations
from analysis.predictions import model_names
from analysis.report.evidence import Evidence
from analysis.report.formats import span, whole
from analysis.scoreboard import crowd
from analysis.statistics.bootstrap import RESAMPLES
from analysis.wording import counted, listed

CITED = {
    "code": "code (van Oeffelen and Vos, 1982)",
    "voronoi-1987": "voronoi-1987 (a reconstruction of Tuceryan and Ahuja, 1987)",
}


def methods_paragraph(evidence: Evidence) -> str:
    if not evidence.observations:
        return ""
    parts = [*_people(evidence), *_patterns(evidence)]
    parts += [sentence for each in evidence.observations for sentence in _procedure(each)]
    return " ".join([*parts, *_analysis(evidence)])


def _people(evidence: Evidence) -> Iterator[str]:
    dataset = evidence.dataset
    after = f", after {whole(dataset.excluded)} more had been excluded" * bool(dataset.excluded)
    yield f"The analyses cover {counted(len(dataset.people), 'participant')}{after}."
    if dataset.simulated:
        yield f"Of these, {whole(dataset.simulated)} were simulated, or previews."
    for what, levels in (
        ("conditions", dataset.conditions),
        ("versions of the study", dataset.versions),
    ):
        names, counts = np.unique(levels, return_counts=True)
        if len(names) > 1:
            shares = [
                f"{name or 'none'} (n = {count:,})"
                for name, count in zip(names, counts, strict=True)
            ]
            pooled = " These are pooled, except where they are compared."
            yield f"Each took one of {len(names)} {what}: {listed(shares, 12)}.{pooled}"


def _patterns(evidence: Evidence) -> Iterator[str]:
    shown = evidence.shown_patterns
    varied = sorted({name for each in shown for name in each.varied})
    differing = f", which differed in {listed(varied)}" * bool(varied)
    sizes = span([len(each.points) for each in shown])
    yield f"The stimuli were {counted(len(shown), 'pattern')} of {sizes} dots{differing}."


def _procedure(observed: Observations) -> Iterator[str]:
    rows, task = observed.rows, observed.task
    what = f"the task “{task.label}”" if task else f"the question “{observed.name}”"
    each = span(rows.groupby("person").size())
    yield f"They gave {counted(len(rows), 'answer')} to {what}, {each} each."
    levels = {
        name: list(each.remove_unused_categories().categories)
        for name, each in observed.factors.items()
    }
    if times := levels.get("exposure", []):
        timed = listed([f"{each} ms" for each in times if each != "unlimited"], 12, "or")
        if timed:
            unlimited = ", or without limit" * ("unlimited" in times)
            yield f"Patterns were shown for {timed}{unlimited}."
    if (most := rows.presentation.max()) > 1 and rows.presentation.nunique() > 1:
        changes = [each for each in levels.get("transform", []) if each != "none"]
        how = f", {listed(changes, 8, 'or')} when repeated" * bool(changes)
        yield f"A person saw a pattern up to {most} times{how}."
    elif most > 1:
        yield f"These are from presentation {most} alone."
    tested = [f"{name} ({listed(levels[name], 12)})" for name in observed.design.factors]
    if tested:
        yield f"We tested {listed(tested, 12)}."


def _analysis(evidence: Evidence) -> Iterator[str]:
    if any(each.design.factors for each in evidence.observations):
        yield (
            "Effects were estimated by least squares, with standard errors that treat both"
            " participants and patterns as random (two-way cluster-robust, with Bell and"
            " McCaffrey's correction), and Holm's correction within each task or question."
        )
    if tasks := [each.task for each in evidence.observations if each.task]:
        models = model_names(evidence.predictions)
        names = [CITED.get(name, shown_name(name)) for name in models if name not in crowd(models)]
        names += ["the 48 CODE variants of Compton and Logan (1993)"] * bool(crowd(models))
        scores = listed([f"“{score.title}”" for task in tasks for score in task.scores], 20)
        yield (
            f"Answers were compared with {listed(names, 60)}, and with a panel of the other"
            f" participants, on {scores}. Intervals come from {RESAMPLES:,} bootstrap resamples of"
            " participants and patterns. Differences between models were tested by t with the"
            " bootstrap's standard error, and Holm's correction over all pairs of these models."
        )
    yield f"We used dotlab {version('dotlab')}."
