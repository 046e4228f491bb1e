"""Exports and imports: jobs for which a request waits.

Their files stay on the machine that has the request, so each `dotlab serve` runs a lane of its own
for them. Long work in a web process would hold its interpreter lock while trials wait to be saved.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from mimetypes import guess_type
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Response, current_app
from flask_login import current_user
from sqlalchemy import delete

from webapp.jobs import request_job
from webapp.jobs.queue import Lane
from webapp.jobs.running import huey_for, run_next
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Job

SERVED_LANE = "DOTLAB_TRANSFER_LANE"
# Each one keeps a thread of the web process, and participants need the others.
MOST_AT_ONCE, MOST_FOR_ONE_USER = 4, 3
CHUNK_BYTES, HELD_BACK_BYTES = 1 << 20, 400
POLL_SECONDS, TRICKLE_SECONDS = 0.05, 1.5

_threads = threading.BoundedSemaphore(MOST_AT_ONCE)
_users_threads = defaultdict[int, threading.Semaphore](
    lambda: threading.Semaphore(MOST_FOR_ONE_USER)
)


class TransferFailed(Exception):
    """Its message is fit to show."""


def transfer_lane(name: str) -> Lane:
    """A second try would add to a zip that is half sent, or import a study twice."""
    return Lane(f"files-{name}", retries=0, lease_seconds=120)


class Transfer:
    """Closing `cleanup` ends the job, and removes its `folder`."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._app = current_app._get_current_object()  # type: ignore[attr-defined]
        for threads in (_users_threads[current_user.id], _threads):
            if not threads.acquire(blocking=False):
                raise Refusal(
                    429, "busy", "Other exports or imports are running. Try again shortly."
                )
            cleanup.callback(threads.release)
        self.folder = Path(cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))

    def start(self, handler: str, **arguments: Any) -> None:
        served = self._app.config.get(SERVED_LANE)
        lane = served or transfer_lane(self.folder.name)
        self._key = request_job(handler, arguments, lane=lane).key
        self._cleanup.callback(self._forget)
        db.session.close()
        if not served:  # an app that `dotlab serve` did not start has no worker beside it
            run_next(huey_for(self._app, lane))

    def result(self) -> Any:
        while (result := self._result_so_far()) is None:
            time.sleep(POLL_SECONDS)
        return result

    def stream(self, handler: str, **arguments: Any) -> Iterator[bytes]:
        """Start a job that writes to `path`, and give what it writes as that comes.

        A few bytes are held back, to trickle out while the job is silent. That keeps a proxy
        waiting, and shows when the client has left.
        """
        file = self._cleanup.enter_context((self.folder / "download").open("xb+", buffering=0))
        self.start(handler, path=file.name, **arguments)
        held, sent_at = b"", time.monotonic()
        while True:
            is_done = self._result_so_far() is not None
            while chunk := file.read(CHUNK_BYTES):
                held += chunk
                if len(held) > HELD_BACK_BYTES:
                    yield held[:-HELD_BACK_BYTES]
                    held, sent_at = held[-HELD_BACK_BYTES:], time.monotonic()
            if is_done:
                yield held
                return
            if held and time.monotonic() - sent_at > TRICKLE_SECONDS:
                yield held[:1]
                held, sent_at = held[1:], time.monotonic()
            time.sleep(POLL_SECONDS)

    def _result_so_far(self) -> Any:
        with self._app.app_context():  # a download outlives its request's
            job = db.session.get(Job, self._key)
            if job is None or job.failed:
                raise TransferFailed(job.error if job else "No worker was free. Try again.")
            return None if job.pending else job.result

    def _forget(self) -> None:
        with self._app.app_context():
            db.session.execute(delete(Job).filter_by(key=self._key))
            db.session.commit()


def download(handler: str, file_name: str, **arguments: Any) -> Response:
    """A failure after the first bytes breaks the connection, so the client reports it."""
    with ExitStack() as cleanup:
        chunks = Transfer(cleanup).stream(handler, **arguments)
        try:
            first = next(chunks)
        except TransferFailed as failure:
            raise Refusal(500, "export_failed", f"The export failed: {failure}") from None
        response = Response(chain([first], chunks), mimetype=guess_type(file_name)[0])
        response.call_on_close(cleanup.pop_all().close)
    response.headers.set("Content-Disposition", "attachment", filename=file_name)
    response.headers["X-Accel-Buffering"] = "no"
    return response
