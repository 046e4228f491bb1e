"""Each feature through each interface, at the usual size, at ten times it, and far beyond.

    python -m benchmarks.interfaces [--people 44 440 5000]

Every participant has 64 trials of 3 strokes. Pages and calls show the median of five, in ms.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
import requests
from playwright.sync_api import Browser, sync_playwright

from analysis.files.datasets import read_export
from analysis.leaderboard import scores_table
from analysis.predictions import predict_dataset
from benchmarks.files_exporting import SLUG, fill
from benchmarks.load import TRIALS, trial_bodies
from tests.support.browsers import launch_chromium, sign_in
from tests.support.lab import Lab
from tests.support.servers import PROGRAM, Server, wait_until
from webapp.settings import Settings

PAGES = (
    "",
    "/participants",
    "/participants/1",
    "/models",
    "/stimuli",
    "/stimuli/8",
    "/report",
    "/design",
    "/export",
    "/team",
)
Times = dict[str, float]


def ms(action: Callable[[], object], repeats: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - start)

    return median(once() for _ in range(repeats))


def over_http(url: str, researcher: requests.Session, stored: int) -> Times:
    def get(path: str) -> requests.Response:
        reply = researcher.get(url + path)
        reply.raise_for_status()
        return reply

    def judgments() -> int:
        return int(get(f"/api/studies/{SLUG}/scores").json()["scores"][0]["judgments"])

    def enter() -> str:
        reply = requests.post(f"{url}/api/studies/{SLUG}/participants", json={"consent": True})
        return str(reply.json()["token"])

    def save() -> None:
        requests.put(
            f"{url}/api/participant/trials/{next(index)}", body, headers=headers
        ).raise_for_status()

    def save_and_see() -> None:
        save()
        wanted = next(total)
        wait_until(lambda: judgments() == wanted)

    report = f"/studies/{SLUG}/report"
    times = {
        "job: the report, until it shows": ms(
            lambda: wait_until(lambda: "Covers the data" in get(report).text, 900), 1
        )
    }
    wait_until(lambda: get(f"/api/studies/{SLUG}/scores").json()["panel_as_of"])
    wait_until(lambda: "% of" in get(f"/studies/{SLUG}/stimuli").text)
    times |= {
        f"HTTP: page {path or 'overview'}": ms(partial(get, f"/studies/{SLUG}{path}"))
        for path in PAGES
    }
    times |= {"HTTP: export.zip": ms(partial(get, f"/studies/{SLUG}/export.zip"), 1)}
    index, total, body = count(), count(stored + 1), trial_bodies(1)[0]
    headers = {"Authorization": f"Bearer {enter()}"}
    times |= {"HTTP: a new trial, until it is in the scores": ms(save_and_see, 9)}
    return times | {"HTTP: enter": ms(enter), "HTTP: save a trial": ms(save)}


def export_memory(server: Server, researcher: requests.Session) -> Times:
    """The peak rise in the proportional set size of all the server's processes, on Linux."""

    def used() -> float:
        total = 0
        for pid in server.descendants():
            with suppress(OSError, TypeError):  # it has just ended
                sizes = Path(f"/proc/{pid}/smaps_rollup").read_text()
                total += int(re.search(r"Pss: +(\d+)", sizes)[1])
        return total / 1024

    samples = [used()]
    with ThreadPoolExecutor() as pool:
        download = pool.submit(researcher.get, f"{server.url}/studies/{SLUG}/export.zip")
        while not download.done():
            samples.append(used())
            time.sleep(0.05)
    return {"HTTP: export.zip, MiB of memory added": max(samples) - samples[0]}


def in_browser(browser: Browser, url: str) -> Times:
    page = sign_in(browser.new_page(), url)
    times = {
        f"browser: {path or 'overview'}": ms(partial(page.goto, f"{url}/studies/{SLUG}{path}"))
        for path in ("", "/stimuli", "/stimuli/8", "/report")
    }
    times["browser: the study's link"] = ms(
        lambda: (page.goto(f"{url}/s/{SLUG}"), page.get_by_text("I agree").wait_for())
    )
    page.close()
    return times


def offline(folder: Path) -> Times:
    def command(*arguments: object, repeats: int = 1) -> float:
        line = [*PROGRAM, *map(str, arguments)]
        return ms(lambda: subprocess.run(line, check=True, capture_output=True), repeats)

    data, export = ("--data", folder / "data"), folder / "export"
    times = {
        "command: --help": command("--help", repeats=5),
        "command: study list": command("study", "list", *data),
        "command: export": command("export", SLUG, "--out", export, *data),
        "command: analyze": command("analyze", export, "--out", folder / "report"),
        "command: import": command("import", export, "--data", folder / "imported"),
        "command: backup": command("backup", folder / "backup", *data),
        "command: restore": command("restore", folder / "backup", "--data", folder / "restored"),
        "Python: read_export": ms(partial(read_export, export), 1),
    }
    dataset = read_export(export)
    predictions = predict_dataset(dataset)
    times["Python: predict_dataset"] = ms(partial(predict_dataset, dataset), 1)
    return times | {"Python: scores_table": ms(partial(scores_table, dataset, predictions), 1)}


def measure(people: int, browser: Browser) -> Times:
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name, "data"), people, np.random.default_rng(people))
        with Lab(Settings(Path(name, "data"))) as lab, requests.Session() as researcher:
            lab.run("study", "open", SLUG)
            times = {"worker: score every trial afresh": ms(lab.catch_up, 1)}
            researcher.headers["Authorization"] = f"Bearer {lab.user()}"
            with Server(lab.settings) as server:
                times |= over_http(server.url, researcher, people * TRIALS)
                times |= export_memory(server, researcher)
                times |= in_browser(browser, server.url)
        return times | offline(Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[44, 440, 5000])
    sizes = parser.parse_args().people
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        columns = [measure(people, browser) for people in sizes]
    print(f"{'participants':46}" + "".join(f"{people:10,}" for people in sizes))
    for name in columns[0]:
        print(f"{name:46}" + "".join(f"{column[name]:10,.0f}" for column in columns))


if __name__ == "__main__":
    main()
