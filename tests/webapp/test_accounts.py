"""Access ends when it is meant to, and managing accounts loses nothing."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from tests.support.forms import csrf_token, signed_in, submit
from tests.support.lab import PASSWORD
from webapp.simulation.demo import add_demo
from webapp.storage.models import ApiToken, Job, Membership, Study, User
from webapp.storage.models.accounts import SignIn

NEW_PASSWORD = "another long password"


def copy_of(lab, browser):
    copy = lab.app.test_client()
    copy.set_cookie("dotlab", browser.get_cookie("dotlab").value)
    return copy


def invite(browser, name):
    submit(browser, "/accounts", name=name)
    return re.search(r"/setup/[\w-]+", browser.get("/accounts").text)[0]


def at_once(*requests):
    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(lambda request: request(), requests))


def prepared(browser, address, **fields):
    data = {"csrf_token": csrf_token(browser), **fields}
    return lambda: browser.post(address, data=data)


def test_signing_out_ends_every_copy_of_that_session_and_no_other(each_lab):
    each_lab.user()
    office, home = signed_in(each_lab), signed_in(each_lab)
    copy = copy_of(each_lab, office)
    assert copy.get("/").status_code == 200
    submit(office, "/logout")
    assert [each.get("/").status_code for each in (office, copy, home)] == [302, 302, 200]


def test_signing_in_again_ends_the_session_that_it_replaces(lab):
    lab.user()
    browser = signed_in(lab)
    copy = copy_of(lab, browser)
    submit(browser, "/login", name="admin", password=PASSWORD)
    assert [each.get("/").status_code for each in (browser, copy)] == [200, 302]


def test_a_session_expires_however_often_its_cookie_is_rewritten(lab):
    lab.user()
    browser = signed_in(lab)
    with lab.session() as session:
        session.execute(update(SignIn).values(expires_at=SignIn.expires_at - 15 * 86_400))
    assert browser.get("/").status_code == 302


@pytest.mark.parametrize("way", ["reset", "change"])
def test_a_new_password_ends_tokens_sessions_and_links(each_lab, way):
    script, colleague = each_lab.researcher(), each_lab.researcher("colleague")
    thief, browser = signed_in(each_lab), signed_in(each_lab)
    made = invite(thief, "accomplice")
    own = each_lab.run("user", "reset", "admin").output.split()[-1]
    if way == "reset":
        submit(browser, own, password=NEW_PASSWORD)
    else:
        submit(browser, "/account/password", current=PASSWORD, password=NEW_PASSWORD)
    statuses = [
        each.get("/api/studies").status_code for each in (script, thief, browser, colleague)
    ]
    assert statuses == [401, 401, 200, 200]
    assert [each_lab.client.get(link).status_code for link in (own, made)] == [404, 404]


def test_a_token_manages_no_account(lab):
    lab.user("other")
    rules = [each for each in lab.app.url_map.iter_rules() if each.rule.startswith("/account")]
    assert len(rules) >= 8
    for rule in rules:
        method = "POST" if "POST" in rule.methods else "GET"
        reply = lab.admin.open(re.sub("<.*>", "1", rule.rule), method=method, data={"name": "x"})
        assert (reply.status_code, "API token cannot" in reply.json["error"]) == (403, True), rule


def test_reloading_makes_no_second_link_or_token(each_lab):
    each_lab.user()
    browser = signed_in(each_lab)
    invite(browser, "guest")
    assert submit(browser, "/accounts/2/link").location == "/accounts"
    link = re.search(r"/setup/[\w-]+", browser.get("/accounts").text)[0]
    assert "will stop working" in browser.get("/accounts").text
    assert each_lab.client.get(link).status_code == 200

    assert submit(browser, "/account/tokens", label="R").location == "/account"
    assert ['value="dotlab_' in browser.get("/account").text for _ in range(2)] == [True, False]
    with each_lab.session() as session:
        assert session.scalars(select(ApiToken.label)).all() == ["tests", "R"]


def test_a_deleted_account_hands_on_its_studies_and_its_links_end(each_lab):
    for slug in ("alone", "shared"):
        each_lab.study(slug)
    each_lab.user()
    each_lab.user("leaver", alone="owner", shared="owner")
    each_lab.user("stayer", False, alone="viewer", shared="owner")
    link, browser = invite(signed_in(each_lab, "leaver"), "guest"), signed_in(each_lab)
    submit(browser, "/accounts/2/delete")
    assert "You now own what it owned alone: alone." in browser.get("/accounts").text
    with each_lab.session() as session:
        owners = select(Study.slug, User.name).join_from(Study, Membership).join(User)
        found = session.execute(owners.where(Membership.role == "owner")).all()
    assert dict(found) == {"alone": "admin", "shared": "stayer"}
    assert each_lab.client.get(link).status_code == 404


def test_two_administrators_cannot_delete_each_other(each_lab):
    each_lab.user("a")
    each_lab.user("b")
    first = prepared(signed_in(each_lab, "a"), "/accounts/2/delete")
    second = prepared(signed_in(each_lab, "b"), "/accounts/1/delete")
    assert [reply.status_code for reply in at_once(first, second)] == [302, 302]
    assert len(each_lab.run("user", "list").output.splitlines()) == 1


def test_a_form_sent_twice_at_once_leads_to_one_draft(each_lab):
    each_lab.user()
    browsers = [signed_in(each_lab) for _ in range(4)]
    for address, slug in (("/new", "pilot"), ("/studies/pilot/duplicate", "copy")):
        replies = at_once(*(prepared(each, address, slug=slug, title="T") for each in browsers))
        assert {reply.location for reply in replies} == {f"/studies/{slug}/design"}
    assert "is taken" in submit(browsers[0], "/new", slug="pilot", title="Another").text
    assert len(each_lab.run("study", "list").output.splitlines()) == 2


def test_a_form_sent_while_signed_out_leads_back_to_its_page(lab):
    lab.study()
    page = "http://localhost/studies/small/team?page=2"
    reply = lab.client.post("/studies/small/delete", headers={"Referer": page})
    assert "You were signed out" in lab.client.get(reply.location).text
    lab.user()
    arrival = submit(lab.client, reply.location, name="admin", password=PASSWORD)
    assert arrival.location == "/studies/small/team?page=2"


def test_an_owner_who_leaves_a_team_is_not_sent_to_an_error(lab):
    lab.study()
    lab.user("other", False, small="owner")
    owner = lab.researcher("owner", False, small="owner")
    assert owner.post("/studies/small/team", data={"name": "owner", "role": "none"}).location == "/"


def test_the_demo_stays_closed_and_stays_deleted(each_lab):
    def start():
        with each_lab.session():
            return add_demo()

    assert (start(), start()) == (True, True)
    each_lab.run("study", "close", "demo")
    assert not start()
    each_lab.admin.post("/studies/demo/delete", data={"slug": "demo"})
    assert not start()
    assert each_lab.run("study", "list").output == ""


def test_a_researchers_own_demo_gets_no_simulated_participants(lab):
    lab.study("demo")
    with lab.session() as session:
        add_demo()
        assert session.scalars(select(Job).where(Job.handler.contains("seed"))).all() == []
