"""Participants who save in the background and retry, as the study page does."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import requests


def groups_for(name, stimulus):
    """The same for the same person and pattern, whatever the order of trials."""
    shift = sum((name + stimulus).encode()) % 4
    return [[shift, shift + 1], [(shift + 2) % 6, (shift + 3) % 6]]


class Crowd:
    """Each request goes to the next of `urls`."""

    def __init__(self, urls, size, slug="small", pause=0.02):
        self.urls, self.slug, self.pause = urls, slug, pause
        self.acknowledged, self.statuses, self.turn = {}, [], count()
        self.pool = ThreadPoolExecutor(8)
        self.visits = [self.pool.submit(self._visit, f"person-{number}") for number in range(size)]

    def wait(self):
        for visit in self.visits:
            visit.result()
        self.pool.shutdown()
        return self.acknowledged

    def _visit(self, name):
        entry = self._send(
            "POST", f"studies/{self.slug}/participants", {"participant_id": name, "consent": True}
        )
        token = entry["token"]
        for index, trial in enumerate(
            self._send("GET", "participant/trials", None, token)["trials"]
        ):
            groups = groups_for(name, trial["stimulus"])
            self._send("PUT", f"participant/trials/{index}", {"groups": groups}, token)
            self.acknowledged[name, index] = groups
            time.sleep(self.pause)
        self._send("POST", "participant/finish", {}, token)

    def _send(self, method, path, body, token=""):
        for _ in range(1200):
            url = f"{self.urls[next(self.turn) % len(self.urls)]}/api/{path}"
            try:
                reply = requests.request(
                    method, url, json=body, headers={"Authorization": f"Bearer {token}"}, timeout=60
                )
                self.statuses.append(reply.status_code)
                if reply.ok:
                    return reply.json()
                assert reply.status_code == 503, reply.text
            except requests.RequestException:
                self.statuses.append(None)
            time.sleep(0.1)
        raise AssertionError("the server did not come back")
