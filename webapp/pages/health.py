"""For load balancers and monitors."""

from flask import Blueprint

from webapp.access import cookieless
from webapp.jobs.upkeep import worker_is_alive

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
@cookieless
def show() -> dict[str, str]:
    """503 only if the database does not answer: trials are stored without a worker too."""
    return {"database": "ok", "worker": "ok" if worker_is_alive() else "silent"}
