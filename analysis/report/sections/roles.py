"""Dots marked as interior, border, curve or isolated, against the models that predict roles."""

import numpy as np
import pandas as pd

from analysis.credit import shown_name
from analysis.dataset import Pattern
from analysis.report import ranking
from analysis.report.evidence import Entry, Evidence
from analysis.report.formats import percent, whole
from analysis.report.gallery import Sketch, gallery
from analysis.report.result import Column, Findings, ReportTable
from analysis.report.sections.consensus import per_pattern
from analysis.report.sections.tasks import agreement_text, first_answers, with_ranking
from analysis.statistics.association import krippendorff_alpha
from analysis.tasks import ROLES as MARKING
from analysis.tasks.roles import votes as role_votes
from analysis.wording import listed
from grouping import ROLES

COLOUR_NAMES = ("blue", "orange", "green", "pink")
METHOD = (
    "A judgment's score is the share of its dots that have the predicted role. The panel predicts"
    " each dot's commonest role among the other people, averaged over ties. dotlab analyze writes"
    " every dot's votes and consensus to tables/consensus_roles.csv. α uses each person's first"
    " answer to a pattern. The two Voronoi models give the same roles, which dotlab derives from"
    " the contours and curves of the 1987 stages."
)


def analyse(evidence: Evidence) -> Findings:
    standings = evidence.tasks[MARKING]
    patterns, answers = standings.scored.patterns, standings.scored.answers
    votes = np.vstack([role_votes(first_answers(each)) for each in answers]).astype(np.float64)
    used = [role_votes(each.values).mean(axis=0) for each in answers]
    shares = np.sum(used, axis=0) / standings.scored.sizes.sum()
    text = [
        f"Calling every dot “{ROLES[shares.argmax()]}”, the commonest role, would match"
        f" {percent(shares.max())}. "
        + agreement_text(krippendorff_alpha(votes, 1 - np.eye(len(ROLES))), "nominal")
    ]
    tables = []
    if (leader := standings.leader) is not None:
        found = (
            f"{ranking.marked_name(standings, leader)} gives {ranking.stated(standings, leader)}"
        )
        found += " of dots the same role as a person does."
        if standings.with_panel:
            found += f" The panel does so for {ranking.stated(standings, standings.panel)}."
        text.insert(0, found)
        tables.append(_confusions(evidence, leader))
    key = listed([f"{role} {colour}" for role, colour in zip(ROLES, COLOUR_NAMES, strict=True)])
    own = Findings(
        text,
        METHOD,
        [gallery("roles", f"Each dot's commonest role: {key}.", patterns, _sketch)],
        tables,
        {"consensus_roles": lambda: per_pattern(patterns, [_votes(each) for each in patterns])},
    )
    return with_ranking(own, evidence, standings, "role_scores")


def _sketch(pattern: Pattern) -> Sketch:
    agreed = MARKING.answer(MARKING.consensus(pattern.answers[MARKING.name].values))
    return Sketch([MARKING.legend[role] for role in agreed])


def _votes(pattern: Pattern) -> dict[str, np.ndarray]:
    marked = pattern.answers[MARKING.name].values
    return {
        "dot": np.arange(len(pattern.points)),
        "role": np.take(ROLES, MARKING.consensus(marked)),
        **dict(zip(ROLES, role_votes(marked).T, strict=True)),
    }


def _confusions(evidence: Evidence, model: int) -> ReportTable:
    scored = evidence.tasks[MARKING].scored
    name, counts = scored.models[model], np.zeros((len(ROLES), len(ROLES)), int)
    for place in np.flatnonzero(scored.covered[:, model]):
        pattern = scored.patterns[place]
        predicted = np.asarray(evidence.prediction(pattern, name).roles)
        np.add.at(counts, predicted, role_votes(pattern.answers[MARKING.name].values))
    frame = pd.DataFrame({"predicted": ROLES, **dict(zip(ROLES, counts.T, strict=True))})
    columns = [Column("predicted", shown_name(name))]
    columns += [Column(role, f"People: {role}", whole) for role in ROLES]
    return ReportTable("role_confusions", "Marks by predicted role", frame, columns)


SECTIONS = [Entry("More", "roles", "Roles of dots", analyse)]
