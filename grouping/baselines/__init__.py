"""General-purpose clusterers, for comparison."""

from grouping.registry import Model

MODELS: list[Model] = []
