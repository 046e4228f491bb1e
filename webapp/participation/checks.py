"""Whether an answer to an attention check is the obvious one."""

from grouping import ROLES
from webapp.participation.answers import unpack_answers
from webapp.storage.models import Task


def passes_check(answer: bytes, task: Task, expected: list[int]) -> bool:
    """Check patterns are small rings: each dot is on a border or a curve, and none is alone."""
    given = unpack_answers([answer], task)[0].tolist()
    if task == "count":
        return bool(given == max(expected))
    if task == "roles":
        return {ROLES[role] for role in given} <= {"border", "curve"}
    return bool(given == expected)
