"""One simulated participant's visit, from entry to the closing page."""

from collections.abc import Callable
from typing import Any

import numpy as np

from analysis.observers import Observers
from analysis.pairs import Floats
from analysis.simulated_replies import simulated_reply
from analysis.tasks import NO_TASK, task_named
from grouping.stimulus import Stimulus

# Takes a method, a path, a token and a body. Returns the reply, or raises ValueError if refused.
Send = Callable[[str, str, str | None, dict[str, Any] | None], dict[str, Any]]


def play(
    send: Send, slug: str, observers: Observers, seed: int, number: int, dropout: float = 0
) -> bool:
    """Return whether they completed. The same seed and number resume the same participant."""
    rng = np.random.default_rng([seed, number])
    body = {"participant_id": f"simulated-{seed}-{number}", "consent": True, "simulated": True}
    entry = send("POST", f"/api/studies/{slug}/participants", None, body)
    token, coarseness = entry["token"], rng.normal(size=1)
    blocks = {block["name"]: block for block in entry["blocks"]}
    last = (
        int(rng.integers(entry["trial_count"])) if rng.random() < dropout else entry["trial_count"]
    )
    index = entry["next_trial"]
    while index < last:
        page = send("GET", f"/api/participant/trials?start={index}", token, None)
        for trial in page["trials"][: last - index]:
            answer = _answer(blocks[trial["block"]], trial, observers, coarseness, rng)
            send("PUT", f"/api/participant/trials/{index}", token, answer)
            index += 1
    if index < entry["trial_count"]:
        return False
    send("POST", "/api/participant/finish", token, {})
    return True


def _answer(
    block: dict[str, Any],
    trial: dict[str, Any],
    observers: Observers,
    coarseness: Floats,
    rng: np.random.Generator,
) -> dict[str, Any]:
    shown, task = (
        block | {name: value for name, value in trial.items() if value is not None},
        task_named(block["task"]),
    )
    if trial["is_check"]:
        shown |= {"min_groups": 0, "trial_questions": []}
    replies = {
        q["name"]: simulated_reply(q, shown, coarseness[0], rng) for q in shown["trial_questions"]
    }
    if task is NO_TASK:
        return {"replies": replies, "duration_ms": sum(each["ms"] for each in replies.values())}
    stimulus = Stimulus("", np.array(trial["dots"], float), attributes=trial["attributes"])
    (values,) = task.simulate(observers, stimulus, coarseness, rng)
    return task.simulated_trial(values, shown, rng) | {"replies": replies}
