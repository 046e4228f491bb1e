"""Which of CODE's five assumptions matter: the factorial ANOVA and its marginal means."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.pairs import Floats
from analysis.pictures.canvas import PALETTE
from analysis.report.drawing import ACCENT, Chart, set_ticks
from analysis.report.evidence import Evidence, require
from analysis.report.formats import hundredths, p_phrase, p_value, percent, tenths, whole
from analysis.report.result import Column, Findings, ReportTable, TooLittleDataError
from analysis.statistics.anova import factorial_anova
from analysis.wording import counted, listed
from grouping.code.variants import FACTORS

ALPHA = 0.05
MIN_PATTERNS = 5
# The two-way interactions in the paper's Tables 6 to 10, as (across, lines).
INTERACTIONS = [
    ("neighbour", "peaks"),
    ("distribution", "intersection"),
    ("coefficient", "distribution"),
    ("coefficient", "intersection"),
    ("coefficient", "neighbour"),
]
METHOD = (
    "Tables 6 to 12 of the paper. A five-way repeated-measures ANOVA on matches, with patterns as"
    " subjects and the people taken as fixed. If patterns were judged unequally often, each one's"
    " matches are scaled to the mean number of judgments. p has the Greenhouse-Geisser"
    " correction (ε), and Holm p is also corrected for all effects. The paper took a pattern's"
    " 48 scores as independent; that form is given for comparison only. Peaks cannot matter when"
    " all dots have the same"
    " neighbour distance, so every effect of peaks has a twin with neighbour."
)
COLUMNS = [
    Column("effect", "Effect"),
    Column("df", "df", whole),
    Column("error_df", "Error df", whole),
    Column("ms", "MS", tenths),
    Column("f", "F", hundredths),
    Column("epsilon", "ε", hundredths),
    Column("p", "p", p_value),
    Column("p_holm", "Holm p", p_value),
    Column("partial_eta_squared", "Partial η²", hundredths),
    Column("pooled_f", "1993 F", hundredths),
    Column("pooled_p", "1993 p", p_value),
]


def variant_anova(matches: Floats) -> pd.DataFrame:
    """The factorial ANOVA of (patterns, 48) matches."""
    return factorial_anova(matches.reshape(-1, *map(len, FACTORS.values())), list(FACTORS))


def margin(shares: Floats, factors: tuple[str, ...]) -> Floats:
    """The means of 48 values at each level of some factors, with an axis for each as given."""
    cube = shares.reshape([len(levels) for levels in FACTORS.values()])
    kept = np.moveaxis(cube, [list(FACTORS).index(f) for f in factors], range(len(factors)))
    return np.asarray(kept.mean(axis=tuple(range(len(factors), len(FACTORS)))))


def margins(shares: Floats) -> pd.DataFrame:
    """The marginal means of every effect of up to three factors."""
    rows = [
        (" × ".join(factors), ", ".join(FACTORS[f][i] for f, i in zip(factors, at, strict=True)), x)
        for order in (1, 2, 3)
        for factors in combinations(FACTORS, order)
        for at, x in np.ndenumerate(margin(shares, factors))
    ]
    return pd.DataFrame(rows, columns=["effect", "levels", "exact_match"])


def analyse(evidence: Evidence) -> Findings:
    found = evidence.variants
    require(len(found.patterns), MIN_PATTERNS, "pattern")
    anova, shares = variant_anova(found.evened), found.shares.mean(axis=0)
    if anova.f.isna().all():
        raise TooLittleDataError("Differences between variants do not vary, so there is no test.")
    main, rest = anova[: len(FACTORS)], anova[len(FACTORS) :]
    strong = rest[rest.p_holm < ALPHA].sort_values("ss", ascending=False, kind="stable")
    interactions = (
        f"After correction, {counted(len(strong), 'interaction')} of {len(rest)} reached"
        f" significance. The largest: {listed(strong.effect.tolist()[:3])}."
        if len(strong)
        else "No interaction is significant after correction."
    )
    note = f"The 1993 form has {anova.pooled_error_df[0]:,} error degrees of freedom."
    means = margins(shares)
    mean_columns = [
        Column("effect", "Effect"),
        Column("levels", "Levels"),
        Column("exact_match", "Matched", percent),
    ]
    shown = means[means.effect.isin([*FACTORS, *_paper_effects()])]
    caption = (
        "The mean share matched at each factor's levels, and in the paper's five interactions."
    )
    return Findings(
        [_main_effects(main, shares), interactions, found.caveat],
        METHOD,
        [Chart("factors", caption, partial(_draw, shares), 4.2)],
        [
            ReportTable("anova_main_effects", "Main effects", main, COLUMNS, note),
            ReportTable("anova", "All effects", anova, COLUMNS, note, folded=True),
            ReportTable("margins", "Marginal means", shown, mean_columns, folded=True),
        ],
        {"margins_all": lambda: means},
    )


def _paper_effects() -> list[str]:
    three_way = [("intersection", other, "coefficient") for other in ("neighbour", "distribution")]
    return [" × ".join(f for f in FACTORS if f in each) for each in [*INTERACTIONS, *three_way]]


def _main_effects(main: pd.DataFrame, shares: Floats) -> str:
    parts = []
    for row in main[main.p_holm < ALPHA].to_dict("records"):
        levels, means = FACTORS[row["effect"]], margin(shares, (row["effect"],))
        best, worst = int(means.argmax()), int(means.argmin())
        df = ", ".join(f"{round(row[key] * row['epsilon'], 1):g}" for key in ("df", "error_df"))
        parts.append(
            f"{row['effect'].capitalize()}: {percent(means[best])} for {levels[best]} against"
            f" {percent(means[worst])} for {levels[worst]}, F({df}) = {hundredths(row['f'])},"
            f" corrected {p_phrase(row['p_holm'])}."
        )
    rest = main[~(main.p_holm < ALPHA)]
    if weak := rest.effect[rest.p < ALPHA].tolist():
        parts.append(f"Significant only before Holm's correction: {listed(weak)}.")
    if absent := rest.effect[~(rest.p < ALPHA)].tolist():
        parts.append(f"There is no significant main effect of {listed(absent, last='or')}.")
    return " ".join(parts)


def _draw(shares: Floats, figure: Figure) -> None:
    above, below = figure.subplots(2, len(FACTORS), sharey=True)
    for axes, factor in zip(above, FACTORS, strict=True):
        axes.plot(margin(shares, (factor,)), "o-", color=ACCENT)
    for axes, (across, lines) in zip(below, INTERACTIONS, strict=True):
        for means, level, colour, style in zip(
            margin(shares, (lines, across)), FACTORS[lines], PALETTE, ("o-", "D--"), strict=False
        ):
            axes.plot(means, style, color=colour, label=level, ms=4)
        axes.legend(loc="lower left", fontsize=8, borderaxespad=0.2)
    factors = [*FACTORS, *(across for across, _ in INTERACTIONS)]
    for axes, factor in zip([*above, *below], factors, strict=True):
        axes.set_xticks(range(len(FACTORS[factor])), FACTORS[factor])
        axes.set(xlabel=factor.capitalize(), xlim=(-0.4, len(FACTORS[factor]) - 0.6))
        axes.grid(axis="y")
    above[0].set_ylim(bottom=0)
    set_ticks(above[0].yaxis, percent)
    for axes in (above[0], below[0]):
        axes.set_ylabel("Matched")
