from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.lab import SMALL_STUDY
from webapp.participation.plans import latin_row, latin_row_count
from webapp.simulation.demo import add_demo

ONE_TRIAL = [{"name": "random", "generator": "random", "dots": [6]}]
CONDITIONS = [{"name": name} for name in "abc"]


def try_to_enter(lab, participant_id, **fields):
    return lab.visit("participants", participant_id, consent=True, **fields)


@pytest.mark.parametrize("target", [None, 60])
def test_uneven_dropout_leaves_conditions_within_one(each_lab, target):
    lab = each_lab
    lab.study(stimuli=ONE_TRIAL, conditions=CONDITIONS, target=target)
    # In turn rather than by chance: ties between conditions are already broken at random.
    stays = {"a": cycle([1] * 9 + [0]), "b": cycle([1, 0, 1]), "c": cycle([0, 1, 0, 0, 1])}
    # With a target, ten are at work at once. Without one, each has ended before the next comes.
    for arrival in range(200):
        admitted = try_to_enter(lab, str(arrival), simulated=True).status_code == 200
        if admitted and next(stays[lab.participant(str(arrival)).condition]):
            lab.enter(str(arrival), simulated=True).complete()
        if target is None or arrival % 10 == 9:
            lab.pass_time(minutes=31)
    people = lab.roster(people="simulated")
    completed = Counter(each["condition"] for each in people if each["status"] == "completed")
    assert sum(each["status"] == "abandoned" for each in people) > 20
    assert max(completed.values()) - min(completed.values()) <= 1
    assert target in (None, completed.total())


def test_a_crowd_at_once_takes_exactly_the_places_there_are(each_lab):
    each_lab.study(conditions=CONDITIONS, target=12)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda number: try_to_enter(each_lab, str(number)), range(30)))
    assert Counter(reply.json.get("code") for reply in replies) == {None: 12, "study_full": 18}
    assert Counter(each["condition"] for each in each_lab.roster()) == dict.fromkeys("abc", 4)


def test_abandoned_excluded_and_withdrawn_places_are_given_out_again(lab):
    lab.study(target=1)
    slow = lab.enter("slow")
    lab.pass_time(minutes=29)
    slow.put(0)
    lab.pass_time(minutes=29)
    assert try_to_enter(lab, "second").json["code"] == "study_full"
    lab.pass_time(minutes=2)
    lab.enter("second").complete()
    lab.pass_time(minutes=600)
    assert try_to_enter(lab, "third").json["code"] == "study_full"
    lab.exclude("p0002")
    third = lab.enter("third")
    third.post("withdrawal", secret=third.entry["withdrawal_secret"])
    lab.enter("fourth")
    assert [each["status"] for each in lab.roster()] == [
        "abandoned",
        "completed",
        "withdrawn",
        "active",
    ]
    assert slow.complete().post("finish").json["outcome"] == "completed"


def test_previews_and_simulated_participants_take_no_real_place(lab):
    lab.study(target=1)
    key = lab.preview_key()
    for name in ("one", "two"):
        assert lab.enter(name, preview=key).entry["kind"] == "preview"
    assert lab.enter("one", simulated=True).complete().post("finish").json["code"] == "SIMULATED"
    assert lab.enter("one").entry["next_trial"] == 0
    assert try_to_enter(lab, "other", preview="forged").status_code == 403
    assert [each["pseudonym"] for each in lab.roster()] == ["p0001"]


def test_participants_and_counts_belong_to_a_version(each_lab):
    lab = each_lab
    lab.study(conditions=[{"name": "old"}], target=1)
    early = lab.enter("early")
    shown = early.trials()
    lab.revise(title="A corrected title")
    assert try_to_enter(lab, "late").json["code"] == "study_full"

    other_dots = [SMALL_STUDY["stimuli"][0] | {"seed": 2, "dots": [6], "count": 1}]
    lab.revise(conditions=[{"name": "new"}], sample=2, stimuli=other_dots)
    assert [trial["stimulus"] for trial in lab.enter("late").trials()] == ["random-6-1@v3"]
    assert lab.enter("early").trials() == shown
    assert [each["condition"] for each in lab.roster()] == ["old", "new"]


def test_each_pattern_of_a_pool_goes_to_k_annotators(each_lab):
    lab = each_lab
    pool = [{"name": "pool", "generator": "random", "dots": [6], "count": 10}]
    lab.study(stimuli=pool, annotation={"annotators_per_pattern": 2, "patterns_per_annotator": 4})
    quitter = lab.enter("quitter")
    quitter.put(0)
    lab.pass_time(minutes=3 * 24 * 60)
    assert lab.enter("quitter").entry["next_trial"] == 1
    lab.pass_time(minutes=8 * 24 * 60)
    done = Counter([quitter.trials()[0]["stimulus"]])
    for number in range(5):
        done.update(trial["stimulus"] for trial in lab.enter(str(number)).complete().trials())
    assert list(done.values()) == [2] * 10
    assert try_to_enter(lab, "one too many").json["code"] == "study_full"


@given(st.integers(1, 12))
def test_a_latin_square_balances_position_and_succession(size):
    rows = [latin_row(size, row) for row in range(latin_row_count(size))]
    each = len(rows) // size
    assert all(sorted(row) == list(range(size)) for row in rows)
    assert all(
        Counter(column) == dict.fromkeys(range(size), each) for column in zip(*rows, strict=True)
    )
    successions = Counter(pair for row in rows for pair in pairwise(row))
    assert list(successions.values()) == [each] * (size * (size - 1))


def test_latin_rows_are_used_in_turn(lab):
    lab.study(order="latin_square")
    firsts = [lab.enter(str(number)).trials()[0]["stimulus"] for number in range(8)]
    assert list(Counter(firsts).values()) == [2] * 4


def test_the_1993_design_runs_each_size_once_in_every_eight_trials(lab):
    with lab.session():
        add_demo()
    trials = lab.enter("abc", "demo").trials()
    sizes = np.reshape([len(trial["dots"]) for trial in trials], (8, 8))
    assert (np.sort(sizes) == np.arange(6, 21, 2)).all()
    assert len({trial["stimulus"] for trial in trials}) == 64
    assert trials != lab.enter("other", "demo").trials()


def test_repeats_come_after_every_first_showing_and_are_turned(lab):
    lab.study(repeats={"presentations": 3, "rotate": True, "mirror": True}, attention={"checks": 2})
    trials = lab.enter("abc").trials()
    views = [(trial["rotation"], trial["mirrored"]) for trial in trials if trial["stimulus"]]
    assert views == [(0, False)] * 4 + [(180, True)] * 4 + [(90, False)] * 4
    assert sum(trial["stimulus"] is None for trial in trials[:8]) == 1
    assert len(trials) == 14
