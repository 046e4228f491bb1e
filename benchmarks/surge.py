"""A recruitment surge, while a dashboard is open and exports run.

    python -m benchmarks.surge [--people 2000]

Everyone arrives within a minute: each loads the page and its scripts, enters, fetches their
stimuli and then saves a trial every ten seconds, each on a new connection.
"""

import argparse
import asyncio
import gc
import time
from collections import defaultdict
from collections.abc import Awaitable

import aiohttp
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.load import SLUG, arrive, client, enter, fetch, ready_lab, save, trial_bodies
from tests.support.browsers import launch_chromium
from tests.support.servers import Server
from tests.support.taking import Taker

ARRIVAL_SECONDS, SAVE_EVERY, TOTAL_SECONDS = 60, 10, 100
BODIES = trial_bodies()


class Surge:
    def __init__(self, url: str) -> None:
        self.assets = assets_of(url)
        self.url, self.end = url, time.monotonic() + TOTAL_SECONDS
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: dict[str, int] = defaultdict(int)

    async def timed(self, name: str, request: Awaitable[object]) -> None:
        start = time.perf_counter()
        try:
            await request
        except (aiohttp.ClientError, TimeoutError):
            self.errors[name] += 1
        self.seconds[name].append(time.perf_counter() - start)

    async def participant(self, number: int, delay: float) -> None:
        await asyncio.sleep(delay)
        async with client(self.url) as session:
            await self.timed("page", fetch(session, f"/s/{SLUG}"))
            for asset in self.assets:
                await self.timed("script or style", fetch(session, asset))
            await self.timed("arrival", arrive(session, f"person-{number}"))
            await self.timed("entry", enter(session, f"person-{number}"))
            await self.timed("stimuli", fetch(session, "/api/participant/trials"))
            token = session.headers["Authorization"].removeprefix("Bearer ")
        for index in range(int((self.end - time.monotonic()) / SAVE_EVERY)):
            await asyncio.sleep(SAVE_EVERY)
            async with client(self.url, token) as session:
                await self.timed(
                    "save", save(session, index, BODIES[(number + index) % len(BODIES)])
                )

    async def researcher(self, token: str, name: str, path: str) -> None:
        async with client(self.url, token) as session:
            while time.monotonic() < self.end:
                await self.timed(name, fetch(session, f"/studies/{SLUG}{path}"))
                await asyncio.sleep(1)

    async def run(self, people: int, token: str) -> None:
        delays = np.random.default_rng(0).uniform(0, ARRIVAL_SECONDS, people).tolist()
        await asyncio.gather(
            *(self.participant(number, delay) for number, delay in enumerate(delays)),
            self.researcher(token, "dashboard", ""),
            self.researcher(token, "export", "/export.zip"),
        )


def assets_of(url: str) -> list[str]:
    """The scripts and styles that a real browser fetches, up to the end of its first trial."""
    fetched: list[str] = []
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        taker = Taker(browser.new_page())
        taker.page.on("request", lambda request: fetched.append(request.url.removeprefix(url)))
        taker.page.goto(f"{url}/s/{SLUG}")
        taker.press("I agree to take part")
        taker.press("Start the practice")
        taker.press("Next")
    return [each for each in dict.fromkeys(fetched) if each.startswith("/static/")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=2000)
    people = parser.parse_args().people
    with ready_lab() as lab, Server(lab.settings) as server:
        gc.disable()  # a pause in this client would count against the server
        surge = Surge(server.url)
        asyncio.run(surge.run(people, lab.user()))
        stored = sum(each["trials"] for each in lab.roster(SLUG))
    print(f"{'':16}{'requests':>9}{'errors':>8}{'median':>9}{'99%':>9}{'slowest':>9}  (ms)")
    for name, seconds in surge.seconds.items():
        times = "".join(f"{1000 * each:9.0f}" for each in np.percentile(seconds, [50, 99, 100]))
        print(f"{name:16}{len(seconds):9}{surge.errors[name]:8}{times}")
    print(f"{stored} trials are stored. A page has {len(surge.assets)} scripts and styles.")


if __name__ == "__main__":
    main()
