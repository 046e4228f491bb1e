"""The job that fills a study with simulated participants, without needing its address."""

from typing import Any

from flask import current_app

from analysis.observers import Observers
from webapp.app import create_app
from webapp.simulation.player import play
from webapp.storage import db

SEED = 1993


def seed(slug: str, count: int) -> None:
    app = create_app(current_app.config["DOTLAB"])
    client, observers = app.test_client(), Observers()

    def send(
        method: str, path: str, token: str | None, body: dict[str, Any] | None
    ) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = client.open(path, method=method, json=body, headers=headers)
        reply: dict[str, Any] = response.get_json()
        if response.status_code >= 400:
            raise ValueError(reply["error"])
        return reply

    for number in range(count):
        play(send, slug, observers, SEED, number)
    with app.app_context():
        db.engine.dispose()
