"""CODE (van Oeffelen and Vos, 1982) and the variants of Compton and Logan (1993)."""

from grouping.code.variants import VARIANTS, Variant
from grouping.registry import Model


def _model(name: str, summary: str) -> Model:
    return Model(name, summary, "grouping.code.predict:predict", options=("grid",))


def _summary(variant: Variant) -> str:
    combined = "summed" if variant.intersection == "add" else "the highest of them"
    distance = "each dot's" if variant.neighbour == "unique" else "the mean"
    return (
        f"CODE with {variant.distribution} spreads and {variant.peaks} peaks, {combined}; "
        f"width {variant.coefficient} × {distance} nearest-neighbour distance"
    )


MODELS: list[Model] = [
    _model("code", "The original CODE, whose single guess is threshold 1"),
    *(_model(name, _summary(variant)) for name, variant in VARIANTS.items()),
    _model("distance", "Single linkage: dots within some distance of each other share a group"),
    Model(
        "marr",
        "Marr's alternative: where a difference of Gaussians is positive, for each width",
        "grouping.code.marr:predict",
        max_dots=1_100,
    ),
]
