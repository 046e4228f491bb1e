from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import update

from webapp.jobs import NORMAL, request_job
from webapp.jobs.running import huey_for
from webapp.storage.models import Job, QueueEntry

calls = []


def count_calls(fail_with=None):
    calls.append(fail_with)
    if fail_with == "message":
        raise ValueError("too few judgments")
    if fail_with == "fault" or (fail_with == "accident" and calls.count("accident") < 2):
        raise KeyError("secret")
    return len(calls)


def ask(lab, stamp="", **arguments):
    with lab.session():
        job = request_job(f"{__name__}:count_calls", arguments, stamp=stamp)
        return (
            "pending" if job.pending else "failed" if job.failed else "done",
            job.result,
            job.error,
        )


def wait_a_while(lab):
    with lab.session() as session:
        session.execute(update(Job).values(touched_at=Job.touched_at - 30))
        session.execute(update(QueueEntry).values(due_at=QueueEntry.due_at - 30))


def test_a_job_runs_once_for_each_stamp_and_keeps_its_last_result(each_lab):
    calls.clear()
    assert ask(each_lab, "a") == ask(each_lab, "a") == ("pending", None, None)
    each_lab.catch_up()
    wait_a_while(each_lab)
    assert ask(each_lab, "a") == ("done", 1, None)
    assert ask(each_lab, "b") == ("pending", 1, None)
    each_lab.catch_up()
    assert ask(each_lab, "b") == ("done", 2, None)


def test_a_refusal_fails_at_once_and_an_accident_is_tried_again(each_lab):
    calls.clear()
    for kind in ("message", "accident"):
        ask(each_lab, fail_with=kind)
    each_lab.catch_up()
    assert "secret" not in ask(each_lab, fail_with="accident")[2]
    wait_a_while(each_lab)
    each_lab.catch_up()
    assert ask(each_lab, fail_with="message") == ("failed", None, "too few judgments")
    assert ask(each_lab, fail_with="accident") == ("done", 3, None)


def test_a_fault_is_tried_four_times_with_growing_pauses(each_lab):
    calls.clear()
    ask(each_lab, fail_with="fault")
    pauses = []
    for _ in range(3):
        each_lab.catch_up()
        with each_lab.session() as session:
            pauses.append(
                session.query(QueueEntry).one().due_at - session.query(Job).one().touched_at
            )
        wait_a_while(each_lab)
    each_lab.catch_up()
    assert pauses[0] >= 1 and pauses[1] >= 3 and pauses[2] >= 9
    assert (ask(each_lab, fail_with="fault")[0], len(calls)) == ("failed", 4)


def test_a_job_whose_worker_fell_silent_goes_to_another_and_counts_once(each_lab):
    calls.clear()
    ask(each_lab)
    silent = huey_for(each_lab.app, NORMAL)
    task = silent.dequeue()
    each_lab.catch_up()
    assert calls == []
    wait_a_while(each_lab)
    each_lab.catch_up()
    silent.execute(task)
    assert (len(calls), ask(each_lab)) == (2, ("done", 1, None))


def test_a_job_that_kills_every_worker_is_given_up(each_lab):
    calls.clear()
    ask(each_lab)
    for _ in range(NORMAL.retries + 1):
        assert huey_for(each_lab.app, NORMAL).dequeue()
        wait_a_while(each_lab)
    each_lab.catch_up()
    assert ask(each_lab) == ("failed", None, "The job was cut off each time that it ran.")
    assert calls == []


def test_of_workers_that_ask_at_once_one_gets_the_job(each_lab):
    ask(each_lab)
    workers = [huey_for(each_lab.app, NORMAL) for _ in range(6)]
    with ThreadPoolExecutor(len(workers)) as pool:
        taken = list(pool.map(lambda each: each.dequeue(), workers))
    assert sum(each is not None for each in taken) == 1
