"""A fitted probability distribution over groupings."""

import hashlib
from pathlib import Path

from grouping.cohesion.cues import CUES
from grouping.provenance import PEOPLE_DATA, Provenance
from grouping.registry import Model

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
MAX_DOTS = 300

MODELS: list[Model] = [
    Model(
        "cohesion",
        "dotlab's own model: the likeliest groupings under Gestalt cues, fitted to people",
        "grouping.cohesion.predict:predict",
        version=f"1-{hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:8]}",
        max_dots=MAX_DOTS,
        options=("weights",),
        fitter="grouping.cohesion.fitter:CohesionFitter",
        shipped="grouping.cohesion.weights:shipped",
        single_guess="the candidate with the highest expected ARI to people's groupings",
        meanings=CUES,
        provenance=Provenance(
            added="All of it.",
            chosen_on=f"Its features and priors were chosen on {PEOPLE_DATA}, and the weights that"
            " come with it were fitted to them.",
        ),
    )
]
