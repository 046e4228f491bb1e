"""Keeps dotlab's own work apart from the published models', wherever results are shown."""

import grouping
from analysis.panel import PANEL

SINGLE_GUESSES = (
    "Only code and hdbscan come with a single guess. dotlab's own rules choose the other models',"
    " such as its elbow for the CODE variants, so single-guess scores and counts test those rules"
    " too."
)


def shown_name(name: str) -> str:
    """A model's name, with what keeps it from passing for a published model's."""
    qualifier = grouping.model(name).provenance.qualifier if name in grouping.names() else ""
    return f"{name} ({qualifier})" if qualifier else name


def single_guess_of(name: str) -> str:
    if name == PANEL:
        return "the candidate with the highest mean ARI to the other people's groupings"
    known = name in grouping.names() and grouping.model(name).single_guess
    return known or "the first grouping that it gives"
