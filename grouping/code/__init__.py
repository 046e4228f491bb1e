"""CODE (van Oeffelen and Vos, 1982) and the variants of Compton and Logan (1993)."""

from grouping.registry import Model

MODELS: list[Model] = []
