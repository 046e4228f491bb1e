"""Designs to start a new study from. Each is a plain study file beside this one."""

from functools import cache
from pathlib import Path

from webapp.definition.checks import parse_definition
from webapp.definition.files import read_definition
from webapp.definition.study import Definition

DEMO_SLUG = "demo"
STARTERS = (
    "lasso", "1993", "count", "annotation", "reliability", "ambiguity", "brief", "numerosity",
    "similarity", "lattice", "hierarchy",
)  # fmt: skip


def starter_file(name: str) -> Path:
    if name not in STARTERS:
        raise ValueError(f"choose one of: {', '.join(STARTERS)}")
    return Path(__file__).with_name(f"{name}.yaml")


@cache
def starter(name: str) -> Definition:
    return read_definition(starter_file(name))


def started_from(name: str, title: str) -> Definition:
    return parse_definition(starter(name).to_dict() | {"title": title})
