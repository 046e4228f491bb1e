"""One simulated participant's visit, from entry to the closing page."""

from collections.abc import Callable
from typing import Any

import numpy as np

from analysis.observers import Observers
from analysis.tasks import task_named
from grouping.stimulus import as_stimulus

# Takes a method, a path, a token and a body. Returns the reply, or raises ValueError if refused.
Send = Callable[[str, str, str | None, dict[str, Any] | None], dict[str, Any]]


def play(
    send: Send, slug: str, observers: Observers, seed: int, number: int, dropout: float = 0
) -> bool:
    """Return whether they completed. The same seed and number resume the same participant."""
    rng = np.random.default_rng([seed, number])
    body = {"participant_id": f"simulated-{seed}-{number}", "consent": True, "simulated": True}
    entry = send("POST", f"/api/studies/{slug}/participants", None, body)
    token, task, coarseness = entry["token"], task_named(entry["task"]), rng.normal(size=1)
    last = (
        int(rng.integers(entry["trial_count"])) if rng.random() < dropout else entry["trial_count"]
    )
    index = entry["next_trial"]
    while index < last:
        page = send("GET", f"/api/participant/trials?start={index}", token, None)
        for trial in page["trials"][: last - index]:
            (values,) = task.simulate(observers, as_stimulus(trial["dots"]), coarseness, rng)
            answer = task.simulated_trial(values, entry | trial, rng)
            send("PUT", f"/api/participant/trials/{index}", token, answer)
            index += 1
    if index < entry["trial_count"]:
        return False
    send("POST", "/api/participant/finish", token, {})
    return True
