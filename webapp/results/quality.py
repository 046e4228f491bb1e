"""Signals of careless or automated work, and the explained flags that they raise.

Flags exclude nobody. Tapping and keyboard use draw no strokes, and raise none.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from analysis.scores import ari
from analysis.strokes import FEWEST_POINTS, is_mechanical, is_scribble
from webapp.participation.answers import TrialBody, unpack_answers
from webapp.storage import db
from webapp.storage.models import Task, Trial

HASTY_MS: dict[Task, int] = {"lasso": 800, "count": 150, "roles": 800}
FEWEST_TRIALS = 4
POOR_SELF_AGREEMENT = 0.2


@dataclass(frozen=True)
class Flag:
    name: str
    explanation: str


def trial_signals(body: TrialBody, task: Task) -> Counter[str]:
    strokes = [np.array(stroke) for stroke in body.strokes if len(stroke) >= FEWEST_POINTS]
    undrawn = bool(body.groups) and not body.strokes and body.method == "lasso"
    mechanical = bool(strokes) and all(map(is_mechanical, strokes))
    return Counter(
        trials=1,
        timed=int(body.duration_ms is not None),
        duration_ms=round(body.duration_ms or 0),
        hasty=int(body.duration_ms is not None and body.duration_ms < HASTY_MS[task]),
        scribbled=int(any(map(is_scribble, strokes))),
        scripted=int(undrawn or mechanical or bool(body.untrusted_events)),
    )


def repeat_signals(participant_id: int) -> dict[str, float]:
    """How well a person's first two groupings of each pattern agree."""
    shown = defaultdict(list)
    trials = select(Trial.stimulus_id, Trial.answer).filter_by(participant_id=participant_id)
    for stimulus_id, answer in db.session.execute(trials.order_by(Trial.position)):
        shown[stimulus_id].append(answer)
    pairs = [unpack_answers(answers[:2], "lasso") for answers in shown.values() if len(answers) > 1]
    total = sum(float(ari(pair[:1], pair[1:])[0, 0]) for pair in pairs)
    return {"repeats": len(pairs), "repeat_ari": total}


def flags(signals: Mapping[str, float], task: Task) -> list[Flag]:
    count = defaultdict(float, signals)
    found = []
    if count["checks_failed"]:
        failed = f"{count['checks_failed']:.0f} of {count['checks']:.0f}"
        found.append(
            Flag("failed checks", f"Missed the obvious answer in {failed} attention checks.")
        )
    for signal, share, name, what in (
        ("hasty", 1 / 3, "haste", f"Answered within {HASTY_MS[task]} ms"),
        ("scribbled", 1 / 5, "scribbles", "Drew a stroke far longer than a loop"),
        (
            "scripted",
            1 / 2,
            "scripted strokes",
            "Input looked machine-made (assistive software can too)",
        ),
    ):
        if count["trials"] >= FEWEST_TRIALS and count[signal] > share * count["trials"]:
            found.append(
                Flag(name, f"{what} in {count[signal]:.0f} of {count['trials']:.0f} trials.")
            )
    if count["repeats"] >= FEWEST_TRIALS:
        mean = count["repeat_ari"] / count["repeats"]
        if mean < POOR_SELF_AGREEMENT:
            explanation = f"Repeats of a pattern were grouped differently: mean ARI {mean:.2f}."
            found.append(Flag("poor self-agreement", explanation))
    return found
