"""`dotlab serve` and `dotlab worker`."""

import logging
import os
import sys
import time
from pathlib import Path

import click

from webapp.cli import NEEDS_UNIX
from webapp.cli.export import LEAN_ARROW
from webapp.cli.storage import data_option, database_url, open_app

CORES = os.cpu_count() or 1
OLDEST_SQLITE = (3, 35)  # jobs and imports use RETURNING
JOBS_HELP = "Job processes for scores, and as many for reports and fits."


@click.command()
@data_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes a free one.",
)
@click.option(
    "--demo", is_flag=True, help='Add the open study "demo", with simulated participants.'
)
@click.option(
    "--web",
    type=click.IntRange(1),
    default=min(max(CORES, 2), 4),
    show_default=True,
    help="Web processes.",
)
@click.option(
    "--jobs",
    type=click.IntRange(0),
    default=2,
    show_default=True,
    help=f"{JOBS_HELP} With 0, run `dotlab worker` elsewhere.",
)
@click.option(
    "--proxies",
    type=click.IntRange(0),
    default=0,
    envvar="DOTLAB_PROXIES",
    help="How many reverse proxies to trust for X-Forwarded-* headers.",
)
def serve(
    data: Path | None, host: str, port: int, demo: bool, web: int, jobs: int, proxies: int
) -> None:
    """Run the web server and the job worker."""
    _prepare_process(data)
    from webapp.accounts import users
    from webapp.server import services
    from webapp.server.supervisor import supervise
    from webapp.simulation.demo import add_demo

    app = open_app(data, create=True, with_pages=True, proxies=proxies)
    listener = services.listen(host, port)
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}"
    lines = [f"dotlab is running at {address}"]
    with app.app_context():
        if demo and add_demo():
            lines.append(f"Take the demo study:  {address}/s/demo")
        if not users.any_account():
            lines.append(f"Create your account:  {address}/setup/{users.new_link(None)}")
    services.close_connections(app)
    click.echo("\n".join(lines))
    workers = services.worker_services(app, jobs) if jobs else {}
    supervise(services.web_service(app, listener, web) | workers)
    services.leave_database(app)


@click.command()
@data_option
@click.option("--jobs", type=click.IntRange(1), default=2, show_default=True, help=JOBS_HELP)
def worker(data: Path | None, jobs: int) -> None:
    """Run jobs and live scoring, without the web server."""
    _prepare_process(data)
    from webapp.server import services
    from webapp.server.supervisor import supervise

    app = open_app(data)
    services.close_connections(app)
    click.echo("dotlab's worker is running")
    supervise(services.worker_services(app, jobs))


def _prepare_process(data: Path | None) -> None:
    import sqlite3

    if sys.platform == "win32":
        raise ValueError(NEEDS_UNIX)
    if sqlite3.sqlite_version_info < OLDEST_SQLITE and not database_url(data):
        raise ValueError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and dotlab needs 3.35 or newer. "
            "Install dotlab with a Python that has it, such as uv's or conda's, or use PostgreSQL. "
            "`dotlab backup`, `export` and `move` work as they are."
        )
    # There is a process per core already, and a thread pool does not survive a fork.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault(*LEAN_ARROW)
    logging.Formatter.converter = time.gmtime
    logging.basicConfig(format="%(asctime)sZ %(levelname)s %(processName)s: %(message)s")
    logging.getLogger("webapp").setLevel(logging.INFO)


COMMANDS = [serve, worker]
