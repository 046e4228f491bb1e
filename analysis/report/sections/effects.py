"""What the study's own factors did: to people's answers, and to the models' scores."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis.credit import shown_name
from analysis.effects import Effect
from analysis.observations import Observations
from analysis.report.drawing import Chart
from analysis.report.effect_charts import effect_chart
from analysis.report.evidence import Evidence
from analysis.report.formats import (
    change,
    hundredths,
    p_phrase,
    p_value,
    percent,
    tenths,
    thousandths,
)
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.report.sections.comparisons import ALPHA
from analysis.statistics.repeated import Repeated
from analysis.statistics.significance import holm
from analysis.tasks import Score
from analysis.wording import counted, listed

MOST_FIGURES, MOST_STATED = 4, 6
METHOD = (
    "Each factor, and each fully crossed pair, is tested in a linear model that holds the other"
    " factors and such pairs, except those that are confounded with it. People and patterns"
    " are both random: the variance is summed by person and by pattern (a two-way sandwich with"
    " Bell and McCaffrey's correction), which allows for random intercepts and slopes. Holm's"
    " correction covers all tests of one task or question, and separately those of the models'"
    " scores. Means weigh the other factors' levels equally. Agreement is a grouping's mean ARI"
    " with other people's groupings of the pattern, and self-agreement a repeat's with the same"
    " person's. Grouping by likeness is the share of like neighbours that were grouped, less that"
    " of unlike ones, along the minimum spanning tree."
)
TEST_COLUMNS = [
    Column("factor", "Factor"),
    Column("measure", "Measure"),
    Column("difference", "Difference", change),
    Column("f", "F", hundredths),
    Column("df1", "df", tenths),
    Column("df2", "Error df", tenths),
    Column("p", "p", p_value),
    Column("p_holm", "Corrected p", p_value),
]
DIFFERENCE_NOTE = "Where a factor has two values, the difference is the second less the first."


def analyse(evidence: Evidence) -> Findings:
    text, figures, tests, means = [], [], [], []
    for each in evidence.observations:
        measures = list(each.measures)
        found = (
            list(each.design.effects(np.column_stack(list(each.measures.values()))))
            if measures
            else []
        )
        if found:
            tests.append(_tests(each, found, [("", measure.name) for measure in measures]))
            means.append(
                pd.DataFrame(row for effect in found for row in _means(each, effect, measures))
            )
            text.append(_verdict(each, tests[-1], means[-1]))
            figures += _charts(each, tests[-1], means[-1], len(tests))
        tests += _of_models(evidence, each)
        text.append(_untested(each))
    if not tests:
        raise TooLittleDataError(" ".join(filter(None, text)) or "Nothing in this design varies.")
    about = Column("about", "Task or question")
    mean_columns = [
        about,
        *TEST_COLUMNS[:2],
        Column("level", "Value"),
        Column("other_level", "And"),
        Column("mean", "Mean", thousandths),
    ]
    tables = [
        ReportTable(
            "effects",
            "Tests of each factor",
            pd.concat(tests, ignore_index=True),
            [about, Column("model", "Model", shown_name), *TEST_COLUMNS],
            DIFFERENCE_NOTE,
            True,
        ),
        ReportTable(
            "effect_means",
            "Means by factor",
            pd.concat(means, ignore_index=True),
            mean_columns,
            folded=True,
        ),
    ]
    return Findings(text, METHOD, figures, tables)


def _of_models(evidence: Evidence, observed: Observations) -> Iterator[pd.DataFrame]:
    for task, standings in evidence.tasks.items():
        models = [*standings.featured, *standings.with_panel]
        if observed.task is task and models and observed.design.factors:
            scores = standings.scored.values
            values = Repeated(scores.distinct[:, models], scores.rows).reshape(len(scores), -1)
            names = [
                (standings.names[model], score) for model in models for score in task.score_names
            ]
            if found := list(observed.design.effects(values, with_means=False)):
                yield _tests(observed, found, names)


def _tests(
    observed: Observations, found: list[Effect], names: list[tuple[str, str]]
) -> pd.DataFrame:
    """`names` has each measure's model, if it has one, and its own name."""
    parts = []
    for effect in found:
        test, difference = effect.test, effect.difference
        models, measures = zip(*(names[place] for place in effect.measures), strict=True)
        columns = {
            "about": observed.name,
            "factor": " × ".join(effect.term),
            "measure": measures,
            "model": models,
            "levels": "; ".join(" and ".join(level) for level in effect.levels),
            "difference": difference.value if difference else np.nan,
            "difference_low": difference.low if difference else np.nan,
            "difference_high": difference.high if difference else np.nan,
        }
        parts.append(pd.DataFrame(columns | vars(test) | {"p": test.p}))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(p_holm=holm(table.p.to_numpy()))


def _means(
    observed: Observations, effect: Effect, measures: list[Score]
) -> Iterator[dict[str, Any]]:
    for at, measure in enumerate(effect.measures):
        for (level, *other), mean in zip(effect.levels, effect.means, strict=True):
            yield {
                "about": observed.name,
                "factor": " × ".join(effect.term),
                "measure": measures[measure].name,
                "level": level,
                "other_level": "".join(other),
                "mean": mean.value[at],
                "mean_low": mean.low[at],
                "mean_high": mean.high[at],
            }


def _verdict(observed: Observations, tests: pd.DataFrame, means: pd.DataFrame) -> str:
    found, measures = tests[tests.p_holm < ALPHA], {each.name: each for each in observed.measures}
    factors = listed(list(observed.design.factors), 12)
    opening = f"{observed.title}: of {counted(tests.p.count(), 'test')} of {factors},"
    if found.empty:
        return f"{opening} none is significant after correction."
    found = found.sort_values(
        "measure", key=lambda names: names.map(list(measures).index), kind="stable"
    )
    stated = []
    for row in found.head(MOST_STATED).to_dict("records"):
        measure = measures[row["measure"]]
        own = means[(means.factor == row["factor"]) & (means.measure == measure.name)]
        form = percent if measure.is_share else thousandths
        ends = [own.iloc[at] for at in (own["mean"].argmin(), own["mean"].argmax())]
        span = " to ".join(f"{form(end['mean'])} at {end.level}" for end in ends)
        what = (
            f"varies with {row['factor']}, from {span}"
            if not own.other_level.any()
            else f"shows the interaction {row['factor']}"
        )
        stated.append(f"“{measure.title}” {what} ({p_phrase(row['p_holm'])}).")
    verb = "is" if len(found) == 1 else "are"
    return f"{opening} {len(found)} {verb} significant after correction. {' '.join(stated)}"


def _untested(observed: Observations) -> str:
    reasons: dict[str, list[str]] = {}
    for name, reason in observed.design.untested.items():
        reasons.setdefault(reason, []).append(name)
    parts = [f"{listed(names)} ({reason})" for reason, names in reasons.items()]
    return f"{observed.title}, not tested: {'; '.join(parts)}." if parts else ""


def _charts(
    observed: Observations, tests: pd.DataFrame, means: pd.DataFrame, number: int
) -> list[Chart]:
    """For the first terms, with significant interactions ahead of those that are not."""
    terms = {" × ".join(term): term for term in observed.design.terms}
    least = tests.groupby("factor", sort=False).p_holm.min()
    first = {name for name, term in terms.items() if len(term) == 1 or least.get(name, 1) < ALPHA}
    shown = sorted((name for name in terms if name in least), key=lambda name: name not in first)
    return [
        effect_chart(
            f"effects_{number}_{place}",
            observed.title,
            terms[name],
            means[means.factor == name],
            list(observed.measures),
        )
        for place, name in enumerate(shown[:MOST_FIGURES], start=1)
    ]
