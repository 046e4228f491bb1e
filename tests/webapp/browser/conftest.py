import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.browsers import launch_chromium, sign_in
from tests.support.taking import PHONE, Taker, fixed_study

PATIENCE_MS = int(os.environ.get("DOTLAB_TEST_PATIENCE_MS", 120_000))


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error as error:
            pytest.skip(f"no Chromium could be started: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh context. A script error or a blocked resource fails the test."""
    contexts, problems = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 860}} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("console", on_console)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def dashboard(lab, server, new_page):
    """A page that is signed in to `server` as an administrator."""
    lab.user()
    return sign_in(new_page(), server.url)


@pytest.fixture
def begin(lab, web, new_page):
    """Opens a study of `count` fixed patterns, and takes it as far as the first trial."""

    def start(count=1, page=None, touch=False, **settings):
        lab.study(**fixed_study(count) | settings)
        return Taker(page or new_page(**PHONE if touch else {}), touch).begin(f"{web.url}/s/small")

    return start


@pytest.fixture
def visit(web, new_page):
    """Opens the study's link, or another, in a new browser."""

    def arrive(link="", page=None, **options):
        taker = Taker(page or new_page(**options), options.get("has_touch", False))
        taker.page.on("dialog", lambda dialog: dialog.accept())
        taker.page.goto(link if link.startswith("http") else f"{web.url}/s/small{link}")
        return taker

    return arrive
