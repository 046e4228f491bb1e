"""The loop that hands jobs to their workers. A restart loses nothing."""

import logging
import time
from collections.abc import Callable

from flask import Flask
from sqlalchemy.exc import OperationalError

from webapp.jobs.queue import LANES, Queue

DISPATCH_PAUSE_SECONDS = 0.1
RECOVER_SECONDS = 3

log = logging.getLogger(__name__)


def hand_out_jobs(app: Flask) -> None:
    queues = [Queue(app, priority) for priority in LANES]
    next_recovery = 0.0

    def one_pass() -> None:
        nonlocal next_recovery
        for queue in queues:
            queue.dispatch()
        if time.monotonic() >= next_recovery:
            for queue in queues:
                queue.recover()
            next_recovery = time.monotonic() + RECOVER_SECONDS

    repeat_forever(app, one_pass, DISPATCH_PAUSE_SECONDS)


def repeat_forever(app: Flask, one_pass: Callable[[], None], pause_seconds: float) -> None:
    while True:
        try:
            with app.app_context():
                one_pass()
        except OperationalError as error:
            log.error("the database is not available; trying again: %s", error.orig)
            time.sleep(1)
        time.sleep(pause_seconds)
