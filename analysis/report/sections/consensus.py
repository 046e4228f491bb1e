"""Each pattern's consensus grouping, and how often each pair of dots was grouped."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis.consensus import consensus, pair_shares
from analysis.dataset import Pattern
from analysis.pairs import Indices
from analysis.pictures.canvas import INK, MUTED, PALETTE
from analysis.report.evidence import Evidence
from analysis.report.formats import hundredths, percent, thousandths, whole
from analysis.report.gallery import Sketch, gallery
from analysis.report.result import Column, Findings, ReportTable
from grouping.hierarchy import normalised
from grouping.labels import Labels

NEIGHBOURS = 4
# Larger patterns list only each dot's nearest neighbours in co_grouping.csv.
MAX_DOTS_FOR_ALL_PAIRS = 200
STRENGTHS = 5
CAPTION = (
    "Colours show the consensus groups, and strays are black. A line joins near dots, and is"
    " stronger the more often people put the two in one group; grey lines cross the consensus."
)
METHOD = (
    "The consensus is the grouping with the highest mean ARI to all judgments of a pattern, among"
    " the judgments themselves and the cuts of a tree built on how often each pair of dots was"
    " grouped. dotlab analyze writes it to tables/consensus.csv, and the pairs' shares to"
    " tables/co_grouping.csv."
)
COLUMNS = [
    Column("stimulus", "Pattern"),
    Column("dots", "Dots", whole),
    Column("judgments", "Judgments", whole),
    Column("distinct", "Distinct", whole),
    Column("commonest_share", "Commonest", percent),
    Column("goodness", "Goodness", hundredths),
    Column("between_ari", "ARI between", thousandths),
    Column("within_ari", "ARI within", thousandths),
]


def analyse(evidence: Evidence) -> Findings:
    patterns, table = evidence.lasso.scored.patterns, evidence.patterns
    agreed = cache(lambda pattern: consensus(pattern.groupings.values))
    groups, strays = evidence.style.mean(axis=0)
    text = f"A judgment has {hundredths(groups)} groups on average, and leaves {percent(strays)} of"
    text += " the dots as strays."
    if len(shared := table[table.people > 1]):
        text += (
            " Where several people judged a pattern, its commonest grouping makes up"
            f" {percent(shared.commonest_share.mean())} of its judgments on average."
        )
    return Findings(
        [text],
        METHOD,
        [gallery("consensus", CAPTION, patterns, lambda each: _sketch(each, agreed(each)))],
        [ReportTable("patterns", "Pattern by pattern", table, COLUMNS, folded=True)],
        {
            "consensus": lambda: per_pattern(
                patterns, [{"dot": np.arange(len(p.points)), "group": agreed(p)} for p in patterns]
            ),
            "co_grouping": lambda: per_pattern(patterns, [_pairs(each) for each in patterns]),
        },
    )


def per_pattern(patterns: list[Pattern], parts: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    """One long table from each pattern's columns."""
    lengths = [len(next(iter(part.values()))) for part in parts]
    names = pd.Categorical.from_codes(
        np.repeat(np.arange(len(parts)), lengths), pd.Index([each.name for each in patterns])
    )
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return pd.DataFrame({"stimulus": names, **columns})


def _near_pairs(pattern: Pattern) -> tuple[Indices, Indices]:
    points = normalised(pattern.points)[0]
    nearest = KDTree(points).query(points, range(1, min(NEIGHBOURS + 1, len(points)) + 1))[1]
    ends = np.column_stack([np.repeat(np.arange(len(points)), nearest.shape[1]), nearest.ravel()])
    first, second = np.unique(np.sort(ends[ends[:, 0] != ends[:, 1]]), axis=0).T
    return first, second


def _pairs(pattern: Pattern) -> dict[str, np.ndarray]:
    size = len(pattern.points)
    first, second = (
        np.triu_indices(size, 1) if size <= MAX_DOTS_FOR_ALL_PAIRS else _near_pairs(pattern)
    )
    shares = pair_shares(pattern.groupings.values, first, second)
    return {"dot": first, "other_dot": second, "share": shares}


def _sketch(pattern: Pattern, labels: Labels) -> Sketch:
    colours = [PALETTE[(group - 1) % len(PALETTE)] if group else INK for group in labels.tolist()]
    first, second = _near_pairs(pattern)
    shares = pair_shares(pattern.groupings.values, first, second)
    strengths = np.rint(shares * STRENGTHS) / STRENGTHS
    links = [
        (a, b, colours[a] if labels[a] == labels[b] > 0 else MUTED, strength)
        for a, b, strength in zip(first.tolist(), second.tolist(), strengths.tolist(), strict=True)
        if strength
    ]
    return Sketch(colours, links)
