"""The Voronoi relaxation grouper (Tuceryan and Ahuja, 1987)."""

from grouping.registry import Model

MODELS: list[Model] = [
    Model(
        "voronoi",
        "Tuceryan and Ahuja's grouper: relaxation on Voronoi cells, then a hierarchy",
        "grouping.voronoi.predict:predict",
        version="2",
        max_dots=200_000,
    )
]
