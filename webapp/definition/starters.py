"""Designs to start a new study from."""

from dataclasses import dataclass
from typing import Any

from webapp.definition.study import Definition, parse_definition

DEMO_SLUG = "demo"


@dataclass(frozen=True)
class Starter:
    label: str
    summary: str
    settings: dict[str, Any]

    def definition(self, title: str) -> Definition:
        return parse_definition({"title": title, **self.settings})


def _random(**settings: Any) -> list[dict[str, Any]]:
    return [{"name": "random", "generator": "random", **settings}]


STARTERS = {
    "lasso": Starter(
        "Lasso the groups",
        "24 random patterns and two attention checks: about five minutes.",
        {"stimuli": _random(dots=[10, 15, 20], count=8), "attention": {"checks": 2}},
    ),
    "1993": Starter(
        "The 1993 experiment",
        "Compton and Logan's design: 64 patterns of 6 to 20 dots, with CODE on their grid.",
        {
            "description": "The design of Compton and Logan (1993), on fresh random patterns.",
            "stimuli": _random(dots=list(range(6, 21, 2)), count=8, integer=True, seed=1993),
            "order": "blocked",
            "grid": (80, 80),
        },
    ),
    "count": Starter(
        "How many groups?",
        "60 clustered patterns, each flashed for 200 ms.",
        {"task": "count", "stimuli": _random(dots=[12, 18, 24], count=20, clustering=0.6)},
    ),
    "annotation": Starter(
        "Annotation project",
        "A pool of 200 patterns, each given to three annotators who can leave and return.",
        {
            "stimuli": _random(dots=[60, 120], count=100, min_distance=1.5, clustering=0.7),
            "annotation": {"annotators_per_pattern": 3},
        },
    ),
}
