"""One study's work, or one user's, does not starve the others."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from tests.support.servers import Server, wait_until
from webapp.jobs import BACKGROUND, INTERACTIVE, NORMAL, request_job
from webapp.jobs.running import huey_for, run_next
from webapp.results import predictions
from webapp.storage import db
from webapp.storage.batches import BatchWriter
from webapp.storage.models import Job, Participant, QueueEntry, Setting, StoredStimulus, Tally
from webapp.studies import lifecycle
from webapp.web import transfers
from webapp.worker import scorer

SCENE = {"model": "distance", "points": [[0, 0], [1, 1], [9, 9]], "frame": [[0, 0], [9, 9]]}


def endless(started):
    Path(started).touch()
    time.sleep(600)


def take_all(lab, lane):
    """The entries that are held once a lane has as many workers as it can use."""
    huey = huey_for(lab.app, lane)
    while huey.dequeue():
        pass
    with lab.session() as session:
        return session.scalars(select(QueueEntry).where(QueueEntry.receipt.is_not(None))).all()


def test_scores_and_the_explorer_come_while_others_work_without_end(each_lab, tmp_path):
    """Two studies fill the lane of reports and fits, and one of them asks for many other jobs."""
    work = [("a", BACKGROUND), ("b", BACKGROUND), *[("a", NORMAL)] * 5]
    for slug in "ab":
        each_lab.study(slug, state="draft")
    with each_lab.session():
        for number, (slug, lane) in enumerate(work):
            arguments = {"started": str(tmp_path / f"started-{number}")}
            request_job(f"{__name__}:endless", arguments, lifecycle.find_study(slug).id, lane=lane)
    with Server(each_lab.settings, command="worker"):
        wait_until(lambda: len(list(tmp_path.glob("started-*"))) >= 3)
        each_lab.study()
        each_lab.enter("abc").complete()
        wait_until(lambda: "scene" in each_lab.admin.post("/explorer/scene", json=SCENE).json)
        wait_until(lambda: each_lab.scores().get("code", {}).get("judgments") == 4, 240)
    assert len(list(tmp_path.glob("started-*"))) == 3


def test_studies_take_turns_at_predicting(each_lab, monkeypatch):
    monkeypatch.setattr(predictions, "TURN_SECONDS", 0)
    for slug in ("first", "second"):
        each_lab.study(slug, state="draft")
    with each_lab.session() as session:
        scorer.sweep()
        for turn in range(1, 5):
            assert [run_next(huey_for(each_lab.app, NORMAL)) for _ in range(2)] == [True, True]
            done = select(StoredStimulus.study_id).where(StoredStimulus.predicted != "")
            assert sorted(session.scalars(done)) == [1] * turn + [2] * turn
        assert session.scalars(select(Job)).all() == []


def test_studies_take_turns_at_being_scored(each_lab, monkeypatch):
    for slug in ("first", "second"):
        each_lab.study(slug)
    each_lab.catch_up()
    for slug in ("first", "second"):
        for name in "abc":
            each_lab.enter(name, slug).complete()
    monkeypatch.setattr(scorer, "BATCH_DOTS", 1)
    monkeypatch.setattr(scorer, "TURN_SECONDS", 0)
    with each_lab.session() as session:
        assert scorer.sweep()
        assert sorted(session.scalars(select(Participant.study_id).join(Tally))) == [1, 2]


def test_no_study_or_user_gets_more_than_a_share_and_every_job_gets_its_turn(lab):
    owners = {1: 1, 2: 1, 3: 1, 4: 2}
    for study, owner in owners.items():
        lab.user(f"user{owner}", **{lab.study(f"s{study}"): "owner"})

    @given(st.lists(st.sampled_from(list(owners)), max_size=12))
    def check(asking):
        with lab.session() as session:
            session.execute(delete(Job))
            for number, study in enumerate(asking):
                request_job("builtins:dict", {"number": number}, study)
            session.commit()
            for finished in range(len(asking)):
                jobs = take_all(lab, NORMAL)
                served = [job.study_id for job in jobs]
                assert len(served) == len(set(served))
                assert sum(owners[study] == 1 for study in served) <= NORMAL.user_share
                assert finished or (4 in served) == (4 in asking)
                session.execute(delete(QueueEntry).filter_by(key=jobs[0].key))
                session.commit()

    check()


def test_one_users_scenes_do_not_queue_ahead_of_anothers(each_lab):
    for name, scenes in (("busy", 5), ("other", 1)):
        client = each_lab.researcher(name)
        for number in range(scenes):
            client.post(
                "/explorer/scene", json=SCENE | {"frame": [[0, 0], [9 + scenes, 9 + number]]}
            )
    assert sorted(each.user_id for each in take_all(each_lab, INTERACTIVE)) == [1, 2]


def test_one_users_downloads_leave_room_for_anothers(lab):
    lab.study()
    lab.enter("abc").complete()
    other, address = lab.researcher("other"), "/studies/small/export.zip"
    replies = [lab.admin.get(address) for _ in range(transfers.MOST_AT_ONCE)]
    replies.append(other.get(address))
    for reply in replies:
        reply.close()
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429, 200]


def test_a_failing_row_fails_no_other_in_its_batch(each_lab):
    with each_lab.session():
        writer = BatchWriter(db.engine, insert(Setting))
    rows = [{"name": f"row{n}", "value": None if n == 2 else "stored"} for n in range(5)]
    all_waiting = threading.Event()
    writer._thread.submit(all_waiting.wait)
    with ThreadPoolExecutor(len(rows)) as pool:
        outcomes = [pool.submit(writer.write, row) for row in rows]
        wait_until(lambda: len(writer._waiting) == len(rows))
        all_waiting.set()
    with pytest.raises(IntegrityError):
        outcomes.pop(2).result()
    assert [each.exception() for each in outcomes] == [None] * 4
    with each_lab.session() as session:
        stored = session.scalars(select(Setting.name).filter_by(value="stored"))
        assert sorted(stored) == ["row0", "row1", "row3", "row4"]
