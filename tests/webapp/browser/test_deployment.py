"""The manual's configurations of Caddy and nginx."""

import os
import re
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browsers import program, sign_in
from tests.support.servers import Server, free_port, is_listening, wait_until
from tests.support.taking import Taker, fixed_study

MANUAL = Path(__file__).resolve().parents[3] / "docs" / "deployment.md"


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


@contextmanager
def caddy(folder, upstream, port):
    """On loopback, where Caddy makes its own certificate and asks no authority for one."""
    site = re.search(r"```caddyfile\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    local = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n"
    site = site.replace("{\n", f"{{\n{local}default_bind 127.0.0.1\n", 1)
    site = site.replace("lab.example.org", f"localhost:{port}").replace("127.0.0.1:8000", upstream)
    (folder / "Caddyfile").write_text(site)
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with (
        (folder / "caddy.log").open("w") as log,
        subprocess.Popen(
            [program("caddy"), "run"], cwd=folder, env=os.environ | homes, stderr=log
        ) as process,
    ):
        try:
            wait_until(lambda: "certificate obtained" in (folder / "caddy.log").read_text(), 60)
            yield f"https://localhost:{port}"
        finally:
            process.terminate()


def test_caddy_gives_an_https_link_and_logs_no_id(lab, new_page, tmp_path):
    lab.study(**fixed_study())
    lab.user()
    page, taker = new_page(ignore_https_errors=True), Taker(new_page(ignore_https_errors=True))
    server = Server(lab.settings, "--proxies", "1", "--jobs", "0")
    with ExitStack() as proxying:
        with server:
            url = proxying.enter_context(caddy(tmp_path, server.url, free_port()))
            page.set_extra_http_headers({"X-Forwarded-Prefix": "/elsewhere"})
            sign_in(page, url).get_by_role("link", name="A small study").click()
            link = page.get_by_label("The study's link").input_value()
            assert link == f"{url}/s/small"
            assert [each["secure"] for each in page.context.cookies()] == [True]
            expect(page.get_by_text("Others cannot reach the link.")).to_be_visible()
            expect(page.get_by_text("The link lacks HTTPS.")).to_have_count(0)
            taker.begin(link).next()
            taker.finished()
            expect(page.locator("#completed")).to_have_text("1")
        assert taker.page.request.get(f"{link}?id=private-id").status == 502
    assert "private-id" not in (tmp_path / "caddy.log").read_text()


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
