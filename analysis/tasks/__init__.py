"""The tasks that participants can be set: ours, and other packages'."""

from functools import cache
from importlib.metadata import entry_points

from analysis.tasks.base import Score, Task
from analysis.tasks.count import Count
from analysis.tasks.lasso import Lasso
from analysis.tasks.roles import Roles

__all__ = ["COUNT", "LASSO", "ROLES", "Score", "Task", "task_named", "task_scoring", "tasks"]

ENTRY_POINT_GROUP = "dotlab.tasks"
LASSO, COUNT, ROLES = Lasso(), Count(), Roles()


@cache
def tasks() -> tuple[Task, ...]:
    """The default first."""
    found = (
        LASSO,
        COUNT,
        ROLES,
        *(each.load()() for each in entry_points(group=ENTRY_POINT_GROUP)),
    )
    for part in ("name", "field", "table", "column", "tally"):
        if len({getattr(task, part) for task in found}) < len(found):
            raise ValueError(f"two installed tasks have the same `{part}`: uninstall one")
    return found


@cache
def task_named(name: str) -> Task:
    for task in tasks():
        if task.name == name:
            return task
    raise ValueError(f"there is no task {name!r}: install the package that provides it")


def task_scoring(score: str) -> Task:
    """The task that has a score of this name."""
    for task in tasks():
        if score in task.score_names:
            return task
    known = ", ".join(name for task in tasks() for name in task.score_names)
    raise ValueError(f"unknown score {score!r}: use one of {known}")
