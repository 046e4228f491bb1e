"""The parts of the grouper that can be switched off, to see what each contributes."""

from collections.abc import Collection

MODULES = (
    "interior", "border", "curve", "interior-correction", "border-correction", "curve-correction",
    "merging", "gaps", "bars", "corners", "cracks", "smoothing",
    "splitting", "proximity", "orientation", "size", "token-curves", "terminators", "cycle",
    "seams",
)  # fmt: skip


def check_modules(without: Collection[str]) -> None:
    if unknown := set(without) - set(MODULES):
        raise ValueError(f"unknown module {min(unknown)!r}: list any of {', '.join(MODULES)}")
