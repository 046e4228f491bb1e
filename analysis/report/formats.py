"""Numbers as the report prints them. A missing one is a dash."""

import math
from collections.abc import Callable
from typing import Any

from analysis.statistics.bootstrap import Estimate
from analysis.tasks import Score

Format = Callable[[Any], str]
MISSING = "–"


def _format(spec: str, scale: float = 1) -> Format:
    def formatted(value: float) -> str:
        return format(value * scale, spec).replace("-", "−") if math.isfinite(value) else MISSING

    return formatted


whole = _format(",.0f")
tenths = _format("z,.1f")
hundredths = _format("z,.2f")
thousandths = _format("z.3f")
percent = _format("z.1%")
points = _format("+z.1f", 100)
change = _format("+z.3f")


def p_value(p: float) -> str:
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else thousandths(p).removeprefix("0")


def p_phrase(p: float) -> str:
    phrase = f"p {p_value(p)}" if p < 0.001 or p > 0.999 else f"p = {p_value(p)}"
    return phrase.replace(" ", "\N{NO-BREAK SPACE}")


def with_interval(estimate: Estimate, form: Format) -> str:
    low, high = estimate.interval()
    interval = f" (95% CI {form(low)} to {form(high)})" if low < high else ""
    return form(estimate.mean) + interval


def span(values: Any, form: Format = whole) -> str:
    low, high = form(min(values)), form(max(values))
    return low if low == high else f"{low} to {high}"


def score_format(score: Score) -> Format:
    return percent if score.is_share else thousandths


def difference_format(score: Score) -> Format:
    return points if score.is_share else change
