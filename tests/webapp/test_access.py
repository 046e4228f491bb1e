import re

import pytest
from werkzeug.routing import IntegerConverter

from tests.support.forms import signed_in, submit
from tests.support.lab import PASSWORD
from webapp.accounts import users
from webapp.web.access import ROLES

OPEN_TO_ALL = {
    "static",
    "accounts.login",
    "accounts.setup",
    "health.show",
    "study_page.show",
    "study_page.added_script",
}


def routes(app):
    """Each route and method, with its access rule and an address for it."""
    urls = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if rule.endpoint in OPEN_TO_ALL or rule.endpoint.startswith("participant_api."):
            continue
        values = {
            name: 1
            if isinstance(kind, IntegerConverter)
            else min(getattr(kind, "items", ["small"]))
            for name, kind in rule._converters.items()
        }
        access = getattr(app.view_functions[rule.endpoint], "access", None)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule, method, urls.build(rule.endpoint, values, method), access


def test_every_route_turns_strangers_away(lab):
    lab.study()
    checked = 0
    for rule, method, address, access in routes(lab.app):
        assert access in ("signed_in", "admin", *ROLES), rule
        assert ("slug" in rule.arguments) == (access in ROLES), rule
        assert method == "GET" or access != "viewer" or rule.endpoint.startswith("exports."), rule
        reply = lab.client.open(address, method=method, headers={"Authorization": "Bearer wrong"})
        assert reply.status_code == 401, (method, address)
        checked += 1
    assert checked > 40
    assert lab.client.get("/studies/small").location == "/login?next=/studies/small"


def test_every_study_route_needs_its_role(lab):
    lab.study()
    lab.study("other")
    outsider = lab.researcher("outsider", False, other="owner")
    members = {role: lab.researcher(role, False, small=role) for role in ROLES}
    browser = signed_in(lab, "owner")
    for _, method, address, access in routes(lab.app):
        if access == "admin":
            assert members["owner"].open(address, method=method).status_code == 403
            reply = submit(browser, address) if method == "POST" else browser.get(address)
            assert "Only an administrator" in reply.text
        if access in ROLES:
            assert outsider.open(address, method=method).status_code == 404, address
            for role in ROLES[: ROLES.index(access)]:
                assert members[role].open(address, method=method).status_code == 403, address
    assert [each["slug"] for each in outsider.get("/api/studies").json["studies"]] == ["other"]


def test_a_participant_or_stimulus_is_reached_only_through_its_own_study(lab):
    lab.study()
    lab.study("other")
    lab.enter("abc").complete()
    outsider = lab.researcher("outsider", False, other="owner")
    for path in ("participants/1", "participants/1/trials/0", "stimuli/1"):
        assert lab.admin.get(f"/studies/small/{path}").status_code == 200
        assert outsider.get(f"/studies/other/{path}").status_code == 404


def test_a_view_without_a_rule_is_refused(lab):
    lab.app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    assert lab.admin.get("/forgotten").status_code == 403


def test_every_change_from_a_browser_needs_the_csrf_token(lab):
    lab.study()
    lab.user()
    submit(lab.client, "/login", name="admin", password=PASSWORD)
    for _, method, address, _ in routes(lab.app):
        if method != "GET":
            reply = lab.client.open(address, method=method)
            assert (reply.status_code, "out of date" in reply.text) == (400, True), address
    assert lab.client.get("/").status_code == 200


def test_the_first_account_comes_from_a_link_that_works_once(lab):
    with lab.session():
        links = [f"/setup/{users.new_link(None)}" for _ in range(2)]
    assert submit(lab.client, links[0], name="lab", password="short").status_code == 422
    assert submit(lab.client, links[0], name="Lab", password=PASSWORD).location == "/"
    assert lab.client.get("/accounts").status_code == 200
    assert [lab.app.test_client().get(link).status_code for link in links] == [404, 404]


def test_a_reset_from_the_command_line_signs_other_browsers_out(lab):
    lab.user()
    submit(lab.client, "/login", name="admin", password=PASSWORD)
    link = lab.run("user", "reset", "admin").output.split()[-1]
    other = lab.app.test_client()
    assert submit(other, link, password="another long password").location == "/"
    assert (other.get("/").status_code, lab.client.get("/").status_code) == (200, 302)
    assert submit(lab.client, "/login", name="admin", password=PASSWORD).status_code == 401


def test_wrong_passwords_are_throttled_and_right_ones_are_not(lab):
    lab.user()
    for _ in range(70):
        assert submit(lab.client, "/login", name="admin", password=PASSWORD).status_code == 302
    replies = [submit(lab.client, "/login", name="admin", password="wrong") for _ in range(11)]
    assert [reply.status_code for reply in replies] == [401] * 10 + [429]
    assert submit(lab.client, "/login", name="admin", password=PASSWORD).status_code == 429


@pytest.mark.parametrize(
    "wanted", ["//example.org", "https://example.org", "/\\example.org", "/\t/x"]
)
def test_signing_in_never_leaves_the_site(lab, wanted):
    lab.user()
    assert (
        submit(
            lab.client,
            f"/login?next={wanted.replace(chr(9), '%09')}",
            name="admin",
            password=PASSWORD,
        ).location
        == "/"
    )


def test_a_revoked_token_stops_working(lab):
    assert lab.admin.get("/api/studies").status_code == 200
    assert submit(signed_in(lab), "/account/tokens/1/revoke").status_code == 302
    assert lab.admin.get("/api/studies").status_code == 401


def test_owners_choose_the_team_and_the_log_says_who_did_what(lab):
    lab.study()
    lab.enter("abc")
    owner, guest = lab.researcher("owner", False, small="owner"), lab.researcher("guest", False)
    owner.post("/studies/small/team", data={"name": "guest", "role": "editor"})
    guest.post("/studies/small/participants/1/exclusion", data={"reason": "a duplicate"})
    owner.post("/studies/small/team", data={"name": "owner", "role": "viewer"})
    owner.post("/studies/small/team", data={"name": "guest", "role": "none"})
    assert guest.get("/studies/small").status_code == 404
    log = re.sub(r"<[^>]+>|\s+", " ", owner.get("/studies/small/team").text)
    assert re.search(r"guest +excluded a participant +p0001: a duplicate", log)
    assert "keeps at least one owner" in log


def test_deleting_a_study_needs_it_closed_and_named(each_lab):
    each_lab.study()
    each_lab.enter("abc").complete()
    each_lab.catch_up()
    each_lab.admin.post("/studies/small/delete", data={"slug": "small"})
    each_lab.run("study", "close", "small")
    each_lab.admin.post("/studies/small/delete", data={"slug": "typo"})
    assert len(each_lab.stored_trials()) == 4
    each_lab.admin.post("/studies/small/delete", data={"slug": "small"})
    assert each_lab.stored_trials() == []


def test_a_lecture_hall_behind_one_address_gets_in(lab):
    lab.study()
    assert len({lab.enter(str(seat)).entry["token"] for seat in range(400)}) == 400
