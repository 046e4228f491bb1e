"""Running a `dotlab` command for a request, in a low-priority process of its own.

Long work in a web process would hold its interpreter lock while trials wait to be saved.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile

from flask import current_app
from flask_login import current_user

from webapp.refusals import Refusal

# Each one keeps a thread of the web process, and participants need the others.
MOST_AT_ONCE, MOST_FOR_ONE_USER = 4, 3
CHUNK_BYTES = 1 << 20
HELD_BACK_BYTES = 400
POLL_SECONDS = 0.05
TRICKLE_SECONDS = 1.5
STOP_SECONDS = 60

log = logging.getLogger(__name__)
_places = threading.BoundedSemaphore(MOST_AT_ONCE)
_users_places = defaultdict[int, threading.Semaphore](
    lambda: threading.Semaphore(MOST_FOR_ONE_USER)
)


class CommandFailed(Exception):
    """Its message is fit to show."""


class Subcommand:
    """Output goes to a nameless file, so that a slow reader does not hold up the command."""

    def __init__(self, command: str, *arguments: str) -> None:
        with ExitStack() as cleanup:
            for places in (_users_places[current_user.id], _places):
                if not places.acquire(blocking=False):
                    message = "Other exports or imports are running. Try again shortly."
                    raise Refusal(429, "busy", message)
                cleanup.callback(places.release)
            self._output = cleanup.enter_context(TemporaryFile())
            self._errors = cleanup.enter_context(TemporaryFile())
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "webapp", command, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._errors,
                env=_environment(),
            )
            cleanup.callback(self._stop)
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 15)
            self._cleanup = cleanup.pop_all()

    def chunks(self) -> Iterator[bytes]:
        """The output as it comes. Raise CommandFailed as soon as the command has failed.

        A few bytes are held back, to trickle out while the command is silent. That keeps a proxy
        waiting, and shows when the client has left.
        """
        offset, sent_at = 0, time.monotonic()
        while True:
            if status := self._process.poll():
                raise CommandFailed(self._cause(status))
            waiting = os.fstat(self._output.fileno()).st_size - offset
            if status == 0 and not waiting:
                return
            size = waiting if status == 0 else waiting - HELD_BACK_BYTES
            if size <= 0 and waiting and time.monotonic() - sent_at > TRICKLE_SECONDS:
                size = 1
            if size > 0:
                chunk = os.pread(self._output.fileno(), min(size, CHUNK_BYTES), offset)
                offset, sent_at = offset + len(chunk), time.monotonic()
                yield chunk
            if size < CHUNK_BYTES and status is None:
                time.sleep(POLL_SECONDS)

    def close(self) -> None:
        """End the command if it still runs."""
        self._cleanup.close()

    def _stop(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()
        self._process.wait()

    def _cause(self, status: int) -> str:
        self._errors.seek(0)
        text = self._errors.read().decode(errors="replace")
        _, stated, cause = f"\n{text}".partition("\nError: ")
        if stated:
            return cause.strip()
        log.error("a command ended with status %s: %s", status, text[-4000:])
        return "It stopped unexpectedly. The server's log has the details."


def _environment() -> dict[str, str]:
    settings = current_app.config["DOTLAB"]
    paths = [str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH")]
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "PYTHONUTF8": "1",
        "DOTLAB_DATA": "" if settings.database_url else str(settings.data.resolve()),
        "DOTLAB_DATABASE_URL": settings.database_url or "",
    }
