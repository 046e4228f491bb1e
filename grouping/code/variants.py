"""The five factors of Compton and Logan (1993), and the 48 variants that they make."""

from dataclasses import dataclass
from itertools import product

FACTORS: dict[str, tuple[str, ...]] = {
    "peaks": ("standard", "rescaled"),
    "intersection": ("add", "max"),
    "distribution": ("normal", "laplace"),
    "neighbour": ("unique", "same"),
    "coefficient": ("0.25", "0.5", "1"),
}


@dataclass(frozen=True)
class Variant:
    """One level of each factor, spelled as in `FACTORS`."""

    peaks: str
    intersection: str
    distribution: str
    neighbour: str
    coefficient: str

    @property
    def name(self) -> str:
        return "-".join(["code", *(getattr(self, factor) for factor in FACTORS)])


VARIANTS: dict[str, Variant] = {
    variant.name: variant for variant in (Variant(*levels) for levels in product(*FACTORS.values()))
}
ORIGINAL = Variant("rescaled", "add", "normal", "unique", "0.5")
DISTANCE = Variant("rescaled", "max", "laplace", "same", "1")
# Every model that has a CODE surface, with the variant that gives it.
WITH_SURFACE: dict[str, Variant] = {"code": ORIGINAL, **VARIANTS, "distance": DISTANCE}
