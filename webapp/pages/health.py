"""For load balancers and monitors."""

import logging
import shutil

from flask import Blueprint, current_app
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from webapp.jobs.queue import stuck_lanes
from webapp.results.predictions import HANDLER as PREDICTING
from webapp.storage import db
from webapp.storage.connections import is_sqlite
from webapp.storage.marks import renew_mark
from webapp.storage.models import Job
from webapp.web.access import cookieless
from webapp.worker.scorer import scoring_fails, worker_is_alive

blueprint = Blueprint("health", __name__)

# However often it is asked, trials wait for no more than one such write in this time.
TRIAL_WRITE_SECONDS = 1
LOW_DISK_BYTES, LOW_DISK_SHARE = 256 << 20, 0.05

log = logging.getLogger(__name__)


@blueprint.get("/health")
@cookieless
def show() -> tuple[dict[str, str], int]:
    """503 only if trials cannot be stored: they are stored without a worker too."""
    worker, database = _worker(), _database()
    return {"database": database, "worker": worker}, 503 if database == "unwritable" else 200


def _database() -> str:
    try:
        renew_mark("health_checked", TRIAL_WRITE_SECONDS)
    except DBAPIError as error:
        log.error("the database refused a write: %s", error.orig)
        return "unwritable"
    if is_sqlite():
        disk = shutil.disk_usage(current_app.config["DOTLAB"].data)
        if disk.free < min(LOW_DISK_BYTES, LOW_DISK_SHARE * disk.total):
            return "nearly_full"
    return "ok"


def _worker() -> str:
    if not worker_is_alive():
        return "silent"
    unpredicted = select(Job.key).where(Job.handler == PREDICTING, Job.error.is_not(None))
    if scoring_fails() or db.session.scalar(unpredicted.limit(1)):
        return "failing"
    return "stuck" if stuck_lanes() else "ok"
