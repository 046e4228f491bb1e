"""The figure, tables and sentences that rank models, for any task."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import sparse

from analysis.credit import shown_name
from analysis.dataset import Dataset
from analysis.leaderboard import Scored
from analysis.pairs import blocks
from analysis.pictures.canvas import INK, MUTED
from analysis.report.drawing import ACCENT, Chart, draw_estimates, name_rows, panels, set_ticks
from analysis.report.formats import score_format, whole, with_interval
from analysis.report.result import Column, ReportTable, TooLittleDataError
from analysis.scoreboard import crowd
from analysis.standings import Standings
from analysis.statistics.bootstrap import MIN_UNITS
from analysis.tasks import Score

NO_INTERVALS = (
    f"There are too few data for intervals or tests, which need {MIN_UNITS} people and"
    f" {MIN_UNITS} patterns."
)
PARTIAL = (
    "† Scored on only some of the judgments, so its mean does not compare with the others'."
    " Paired comparisons use the judgments that both were scored on."
)


def leader_of(standings: Standings) -> int:
    if standings.leader is None:
        raise TooLittleDataError("No model has a prediction for these patterns.")
    return standings.leader


def can_compare(standings: Standings) -> bool:
    contenders = [*standings.ranked(), *standings.with_panel]
    return bool((standings.estimate.units[contenders, 0] >= MIN_UNITS).sum() > 1)


def marked_name(standings: Standings, model: int) -> str:
    partly = standings.scored.judgments[model] < len(standings.scored.person)
    return shown_name(standings.names[model]) + " †" * bool(partly)


def name_column(standings: Standings, key: str, heading: str) -> Column:
    """Shows marked names, while the table's file keeps the plain ones."""
    return Column(key, heading, lambda name: marked_name(standings, standings.names.index(name)))


def score_columns(scores: Sequence[Score]) -> list[Column]:
    return [Column(score.name, score.title, score_format(score)) for score in scores]


def stated(standings: Standings, model: int, score: str | None = None) -> str:
    """With its interval. By default, the task's first score."""
    task = standings.scored.task
    chosen = task.score_named(score) if score else task.scores[0]
    return with_interval(standings.of(model, chosen.name), score_format(chosen))


def caveats(standings: Standings) -> list[str]:
    shown = [*standings.with_panel, *standings.ranked()]
    partly = (standings.scored.judgments[shown] < len(standings.scored.person)).any()
    few = standings.estimate.units.max() < MIN_UNITS
    return [NO_INTERVALS] * bool(few) + [PARTIAL] * bool(partly)


def ranking_tables(
    standings: Standings, slug: str, extra: dict[Column, np.ndarray] | None = None
) -> list[ReportTable]:
    """The featured models and, folded, all of them. `extra` columns have a value for each model."""

    def table(name: str, title: str, ranked: list[int], folded: bool) -> ReportTable:
        models = [*standings.with_panel, *ranked]
        frame = standings.table(models)
        frame = frame.assign(**{c.key: values[models] for c, values in (extra or {}).items()})
        columns = [
            name_column(standings, "model", "Model"),
            *score_columns(standings.scored.task.scores),
            *(extra or {}),
            Column("judgments", "Judgments", whole),
        ]
        return ReportTable(name, title, frame, columns, folded=folded)

    tables = [table(f"{slug}_leading", "Scores", standings.featured, False)]
    if len(standings.featured) < len(standings.ranked()):
        tables.append(table(f"{slug}_all", "Scores of every model", standings.ranked(), True))
    return tables


def ranking_chart(standings: Standings, slug: str) -> Chart:
    models = [*standings.with_panel, *standings.featured]
    variants = [
        model for model in standings.ranked() if standings.names[model] in crowd(standings.names)
    ]
    caption = "Each model's mean score, with its 95% interval where the data allow one."
    if standings.with_panel:
        caption += " The dashed line is the panel: each person predicted by the others."
    if variants:
        caption += " Only CODE variants that lead the 48 on some score have rows of their own."
    draw = partial(_draw_ranking, standings, models, variants)
    return Chart(slug, caption, draw, 0.8 + 0.25 * (len(models) + bool(variants)))


def _draw_ranking(
    standings: Standings, models: list[int], variants: list[int], figure: Figure
) -> None:
    scores = standings.scored.task.scores
    axes = panels(figure, len(scores))
    colours = [INK if model == standings.panel else ACCENT for model in models]
    for place, (each, score) in enumerate(zip(axes, scores, strict=True)):
        means = standings.estimate.mean[:, place]
        draw_estimates(each, standings.estimate[models, place], colours)
        each.plot(means[variants], [len(models)] * len(variants), "|", color=MUTED, markersize=8)
        if standings.with_panel:
            each.axvline(means[standings.panel], color=INK, linestyle="--", linewidth=0.7)
        each.set_title(score.title)
        set_ticks(each.xaxis, score_format(score))
    names = [marked_name(standings, model) for model in models]
    name_rows(axes, names + [f"all {len(variants)} CODE variants"] * bool(variants))


def breakdown(scored: Scored, key: str, names: list[str], group: np.ndarray) -> pd.DataFrame:
    """Every model's mean scores in each group of judgments, a row for each group and model."""
    groups, group = np.unique(group, return_inverse=True)
    values, shape = scored.values.distinct, (len(groups), len(scored.values.distinct))
    members = sparse.csr_array((np.ones(len(group)), (group, scored.values.rows)), shape)
    parts = list(blocks(len(scored.models), len(values)))
    counts = np.hstack([members @ np.isfinite(values[:, each, 0]) for each in parts])
    columns = {}
    for place, score in enumerate(scored.task.score_names):
        totals = np.hstack([members @ np.nan_to_num(values[:, each, place]) for each in parts])
        columns[score] = (totals / np.maximum(counts, 1)).ravel().round(6)
    index = pd.MultiIndex.from_product(
        [[names[each] for each in groups], scored.models], names=[key, "model"]
    )
    table = pd.DataFrame({**columns, "judgments": counts.ravel().astype(np.int64)}, index)
    return table[table.judgments > 0].reset_index()


def breakdown_files(
    standings: Standings, dataset: Dataset, slug: str
) -> dict[str, Callable[[], pd.DataFrame]]:
    scored = standings.scored
    stimuli = [each.name for each in scored.patterns]

    def by_pattern() -> pd.DataFrame:
        factors = pd.DataFrame([each.factors for each in scored.patterns], stimuli)
        return breakdown(scored, "stimulus", stimuli, scored.pattern).join(factors, on="stimulus")

    return {
        f"{slug}_by_pattern": by_pattern,
        f"{slug}_by_person": lambda: breakdown(
            scored, "participant", dataset.people, scored.person
        ),
    } | ({f"{slug}_comparisons": lambda: standings.comparisons} if can_compare(standings) else {})
