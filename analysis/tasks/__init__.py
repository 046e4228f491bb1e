"""The tasks that participants can be set: ours, and other packages'."""

from functools import cache
from importlib.metadata import entry_points

from analysis.tasks.base import Rules, Score, Task
from analysis.tasks.count import Count
from analysis.tasks.lasso import Lasso
from analysis.tasks.nested import Nested
from analysis.tasks.none import NoTask
from analysis.tasks.roles import Roles

__all__ = [
    "COUNT",
    "LASSO",
    "NESTED",
    "NO_TASK",
    "ROLES",
    "Rules",
    "Score",
    "Task",
    "settable_tasks",
    "task_named",
    "task_scoring",
    "tasks",
]

ENTRY_POINT_GROUP = "dotlab.tasks"
LASSO, COUNT, ROLES, NESTED, NO_TASK = Lasso(), Count(), Roles(), Nested(), NoTask()


@cache
def tasks() -> tuple[Task, ...]:
    """Those that have answers to store and to score, the default first."""
    found = (
        LASSO,
        COUNT,
        ROLES,
        NESTED,
        *(each.load()() for each in entry_points(group=ENTRY_POINT_GROUP)),
    )
    for part in ("name", "field", "table", "column", "tally"):
        if len({getattr(task, part) for task in found}) < len(found):
            raise ValueError(f"two installed tasks have the same `{part}`: uninstall one")
    return found


def settable_tasks() -> tuple[Task, ...]:
    return *tasks(), NO_TASK


@cache
def task_named(name: str) -> Task:
    for task in settable_tasks():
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
