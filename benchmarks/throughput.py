"""Trials stored per second: dotlab, a bare Flask route, and an oTree live page.

    python -m benchmarks.throughput [--otree PATH/TO/otree]

32 participants save 64 trials each at once, on SQLite with synced commits. dotlab scores them
live, with its leaderboard open. oTree needs an environment of its own, so name its command.
"""

import argparse
import asyncio
import html
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from statistics import median

import aiohttp

from benchmarks.load import SLUG, TRIALS, client, enter, fetch, ready_lab, save, trial_bodies
from benchmarks.peers.bare_route import connect
from tests.support.servers import Server, free_port, is_listening, wait_until

PEOPLE, ROUNDS = 32, 5
BODIES = trial_bodies()
BARE_SETUPS = ("--workers 2", "--workers 4", "--workers 1 --threads 8", "--workers 2 --threads 8")
GUNICORN = f"{sys.executable} -m gunicorn --no-control-socket"
Saver = Callable[[int, bytes], Awaitable[None]]


async def rate(savers: list[Saver]) -> float:
    async def take(number: int, saver: Saver) -> None:
        for index in range(TRIALS):
            await saver(index, BODIES[(number * TRIALS + index) % len(BODIES)])

    start = time.perf_counter()
    await asyncio.gather(*(take(number, saver) for number, saver in enumerate(savers)))
    return PEOPLE * TRIALS / (time.perf_counter() - start)


async def over_http(url: str, api_token: str = "") -> float:
    """With `api_token` the server is dotlab: people enter first, and a dashboard is open."""
    async with AsyncExitStack() as stack:
        sessions = [await stack.enter_async_context(client(url, "none")) for _ in range(PEOPLE)]
        if api_token:
            for session in sessions:
                await enter(session, os.urandom(8).hex())
            watcher = await stack.enter_async_context(client(url, api_token))
            stack.callback(asyncio.create_task(watch(watcher)).cancel)
        return await rate([lambda *trial, each=each: save(each, *trial) for each in sessions])


async def watch(session: aiohttp.ClientSession) -> None:
    while True:
        await fetch(session, f"/studies/{SLUG}/models")
        await asyncio.sleep(1)


async def over_otree(url: str) -> float:
    async with client(url) as session, AsyncExitStack() as stack:
        order = {"session_config_name": "lasso", "num_participants": PEOPLE}
        link = (await (await session.post("/api/sessions", json=order)).json())["session_wide_url"]

        async def join() -> Saver:
            page = await (await session.get(link.removeprefix(url))).text()
            path = html.unescape(re.search(r'/live\?[^"]+', page)[0])
            live = await stack.enter_async_context(session.ws_connect(path))

            async def send(_index: int, body: bytes) -> None:
                await live.send_str(body.decode())
                assert "stored" in await live.receive_str()

            return send

        return await rate([await join() for _ in range(PEOPLE)])


@contextmanager
def peer(command: str, folder: Path, **environment: str) -> Iterator[str]:
    """Start `command` with {address} filled in, and stop it with all its children."""
    port = free_port()
    process = subprocess.Popen(
        command.format(address=f"127.0.0.1:{port}").split(),
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        wait_until(lambda: is_listening(port))
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(process.pid, signal.SIGKILL)


def typical(measure: Callable[[], Awaitable[float]], rounds: int = ROUNDS) -> float:
    """The median, after one round to warm up."""
    return median([asyncio.run(measure()) for _ in range(rounds + 1)][1:])


def bare_route(setup: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        connect(f"{folder}/db").close()
        command = f"{GUNICORN} -b {{address}} {setup} bare_route:app"
        with peer(command, Path(__file__).parent / "peers", BARE_DATABASE=f"{folder}/db") as url:
            return typical(lambda: over_http(url))


def otree(command: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(Path(__file__).parent / "peers/otree_project", Path(folder) / "p")
        path = f"{command.parent}{os.pathsep}{os.environ['PATH']}"
        with peer(
            "otree prodserver1of2 {address}", project, PATH=path, OTREE_PRODUCTION="1"
        ) as url:
            return typical(lambda: over_otree(url), rounds=1)


def dotlab() -> float:
    with ready_lab() as lab, Server(lab.settings) as server:
        token = lab.user()
        result = typical(lambda: over_http(server.url, token))
        stored = PEOPLE * TRIALS * (ROUNDS + 1)
        wait_until(lambda: lab.scores(SLUG)["code"]["judgments"] == stored)
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otree", type=Path, help="the otree command")
    arguments = parser.parse_args()
    rates = {"dotlab": dotlab()}
    rates |= {f"bare route, gunicorn {setup}": bare_route(setup) for setup in BARE_SETUPS}
    if arguments.otree:
        rates["oTree, live page"] = otree(arguments.otree.absolute())
    for name, each in rates.items():
        print(f"{name:46} {each:7.0f} trials/s   dotlab is {rates['dotlab'] / each:5.2f} times it")


if __name__ == "__main__":
    main()
