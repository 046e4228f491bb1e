"""The manual's nginx configuration, and a second browser."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from tests.support.browsers import sign_in
from tests.support.servers import Server, free_port, is_listening, wait_until
from tests.support.taking import Taker, fixed_study, loop_around

MANUAL = Path(__file__).resolve().parents[3] / "docs" / "deployment.md"


def program(*names):
    path = os.environ["PATH"] + os.pathsep + "/usr/sbin"
    return next(
        filter(None, (shutil.which(name, path=path) for name in names)), None
    ) or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def nginx(folder, upstream, port, prefix):
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    certificate += " -keyout privkey.pem -out fullchain.pem"
    subprocess.run(
        [program("openssl"), *certificate.split()], cwd=folder, check=True, capture_output=True
    )
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    for old, new in (
        ("/dotlab", prefix),
        ("443", f"127.0.0.1:{port}"),
        ("/etc/ssl/lab", folder),
        ("http://127.0.0.1:8000", upstream),
    ):
        site = site.replace(old, str(new))
    scratch = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {scratch} {site} }}"
    )
    with subprocess.Popen(
        [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    ) as process:
        try:
            wait_until(lambda: is_listening(port), 30)
            yield f"https://127.0.0.1:{port}{prefix}"
        finally:
            process.terminate()


def test_everything_works_over_https_under_a_prefix_that_changes(lab, new_page, tmp_path):
    lab.study(**fixed_study())
    lab.user()
    with Server(lab.settings, "--proxies", "1", "--jobs", "0") as server:
        for number, prefix in enumerate(("/dotlab", "/a/b"), start=1):
            with nginx(tmp_path, server.url, free_port(), prefix) as url:
                page, failed = new_page(ignore_https_errors=True), []
                page.on(
                    "response",
                    lambda reply, failed=failed: reply.status >= 400 and failed.append(reply.url),
                )
                sign_in(page, url).get_by_role("link", name="A small study").click()
                (cookie,) = page.context.cookies()
                assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (
                    True,
                    True,
                    prefix,
                )
                link = page.get_by_label("The study's link").input_value()
                assert link == f"{url}/s/small"
                taker = Taker(new_page(ignore_https_errors=True)).begin(link)
                taker.next()
                taker.finished()
                expect(page.locator("#completed")).to_have_text(str(number))
                for tab in ("Participants", "Models", "Stimuli", "Report", "Fit", "Team", "Design"):
                    page.get_by_role("link", name=tab, exact=True).first.click()
                expect(page.locator("#summary")).to_contain_text("Patterns: 1.")
                page.get_by_role("link", name="Export", exact=True).click()
                with page.expect_download() as download:
                    page.get_by_role("button", name="Download the data").click()
                assert download.value.failure() is None
                page.get_by_role("link", name="Explorer").click()
                page.wait_for_load_state()
                assert failed == []


def test_the_study_can_be_taken_in_firefox(lab, web, tmp_path):
    lab.study(**fixed_study(), repeats={"presentations": 2, "rotate": True, "mirror": True})
    firefox = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        gecko_log=str(tmp_path / "log"),
    )

    def find(path):
        return wait_until(lambda: firefox.find_elements("xpath", path))[0]

    def circle(dots):
        find("//button[.='Next'][not(@disabled)]")
        boxes = [each.rect for each in firefox.find_elements("css selector", ".dots circle")]
        centres = np.array(
            [[box["x"] + box["width"] / 2, box["y"] + box["height"] / 2] for box in boxes]
        )
        (x, y), *rest = np.round(loop_around(centres[dots])).astype(int).tolist()
        stroke = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        stroke.pointer_move(x, y).pointer_down()
        for x, y in rest:
            stroke.pointer_move(x, y)
        stroke.pointer_up().perform()
        find("//button[.='Next']").click()

    try:
        firefox.start_session()
        firefox.navigate(f"{web.url}/s/small")
        for name in ("I agree to take part", "Start the study"):
            find(f"//button[.='{name}']").click()
        circle([0, 1, 2])
        wait_until(lab.stored_trials)
        firefox.refresh()
        circle([3, 4, 5])
        assert len(find("//*[@id='code']").text) == 8
    finally:
        firefox.cleanup()
    assert [body.groups for body in lab.stored_trials()] == [[[0, 1, 2]], [[3, 4, 5]]]
