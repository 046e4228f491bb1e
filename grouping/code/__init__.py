"""CODE (van Oeffelen and Vos, 1982) and the variants of Compton and Logan (1993)."""

from grouping.code.variants import VARIANTS, Variant
from grouping.provenance import AT_THE_ELBOW, ELBOW, ELBOW_DATA, Provenance
from grouping.registry import Model

CONTINUOUS = "Unless a grid is set, the surface is continuous, where the 1993 paper sampled it."
OF_ORIGINAL = Provenance(
    "Van Oeffelen and Vos (1982), as Compton and Logan (1993) specify it: threshold 1 is the"
    " single guess, and every threshold gives a candidate.",
    CONTINUOUS,
)
OF_VARIANTS = Provenance(
    "Compton and Logan (1993): the surfaces, and the groupings at every threshold.",
    f"{ELBOW}. {CONTINUOUS}",
    ELBOW_DATA,
)
OF_MARR = Provenance(
    "Only the idea, after Marr (1982), which Compton and Logan (1993) suggest and leave untested.",
    f"The sweep of widths, the mesh that samples the surface, and the candidates kept. {ELBOW}.",
    ELBOW_DATA,
    qualifier="dotlab's version",
)


def _model(name: str, summary: str, provenance: Provenance = OF_VARIANTS) -> Model:
    runner = "grouping.code.predict:predict"
    guess = "the grouping at threshold 1" if provenance is OF_ORIGINAL else AT_THE_ELBOW
    return Model(
        name, summary, runner, options=("grid",), provenance=provenance, single_guess=guess
    )


def _summary(variant: Variant) -> str:
    combined = "summed" if variant.intersection == "add" else "the highest of them"
    distance = "each dot's" if variant.neighbour == "unique" else "the mean"
    return (
        f"CODE with {variant.distribution} spreads and {variant.peaks} peaks, {combined}; "
        f"width {variant.coefficient} × {distance} nearest-neighbour distance"
    )


MODELS: list[Model] = [
    _model("code", "The original CODE", OF_ORIGINAL),
    *(_model(name, _summary(variant)) for name, variant in VARIANTS.items()),
    _model("distance", "Single linkage: dots within some distance of each other share a group"),
    Model(
        "marr",
        "dotlab's version of Marr's idea: where a difference of Gaussians is positive",
        "grouping.code.marr:predict",
        max_dots=1_100,
        provenance=OF_MARR,
        single_guess=AT_THE_ELBOW,
    ),
]
