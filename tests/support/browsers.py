"""Real Chromium: the one on PATH, else Playwright's own."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.lab import PASSWORD

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def program(*names):
    """The first of these that is installed. Without one, the test is skipped."""
    path = os.environ["PATH"] + os.pathsep + "/usr/sbin"
    found = filter(None, (shutil.which(name, path=path) for name in names))
    return next(found, None) or pytest.skip(f"{names[0]} is not installed")


def launch_chromium(playwright):
    on_path = next(filter(None, map(shutil.which, NAMES)), None)
    return playwright.chromium.launch(executable_path=on_path, args=["--disable-gpu"])


def sign_in(page, url, name="admin"):
    page.goto(f"{url}/login")
    page.get_by_label("Name or email").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()
    return page


def serious_findings(page):
    """What axe-core rates serious or critical on the page as it is now."""
    violations = Axe().run(page, options={"preload": False}).response["violations"]
    return [
        (violation["id"], [node["html"][:150] for node in violation["nodes"][:3]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
