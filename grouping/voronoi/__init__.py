"""The Voronoi relaxation grouper (Tuceryan and Ahuja, 1987), and dotlab's extension of it."""

from grouping.provenance import PEOPLE_DATA, Provenance
from grouping.registry import Model

PUBLISHED, EXTENDED = "voronoi-1987", "voronoi"
RUNNER = "grouping.voronoi.predict:predict"
MAX_DOTS = 200_000

MODELS: list[Model] = [
    Model(
        PUBLISHED,
        "Tuceryan and Ahuja's (1987) stages alone, as dotlab reconstructs them from the report",
        RUNNER,
        single_guess="the lowest level of its hierarchy",
        max_dots=MAX_DOTS,
        provenance=Provenance(
            published="Tuceryan and Ahuja (1987): the cell measures, relaxation labelling,"
            " corrections and hierarchy of tokens. Never compared with the authors' own output.",
            added="What the report leaves open, such as a group's members and its dots' roles."
            " A ratio test for merging in place of its test, and a power mean as proximity's"
            " average. It ranks no groupings, so the lowest level is taken as the single guess,"
            " and the hierarchy's cuts as candidates.",
            chosen_on="Generated patterns, and classic cluster sets (Gagolewski, 2022).",
        ),
    ),
    Model(
        EXTENDED,
        "dotlab's extension of voronoi-1987: our own seams stage gives its guess and most"
        " candidates",
        RUNNER,
        single_guess="a cut at the gaps and edges that dotlab's seams stage sees",
        version="2",
        max_dots=MAX_DOTS,
        provenance=Provenance(
            published="Only the stages of voronoi-1987, on which it builds. Its scores are not"
            " those of Tuceryan and Ahuja's model.",
            added="The seams stage, which gives the single guess and most of the candidates.",
            chosen_on=f"Constants were fitted to generated patterns and chosen on {PEOPLE_DATA}."
            " Scores on classic cluster sets (Gagolewski, 2022) were watched meanwhile.",
            qualifier="dotlab's extension",
        ),
    ),
]
