"""Signals of careless or automated work, and the explained flags that they raise.

Flags exclude nobody. Tapping and keyboard use draw no strokes, and raise none.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from analysis.scores import ari
from analysis.strokes import FEWEST_POINTS, is_mechanical, is_scribble
from analysis.tasks import Task
from webapp.participation.answers import TrialBody, unpack_answers
from webapp.storage import db
from webapp.storage.models import Trial

FEWEST_TRIALS = 4
FEWEST_SAME = 10
FEWEST_SPOILT = 2
POOR_SELF_AGREEMENT = 0.2


@dataclass(frozen=True)
class Flag:
    name: str
    explanation: str


def has_scribble(body: TrialBody) -> bool:
    return any(map(is_scribble, _strokes(body)))


def _strokes(body: TrialBody) -> list[NDArray[np.float64]]:
    return [np.array(stroke) for stroke in body.strokes if len(stroke) >= FEWEST_POINTS]


def trial_signals(body: TrialBody, answer: NDArray[np.int32], task: Task) -> Counter[str]:
    strokes = _strokes(body)
    undrawn = bool(answer.any()) and not body.strokes and body.method == "lasso"
    mechanical = bool(strokes) and all(map(is_mechanical, strokes))
    given = Counter(task.signals(answer))
    return given + Counter(
        trials=1,
        timed=int(body.duration_ms is not None),
        duration_ms=round(body.duration_ms or 0),
        hasty=int(body.duration_ms is not None and body.duration_ms < task.hasty_ms),
        scribbled=int(any(map(is_scribble, strokes))),
        scripted=int(undrawn or mechanical or bool(body.untrusted_events)),
    )


def repeat_signals(participant_id: int, task: Task) -> dict[str, float]:
    """How well a person's first two groupings of each pattern agree."""
    shown = defaultdict(list)
    trials = select(Trial.stimulus_id, Trial.answer).filter_by(participant_id=participant_id)
    trials = trials.filter_by(spoilt=None, task=task.name).order_by(Trial.position)
    for stimulus_id, answer in db.session.execute(trials):
        shown[stimulus_id].append(answer)
    pairs = [unpack_answers(answers[:2], task) for answers in shown.values() if len(answers) > 1]
    total = sum(float(ari(pair[:1], pair[1:])[0, 0]) for pair in pairs)
    return {"repeats": len(pairs), "repeat_ari": total}


def flags(signals: Mapping[str, float], tasks: Sequence[Task]) -> list[Flag]:
    count = defaultdict(float, signals)
    return [*_check_flags(count), *_habit_flags(count, tasks), *_repeat_flags(count)]


def _check_flags(count: Mapping[str, float]) -> Iterator[Flag]:
    if count["checks_failed"]:
        failed = f"{count['checks_failed']:.0f} of {count['checks']:.0f}"
        yield Flag("failed checks", f"Missed the obvious answer in {failed} attention checks.")
    if count["spoilt"] >= FEWEST_SPOILT and count["spoilt"] > count["trials"] / 5:
        explanation = f"{count['spoilt']:.0f} timed showings were interrupted or mistimed."
        yield Flag("spoilt showings", explanation)


def _habit_flags(count: Mapping[str, float], tasks: Sequence[Task]) -> Iterator[Flag]:
    trials = count["trials"]
    limits = " or ".join(sorted({str(task.hasty_ms) for task in tasks}))
    scripted = "Input looked machine-made (assistive software can too)"
    for signal, share, name, what in (
        ("hasty", 1 / 3, "haste", f"Answered within {limits} ms"),
        ("scribbled", 1 / 5, "scribbles", "Drew a stroke far longer than a loop"),
        ("scripted", 1 / 2, "scripted strokes", scripted),
        ("empty", 3 / 4, "empty answers", "Told no dots apart"),
    ):
        enough = trials >= FEWEST_TRIALS or (count["whole"] and count[signal] == trials)
        if enough and count[signal] > share * trials:
            yield Flag(name, f"{what} in {count[signal]:.0f} of {trials:.0f} trials.")
    kinds = [name for name in count if name.startswith("same ")]
    if len(kinds) == 1 and count[kinds[0]] >= FEWEST_SAME and not count["empty"]:
        yield Flag("one answer", f"Gave the same answer in all {count[kinds[0]]:.0f} trials.")


def _repeat_flags(count: Mapping[str, float]) -> Iterator[Flag]:
    if count["repeats"] >= FEWEST_TRIALS:
        mean = count["repeat_ari"] / count["repeats"]
        if mean < POOR_SELF_AGREEMENT:
            explanation = f"Repeats of a pattern were grouped differently: mean ARI {mean:.2f}."
            yield Flag("poor self-agreement", explanation)
