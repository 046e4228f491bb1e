"""A fitted probability distribution over groupings."""

import hashlib
from pathlib import Path

from grouping.registry import Model

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
MAX_DOTS = 300

MODELS: list[Model] = [
    Model(
        "cohesion",
        "The likeliest groupings under Gestalt cues whose weights are fitted to people",
        "grouping.cohesion.predict:predict",
        version=f"1-{hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:8]}",
        max_dots=MAX_DOTS,
        options=("weights",),
    )
]
