"""The Voronoi relaxation grouper (Tuceryan and Ahuja, 1987)."""

from grouping.registry import Model

MODELS: list[Model] = []
