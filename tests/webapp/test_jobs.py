from sqlalchemy import update

from webapp.jobs import NORMAL, request_job
from webapp.jobs.queue import Queue, take_due_jobs
from webapp.jobs.running import run_job
from webapp.storage.models import Job

calls = []


def count_calls(fail_with=None):
    calls.append(fail_with)
    if fail_with == "message":
        raise ValueError("too few judgments")
    if fail_with == "accident" and calls.count("accident") < 2:
        raise KeyError("secret")
    return len(calls)


def ask(lab, stamp="", **arguments):
    with lab.session():
        job = request_job(f"{__name__}:count_calls", arguments, stamp=stamp)
        return job.state, job.result, job.error


def wait_a_while(lab):
    with lab.session() as session:
        session.execute(update(Job).values(touched_at=Job.touched_at - 30))


def test_a_job_runs_once_for_each_stamp_and_keeps_its_last_result(each_lab):
    calls.clear()
    assert ask(each_lab, "a") == ask(each_lab, "a") == ("new", None, None)
    each_lab.catch_up()
    wait_a_while(each_lab)
    assert ask(each_lab, "a") == ("done", 1, None)
    assert ask(each_lab, "b") == ("new", 1, None)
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


def test_a_job_that_was_cut_off_or_lost_runs_again_through_huey(each_lab):
    calls.clear()
    queue = Queue(each_lab.app)
    for number, state in enumerate(("running", "queued"), start=1):
        wait_a_while(each_lab)
        ask(each_lab, stamp=state)
        with each_lab.session() as session:
            session.execute(update(Job).values(state=state))
            queue.recover()
            assert take_due_jobs(NORMAL) == []
        wait_a_while(each_lab)
        with each_lab.session():
            queue.recover()
            queue.dispatch()
        queue.huey.execute(queue.huey.dequeue())
        assert ask(each_lab, stamp=state) == ("done", number, None)
    queue.huey.storage.close()


def test_a_message_that_comes_twice_runs_its_job_once(each_lab):
    calls.clear()
    ask(each_lab)
    with each_lab.session():
        (key,) = take_due_jobs(NORMAL)
        run_job(key)
        run_job(key)
    assert len(calls) == 1
