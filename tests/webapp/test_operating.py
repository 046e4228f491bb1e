"""Starting, stopping and watching a server, on machines as they come."""

import os
import resource
import selectors
import shutil
import signal
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from sqlalchemy import update

import grouping
from tests.support.crowds import Crowd
from tests.support.lab import Lab
from tests.support.servers import Server, after, limited, wait_until
from webapp.jobs import NORMAL, request_job
from webapp.jobs.running import huey_for
from webapp.settings import DATABASE_FILE, Settings
from webapp.storage.marks import mark
from webapp.storage.models import QueueEntry, now
from webapp.worker import scorer

HEALTHY = {"database": "ok", "worker": "ok"}


def trials_in_a_copy(lab, folder):
    subprocess.run(["cp", lab.settings.data / DATABASE_FILE, folder], check=True)
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as copy:
        return copy.execute("SELECT count(*) FROM trials").fetchone()[0]


def health(lab):
    with lab.session():
        mark(scorer.SEEN, now())
    reply = lab.client.get("/health")
    assert reply.status_code == 200
    return reply.json


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_after_a_stop_the_database_file_holds_everything(lab, tmp_path, how):
    lab.study()
    lab.close()
    program = after("import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)")
    with Server(lab.settings, "--jobs", "0", program=program) as server:
        Crowd([server.url], 21).wait()
        os.killpg(server.process.pid, how)
        assert server.wait() == 0
    assert [file.name for file in lab.settings.data.iterdir()] == [DATABASE_FILE]
    assert trials_in_a_copy(lab, tmp_path) == 84


def test_the_worker_keeps_the_database_file_current(lab, tmp_path):
    lab.study()
    lab.enter("abc").complete()
    lab.catch_up()
    assert trials_in_a_copy(lab, tmp_path) == 4


def test_restoring_a_killed_servers_file_takes_its_log_too(lab, tmp_path):
    lab.study()
    lab.close()
    with Server(lab.settings, "--jobs", "0") as server:
        Crowd([server.url], 3).wait()
    with Lab(Settings(tmp_path / "restored")) as restored:
        restored.run("restore", lab.settings.data / DATABASE_FILE)
        assert len(restored.stored_trials()) == 12


def test_the_database_is_private_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    with Lab(Settings(tmp_path)):
        assert {file.stat().st_mode & 0o077 for file in tmp_path.iterdir()} == {0}


@pytest.mark.parametrize("may_be_raised", [True, False])
def test_400_browsers_are_served_at_1024_open_files(lab, may_be_raised):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    lab.study()
    program = limited("NOFILE", 1024, hard if may_be_raised else 1024)
    with ExitStack() as stack:
        server = stack.enter_context(Server(lab.settings, "--jobs=0", "--web=2", program=program))
        waiting = stack.enter_context(selectors.DefaultSelector())
        for number in range(400 * 6):  # a browser opens six connections, and leaves them open
            path = "/static/icon.svg" if number % 6 else "/s/small"
            each = socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
            stack.enter_context(each).sendall(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
            waiting.register(each, selectors.EVENT_READ)
        while waiting.get_map():
            answered = waiting.select(120)
            assert answered
            for key, _ in answered:
                waiting.unregister(key.fileobj)
                with HTTPResponse(key.fileobj) as reply:
                    reply.begin()
                    assert (reply.status, bool(reply.read())) == (200, True)
                if reply.will_close:
                    key.fileobj.close()
        assert "Too many open files" not in server.log


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_an_old_sqlite_is_refused_and_the_data_can_still_leave(lab, monkeypatch, tmp_path, command):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.35 or newer" in lab.run(command, status=1).output
    lab.run("backup", tmp_path / "backup")


@pytest.mark.parametrize(
    ("command", "trait"),
    [(["serve"], "sys.platform = 'win32'"), (["study", "list"], "sys.modules['fcntl'] = None")],
)
def test_on_windows_wsl_is_named(tmp_path, command, trait):
    windows = f"import click, sys; {trait}"
    ended = subprocess.run([*after(windows), *command, "--data", tmp_path], capture_output=True)
    assert ended.returncode == 1
    assert b"WSL" in ended.stderr
    assert b"Traceback" not in ended.stderr


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_health_fails_while_nothing_can_be_written(web):
    def status_at(size, wanted):
        for pid in web.descendants():
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        wait_until(lambda: requests.get(f"{web.url}/health").status_code == wanted, 30)
        return requests.get(f"{web.url}/health").json()

    assert requests.get(f"{web.url}/health").json() == {"database": "ok", "worker": "silent"}
    assert status_at(0, 503)["database"] == "unwritable"
    assert status_at(resource.RLIM_INFINITY, 200)["database"] == "ok"


def test_health_fails_on_a_read_only_postgresql(postgresql, tmp_path):
    Lab(Settings(tmp_path, postgresql)).close()
    standby = f"{postgresql}?options=-c%20default_transaction_read_only%3Don"
    with Lab(Settings(tmp_path, standby)) as lab:
        reply = lab.client.get("/health")
    assert (reply.status_code, reply.json["database"]) == (503, "unwritable")


def test_health_warns_before_the_disk_is_full(lab, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=9e7, total=2e10))
    assert health(lab)["database"] == "nearly_full"


def test_health_shows_a_failing_scorer_until_it_has_recovered(each_lab, monkeypatch):
    each_lab.study()
    each_lab.enter("abc").complete()
    assert health(each_lab) == HEALTHY
    with monkeypatch.context() as patch:
        patch.setattr(scorer, "update_tallies", None)
        each_lab.catch_up()
    assert health(each_lab) == HEALTHY | {"worker": "failing"}
    with each_lab.session():
        mark(scorer.FAILED, now() - 30)
    each_lab.catch_up()
    assert health(each_lab) == HEALTHY


def test_health_shows_predictions_that_fail(each_lab, monkeypatch):
    each_lab.study()
    monkeypatch.setattr(grouping, "predict_each", None)
    each_lab.catch_up()
    assert health(each_lab)["worker"] == "failing"


def test_health_shows_jobs_that_nobody_runs_but_not_those_that_wait_their_turn(each_lab):
    with each_lab.session() as session:
        for number in range(2):
            request_job("builtins:dict", {"number": number})
        session.execute(update(QueueEntry).values(due_at=now() - 90))
    assert health(each_lab)["worker"] == "stuck"
    assert huey_for(each_lab.app, NORMAL).dequeue()
    assert health(each_lab) == HEALTHY
