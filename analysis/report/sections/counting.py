"""The task "how many groups?", against the number in each model's single guess."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.credit import SINGLE_GUESSES, shown_name
from analysis.pictures.canvas import MUTED
from analysis.report import ranking
from analysis.report.drawing import ACCENT, Chart, label, panels, set_ticks
from analysis.report.evidence import Entry, Evidence
from analysis.report.formats import hundredths, whole, with_interval
from analysis.report.result import Column, Findings, ReportTable
from analysis.report.sections.tasks import agreement_text, first_answers, with_ranking
from analysis.standings import Standings
from analysis.statistics.association import krippendorff_alpha
from analysis.tasks import COUNT
from grouping import Prediction

METHOD = (
    "A model's count is the number of groups in its single guess; strays are not counted. The"
    " panel's is the commonest answer of the other people, averaged over tied answers. A lower"
    " error is better. α uses each person's first answer to a pattern. " + SINGLE_GUESSES
)


def analyse(evidence: Evidence) -> Findings:
    standings = evidence.tasks[COUNT]
    scored = standings.scored
    counts = np.concatenate([each.values for each in scored.answers]).astype(np.float64)
    table = pd.Series(counts).groupby(scored.pattern).agg(["size", "mean", "median", "std"])
    table = table.rename(columns={"size": "judgments", "std": "sd"})
    table.insert(0, "stimulus", [each.name for each in scored.patterns])
    columns = [Column("stimulus", "Pattern"), Column("judgments", "Judgments", whole)]
    columns += [Column(key, key.capitalize(), hundredths) for key in ("mean", "median")]
    columns.append(Column("sd", "SD", hundredths))
    mean = with_interval(standings.bootstrap.estimate(counts), hundredths)
    text = [f"The mean count is {mean}. {agreement_text(_alpha(standings), 'interval')}"]
    figures = []
    if standings.leader is not None:
        name = standings.names[standings.leader]
        found = [evidence.predictions.get(each.name, {}).get(name) for each in scored.patterns]
        table["predicted"] = [p.best.max() if isinstance(p, Prediction) else np.nan for p in found]
        name = shown_name(name)
        columns.append(Column("predicted", name, whole))
        text.append(_leader(standings, standings.leader))
        caption = "Each point is a pattern. On the dashed line, people and the model agree."
        figures.append(Chart("counts", caption, partial(_draw, table, name), 3))
    tables = [ReportTable("counts", "Counts by pattern", table, columns, folded=True)]
    return with_ranking(
        Findings(text, METHOD, figures, tables), evidence, standings, "count_scores"
    )


def _leader(standings: Standings, leader: int) -> str:
    text = (
        f"{ranking.marked_name(standings, leader)} most often gives the same count as a person:"
        f" {ranking.stated(standings, leader)} of answers."
    )
    if standings.with_panel:
        text += f" The panel does so for {ranking.stated(standings, standings.panel)}."
    return text


def _alpha(standings: Standings) -> float:
    firsts = [first_answers(each) for each in standings.scored.answers]
    values = np.unique(np.concatenate(firsts))
    votes = [np.bincount(np.searchsorted(values, each), minlength=len(values)) for each in firsts]
    return krippendorff_alpha(np.array(votes, np.float64), (values[:, None] - values) ** 2.0)


def _draw(table: pd.DataFrame, model: str, figure: Figure) -> None:
    (axes,), shown = panels(figure, 1), table[["predicted", "mean"]].round(2).drop_duplicates()
    ends = [shown.min().min(), shown.max().max()]
    axes.plot(ends, ends, "--", color=MUTED, lw=0.8)
    axes.plot(shown.predicted, shown["mean"], "o", color=ACCENT, alpha=0.6, mew=0)
    axes.set(xlabel=f"Groups in the single guess of {label(model)}", ylabel="People's mean count")
    set_ticks(axes.xaxis, integer=True)
    set_ticks(axes.yaxis, integer=True)


SECTIONS = [Entry("More", "counting", "Counting groups", analyse)]
