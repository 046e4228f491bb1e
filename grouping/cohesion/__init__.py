"""A fitted probability distribution over groupings."""

from grouping.registry import Model

MODELS: list[Model] = []
