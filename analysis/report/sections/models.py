"""The leaderboard, with the panel as its benchmark."""

import numpy as np
import pandas as pd

from analysis.credit import SINGLE_GUESSES, shown_name, single_guess_of
from analysis.pairs import Floats
from analysis.panel import PANEL
from analysis.report import ranking
from analysis.report.evidence import Evidence
from analysis.report.formats import hundredths, percent, tenths
from analysis.report.result import Column, Findings, ReportTable
from analysis.standings import Standings
from analysis.wording import counted
from grouping import Prediction
from grouping.cohesion.weights import shipped_fingerprints
from grouping.fitting import fingerprint

METHOD = (
    "Exact match is the share of judgments that are among a model's candidates, of which a"
    " pattern of n dots allows at most n. Best ARI is the adjusted Rand index with the closest"
    " candidate, and single-guess ARI is that with the model's one guess: 1 for the same grouping,"
    " about 0 by chance. The first two favour models with more candidates. The panel predicts each"
    " person from everyone else. It improves with more people, so it is a low estimate of the"
    " ceiling, and a model can pass it. The weights of cohesion are fitted to people's judgments;"
    " on the patterns that they were fitted to, it is cross-validated by pattern. " + SINGLE_GUESSES
)


def analyse(evidence: Evidence) -> Findings:
    standings = evidence.lasso
    candidates = {Column("candidates", "Candidates", tenths): _mean_candidates(evidence)}
    return Findings(
        [_leaders(standings), _panel(evidence), _familiar(evidence), *ranking.caveats(standings)],
        METHOD,
        [ranking.ranking_chart(standings, "scores")],
        [*ranking.ranking_tables(standings, "scores", candidates), _guesses(evidence)],
        ranking.breakdown_files(standings, evidence.dataset, "scores"),
    )


def _guesses(evidence: Evidence) -> ReportTable:
    standings = evidence.lasso
    scored = standings.scored
    rows = [("people", *evidence.style.mean(axis=0), "")]
    for model in standings.featured:
        name, places = scored.models[model], np.flatnonzero(scored.covered[:, model])
        guesses = (evidence.prediction(scored.patterns[place], name).best for place in places)
        sizes = [(each.max(), (each == 0).mean()) for each in guesses]
        rows.append(
            (name, *np.average(sizes, axis=0, weights=scored.sizes[places]), single_guess_of(name))
        )
    frame = pd.DataFrame(rows, columns=["model", "groups", "strays", "single_guess"])
    columns = [
        Column("model", "Model", shown_name),
        Column("groups", "Groups", hundredths),
        Column("strays", "Strays", percent),
        Column("single_guess", "Its single guess is"),
    ]
    note = f"Means over judgments. The panel's single guess is {single_guess_of(PANEL)}."
    return ReportTable(
        "single_guesses", "Single guesses, beside people's groupings", frame, columns, note
    )


def _leaders(standings: Standings) -> str:
    leader, guesser = ranking.leader_of(standings), standings.ranked("single_ari")[0]
    matches = standings.scored.board.means[:, standings.scored.place("exact_match")]
    name = ranking.marked_name(standings, leader)
    tied = sum(matches[model] == matches[leader] for model in standings.ranked()[1:])
    if not matches[leader]:
        first = f"The leading model, {name}, matches no judgment exactly."
    else:
        also = f", as {'does' if tied == 1 else 'do'} {counted(tied, 'other')}" if tied else ""
        first = (
            f"{name} matches the most judgments exactly: {ranking.stated(standings, leader)}{also}."
        )
    return (
        f"{first} The single guesses of {ranking.marked_name(standings, guesser)} come closest to"
        f" people's, with a mean ARI of {ranking.stated(standings, guesser, 'single_ari')}."
    )


def _panel(evidence: Evidence) -> str:
    standings, patterns = evidence.lasso, evidence.patterns
    if not standings.with_panel:
        return "There is no panel to compare with, because no pattern has two people's judgments."
    single = ranking.stated(standings, standings.panel, "single_ari")
    text = (
        f"The panel of other people matches {ranking.stated(standings, standings.panel)} of"
        f" judgments, and its single guess reaches {single}."
    )
    if (patterns.people <= patterns.dots).mean() > 0.5:
        text += (
            " Most patterns have no more judges than dots, which leaves the panel few candidates:"
            " it understates the ceiling here."
        )
    return text


def _familiar(evidence: Evidence) -> str:
    """Cross-validation covers cohesion's weights, but no choice that was made by eye."""
    patterns, known = evidence.lasso.scored.patterns, shipped_fingerprints()
    count = sum(fingerprint(each.points) in known for each in patterns)
    return (
        f"These data are not an independent test of dotlab's own work. {count:,} of their"
        f" {counted(len(patterns), 'pattern')} come from Marupudi and colleagues (2020), on whose"
        " judgments cohesion's features, the seams of voronoi and the elbow rule were chosen. That"
        " flatters cohesion, voronoi and most single guesses."
    ) * bool(count)


def _mean_candidates(evidence: Evidence) -> Floats:
    """For each model, over the patterns that it ran on. The panel's number varies by person."""
    scored = evidence.lasso.scored
    counts = np.zeros(len(scored.models))
    for pattern in scored.patterns:
        found = [evidence.predictions.get(pattern.name, {}).get(name) for name in scored.models]
        counts += [each.candidate_count if isinstance(each, Prediction) else 0 for each in found]
    means: Floats = np.where(counts > 0, counts, np.nan) / scored.covered.sum(axis=0)
    return means
