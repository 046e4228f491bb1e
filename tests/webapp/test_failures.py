"""Nothing acknowledged is lost or doubled, whatever fails."""

import os
import resource
import signal
from collections import Counter
from contextlib import suppress

import pytest
import requests
from sqlalchemy import select

from analysis.scores import SCORES
from tests.support.crowds import Crowd
from tests.support.databases import Cluster
from tests.support.lab import Lab
from tests.support.servers import Server, free_port, wait_until
from webapp.participation.answers import unpack_body
from webapp.settings import Settings
from webapp.storage.models import Participant, Trial

PEOPLE, TRIALS = 16, 12
STUDY = {"repeats": {"presentations": 3}, "conditions": [{"name": "a"}, {"name": "b"}]}


def stored(lab):
    trials = select(Participant.recruiter_id, Trial.position, Trial.body).join(Trial)
    with lab.session() as session:
        return {
            (name, index): unpack_body(body).groups for name, index, body in session.execute(trials)
        }


def under_way(crowd, trials=30):
    wait_until(lambda: len(crowd.acknowledged) >= trials)
    return crowd


def assert_whole(lab, crowd):
    assert crowd.wait() == stored(lab)
    assert len(crowd.acknowledged) == len(lab.stored_trials()) == PEOPLE * TRIALS
    assert Counter((each["condition"], each["status"]) for each in lab.roster()) == {
        (name, "completed"): PEOPLE // 2 for name in "ab"
    }
    wait_until(lambda: lab.scores().get("code", {}).get("judgments") == PEOPLE * TRIALS)


def test_kill_9_of_everything_under_load(lab):
    lab.study(**STUDY)
    port = free_port()
    with Server(lab.settings, port=port) as server:
        crowd = under_way(Crowd([server.url], PEOPLE))
        server.kill()
        assert dict(crowd.acknowledged).items() <= stored(lab).items()
    with Server(lab.settings, port=port):
        assert_whole(lab, crowd)


def test_children_that_are_killed_under_load_come_back(lab, server):
    lab.study(**STUDY)
    crowd = under_way(Crowd([server.url], PEOPLE))
    for pid in server.descendants():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert_whole(lab, crowd)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_server(lab, server, how):
    wait_until(lambda: requests.get(f"{server.url}/health").json()["worker"] == "ok")
    server.process.send_signal(how)
    assert server.wait() == (0 if how == signal.SIGTERM else -how)
    assert "Traceback" not in server.log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_refuses_trials_until_there_is_room(lab, server):
    def limit_file_size(size):
        for pid in server.descendants():
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    lab.study(**STUDY)
    crowd = under_way(Crowd([server.url], PEOPLE))
    limit_file_size(0)
    wait_until(lambda: crowd.statuses.count(503) > 20)
    assert dict(crowd.acknowledged).items() <= stored(lab).items()
    limit_file_size(resource.RLIM_INFINITY)
    assert_whole(lab, crowd)


def test_a_crash_of_postgresql(tmp_path):
    with (
        Cluster() as cluster,
        Lab(Settings(tmp_path, cluster.url)) as lab,
        Server(lab.settings) as server,
    ):
        lab.study(**STUDY)
        crowd = under_way(Crowd([server.url], PEOPLE))
        cluster.crash()
        assert requests.get(f"{server.url}/health").status_code == 503
        cluster.start()
        assert_whole(lab, crowd)
        assert "person-" not in server.log


def test_two_nodes_and_two_workers_with_one_killed_give_what_one_gives(
    lab, server, postgresql, tmp_path
):
    lab.study(**STUDY)
    assert_whole(lab, Crowd([server.url], PEOPLE))
    alone = lab.scores()
    server.kill()

    settings = Settings(tmp_path / "unused", postgresql)
    with (
        Lab(settings) as several,
        Server(settings, "--jobs", "0", "--web", "1") as first,
        Server(settings, "--jobs", "0", "--web", "1") as second,
        Server(settings, "--jobs", "1", command="worker") as doomed_worker,
        Server(settings, "--jobs", "1", command="worker"),
    ):
        several.study(**STUDY)
        crowd = under_way(Crowd([first.url, second.url], PEOPLE), PEOPLE * TRIALS // 2)
        first.kill()
        doomed_worker.kill()
        assert_whole(several, crowd)
        together = several.scores()
    assert not settings.data.exists()
    for model in alone.keys() - {"panel"}:
        assert [together[model][name] for name in SCORES] == pytest.approx(
            [alone[model][name] for name in SCORES]
        )


def test_the_log_holds_no_token_or_id(lab, web):
    lab.study()
    requests.get(f"{web.url}/s/missing?id=RECRUITED")
    requests.get(f"{web.url}/setup/SECRETLINK")
    requests.put(
        f"{web.url}/api/participant/trials/0", headers={"Authorization": "Bearer SECRETTOKEN"}
    )
    assert (
        "PUT /api/participant/trials/<int(signed=True):index> answered 401 invalid_token" in web.log
    )
    assert not any(secret in web.log for secret in ("RECRUITED", "SECRETLINK", "SECRETTOKEN"))
