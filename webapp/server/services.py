"""The web server, the job workers and the live scorer, as services for the supervisor."""

import errno
import os
import resource
import secrets
import socket
import sys
import time
from collections.abc import Callable
from functools import partial

from flask import Flask
from gunicorn.app.base import BaseApplication

from webapp.jobs.queue import INTERACTIVE, LANES, Lane
from webapp.jobs.running import huey_for
from webapp.storage import db
from webapp.storage.scrubbing import scrub_at_stop
from webapp.web.transfers import SERVED_LANE, transfer_lane
from webapp.worker.scorer import keep_up

Services = dict[str, Callable[[], None]]
# The web processes of a server that was killed hold its port for a moment.
PORT_WAIT_SECONDS = 4
WANTED_OPEN_FILES = 5_400
TRANSFER_PROCESSES = 3


def listen(host: str, port: int) -> socket.socket:
    """The supervisor holds the socket, so that requests wait while the web server restarts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + PORT_WAIT_SECONDS
    while True:
        try:
            listener = socket.create_server((host, port), family=family, backlog=4096)
            # gunicorn sets this too, but too late for the connections that are waiting by then.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                raise OSError(
                    f"cannot listen on {host}:{port}; try another --port. {error}"
                ) from None
        time.sleep(0.1)


def web_service(app: Flask, listener: socket.socket, processes: int) -> Services:
    # gunicorn dies if it cannot accept a connection. A quarter of the files is kept for the
    # threads' own, and browsers beyond the rest wait in the socket's backlog.
    files = _allow_open_files()
    options = {
        "bind": f"fd://{listener.fileno()}",
        "workers": processes,
        "worker_class": "gthread",
        "threads": min(files // 32, 32),  # most are waiting for a commit
        "sendfile": False,  # the static files are too small to gain by it
        "worker_connections": files * 3 // 4,
        "keepalive": 5,
        "graceful_timeout": 10,
        "loglevel": "warning",
        "forwarded_allow_ips": "",  # forwarded headers count only with --proxies
        "control_socket_disable": True,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            # A thread that holds the database's lock should not wait long for Python's.
            sys.setswitchinterval(0.0005)
            return app

    lane = app.config[SERVED_LANE] = transfer_lane(secrets.token_hex(4))
    return {"web": lambda: Server().run()} | _consumers(app, lane, TRANSFER_PROCESSES)


def worker_services(app: Flask, processes: int) -> Services:
    services: Services = {"scores": partial(_score, app)}
    for lane in LANES:
        services |= _consumers(app, lane, 1 if lane == INTERACTIVE else processes)
    return services


def close_connections(app: Flask) -> None:
    """Children must not inherit a database connection."""
    with app.app_context():
        db.engine.dispose()


def leave_database(app: Flask) -> None:
    """Once the children have ended."""
    with app.app_context():
        scrub_at_stop()
    close_connections(app)


def _allow_open_files() -> int:
    """Raise this process's limit as far as is wanted and allowed. Return how many to use."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files


def _consumers(app: Flask, lane: Lane, count: int) -> Services:
    return {f"{lane.name}-{number + 1}": partial(_consume, app, lane) for number in range(count)}


def _consume(app: Flask, lane: Lane) -> None:
    os.nice(10)  # saving trials comes first
    consumer = huey_for(app, lane).create_consumer(
        periodic=False,
        initial_delay=0.05,
        max_delay=0.2,
        shutdown_timeout=3,
        graceful_signal="TERM",
    )
    consumer.run()


def _score(app: Flask) -> None:
    os.nice(5)
    keep_up(app)
